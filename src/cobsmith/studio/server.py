"""Starting and stopping a studio. It listens on loopback, and nothing can change that."""

import secrets
import signal
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import uvicorn

from cobsmith.errors import CobsmithError
from cobsmith.limits import DEFAULT_LIMITS, Limits
from cobsmith.studio.app import create_app
from cobsmith.studio.demo import demo_home
from cobsmith.studio.running import LOOPBACK, Door
from cobsmith.studio.settings import open_home
from cobsmith.studio.state import Studio

_SECONDS_TO_FINISH = 10


class Server:
    """It listens from the moment it is made, and answers once `run` is called."""

    def __init__(self, studio: Studio, listener: socket.socket) -> None:
        token, port = secrets.token_urlsafe(24), listener.getsockname()[1]
        self.studio = studio
        self.door = Door(port, token)
        self.address = self.door.address
        self._listener = listener
        config = uvicorn.Config(
            create_app(studio, token=token, port=port, quit_studio=self.quit),
            log_config=None,
            log_level="error",
            access_log=False,
            lifespan="off",
            ws="none",
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=_SECONDS_TO_FINISH,
        )
        self._server = uvicorn.Server(config)

    def run(self) -> None:
        self._server.run([self._listener])

    def stop(self) -> None:
        self._server.should_exit = True

    def quit(self) -> None:
        """Stop once every request is answered, since another tab may be changing a game."""
        self._server.config.timeout_graceful_shutdown = None
        self.stop()


@contextmanager
def open_studio(
    paths: list[Path],
    game_folder: Path | None = None,
    *,
    port: int = 0,
    demo: bool = False,
    limits: Limits = DEFAULT_LIMITS,
) -> Iterator[Server]:
    with (
        _listen(port) as listener,
        TemporaryDirectory(prefix="cobsmith-studio-", ignore_cleanup_errors=True) as folder,
    ):
        scratch = Path(folder).resolve()
        home = demo_home(scratch, paths) if demo else open_home(paths, game_folder)
        studio = Studio(home, scratch, limits)
        studio.scanner.start(home.places)
        try:
            yield Server(studio, listener)
        finally:
            studio.scanner.cancel()


@contextmanager
def until_interrupted() -> Iterator[None]:
    """Let Ctrl+C or a signal to end leave the block, so that the scratch folder is removed."""
    before = signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    try:
        with suppress(KeyboardInterrupt):
            yield
    finally:
        signal.signal(signal.SIGTERM, before)


def _listen(port: int) -> socket.socket:
    try:
        listener = socket.create_server((LOOPBACK, port))
    except OSError as error:
        message = f"port {port} cannot be used: {(error.strerror or '').partition(' (')[0].lower()}"
        raise CobsmithError(message, remedy="leave out --port to get a free one") from None
    # Connections inherit this. Without it, each reply's second packet waits for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
