"""Windows only: OLE automation, by which the kits of Creatures 1 and 2 talk to the game.

A call cannot be cancelled, and bad CAOS makes the game open a dialog instead of answering. So each
call is made on a thread that can be left behind.
"""

import threading
from concurrent.futures import Future
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from cobsmith.errors import CobsmithError
from cobsmith.game.live.transports.base import (
    GameAbsentError,
    GameSilentError,
    Reply,
    Request,
    timed_out,
    wire_text,
)
from cobsmith.profiles.games import Game
from cobsmith.profiles.programs import PROGRAMS

_CLASSES = {Game.C1: "SFC.OLE", Game.C2: "SFC2.OLE"}
_SCHEDULE = 0
_RUN_NOW = 1


@dataclass(frozen=True)
class OleTransport:
    game: Game
    timeout: float

    def __str__(self) -> str:
        return f"OLE ({_CLASSES[self.game]})"

    def send(self, request: Request) -> Reply:
        wire_text(request.code)
        outcome: Future[Reply] = Future()
        threading.Thread(target=self._work, args=(request, outcome), daemon=True).start()
        try:
            return outcome.result(self.timeout)
        except TimeoutError:
            raise timed_out(self, self.timeout) from None

    def _work(self, request: Request, outcome: Future[Reply]) -> None:
        try:
            outcome.set_result(self._in_apartment(request))
        except Exception as error:
            outcome.set_exception(error)

    def _in_apartment(self, request: Request) -> Reply:
        try:
            com, client = import_module("pythoncom"), import_module("win32com.client")
        except ImportError:
            raise CobsmithError("OLE needs pywin32", remedy="run: pip install pywin32") from None
        com.CoInitialize()
        try:
            return self._fire(com, client, request)
        except com.com_error as error:
            raise GameSilentError(
                f"{self}: {error.strerror}", remedy="see whether the game is still running"
            ) from None
        finally:
            com.CoUninitialize()

    def _fire(self, com: Any, client: Any, request: Request) -> Reply:
        server = self._attach(com, client)
        # Without type information, pywin32 would take the name for a property and call it bare.
        server._FlagAsMethod("FireCommand")
        output = client.VARIANT(com.VT_BYREF | com.VT_BSTR, "")
        server.FireCommand(_SCHEDULE if request.scheduled else _RUN_NOW, request.code, output)
        return Reply(str(output.value or "").partition("\0")[0])

    def _attach(self, com: Any, client: Any) -> Any:
        # Asking for the object would start a game that is not running.
        program = PROGRAMS[self.game][0]
        query = f"SELECT ProcessId FROM Win32_Process WHERE Name = '{program}'"
        if not list(client.GetObject("winmgmts:").ExecQuery(query)):
            raise GameAbsentError(f"{self}: {program} is not running")
        try:
            return client.dynamic.Dispatch(_CLASSES[self.game])
        except com.com_error as error:
            raise CobsmithError(
                f"the game is running, but {self} cannot reach it: {error.strerror}",
                remedy="run it once as administrator, which lets it register itself",
            ) from None
