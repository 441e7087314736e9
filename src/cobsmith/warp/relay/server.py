"""Starting and stopping a relay, and letting clients in."""

import asyncio
import logging
import socket
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractContextManager, AsyncExitStack, asynccontextmanager
from pathlib import Path

import filelock

from cobsmith.diagnostics import Location
from cobsmith.errors import CobsmithError
from cobsmith.formats.netbabel.to_client import LoginReply, LoginResult, encode_to_client
from cobsmith.remedies import Means, by, either
from cobsmith.warp.address import Address, cause_of
from cobsmith.warp.relay.accounts import Accounts, Hasher
from cobsmith.warp.relay.database import ELSEWHERE, Database
from cobsmith.warp.relay.doorkeeper import Doorkeeper, origin_of
from cobsmith.warp.relay.link import Intake, Link
from cobsmith.warp.relay.post import PostOffice
from cobsmith.warp.relay.roster import Roster
from cobsmith.warp.relay.session import Services, serve_client
from cobsmith.warp.relay.settings import RelaySettings
from cobsmith.warp.relay.spool import Spool

STORE_NAME = "relay.sqlite"

_log = logging.getLogger(__name__)

_STOPPING = "the relay is stopping"
_BACKLOG = 1024
_PAUSE_AFTER_FAILURE = 0.1


@asynccontextmanager
async def running_relay(settings: RelaySettings) -> AsyncIterator[Address]:
    """Serves while the block runs. On leaving it, whatever has arrived whole is still stored."""
    limits = settings.limits
    async with AsyncExitStack() as stack:
        listener = stack.enter_context(_listen(Address(settings.host, settings.port)))
        stack.enter_context(_sole_use_of(settings.data))
        database = Database(settings.data / STORE_NAME)
        stack.push_async_callback(database.close)

        hasher = Hasher(limits.hashes, limits.hash_cost)
        accounts = Accounts(database, hasher, settings)
        await accounts.load()
        roster, spool = Roster(limits.watches), Spool(database, limits)
        post = PostOffice(accounts, roster, spool, limits)
        stack.callback(post.close)

        lobby = _Lobby(Services(accounts, roster, spool, post, limits))
        accepting = asyncio.create_task(_accept_all(listener, lobby.new_link))
        try:
            yield Address(*listener.getsockname()[:2])
        finally:
            accepting.cancel()
            await asyncio.wait([accepting])
            await lobby.close(hasher)


class _Lobby:
    """Gives each connection that the doorkeeper admits a task of its own."""

    def __init__(self, services: Services) -> None:
        self._services = services
        self._doorkeeper = Doorkeeper(services.limits)
        self._intake = Intake(services.limits.incoming_bytes)
        self._tasks: dict[Link, asyncio.Task[None]] = {}
        self._closed = False

    def new_link(self) -> Link:
        return Link(self._services.limits, self._intake, self._admit)

    async def close(self, hasher: Hasher) -> None:
        self._closed = True
        for link in self._tasks:
            link.cut(_STOPPING)
        hasher.close()
        await asyncio.gather(*self._tasks.values(), return_exceptions=True)

    def _admit(self, link: Link) -> None:
        origin = origin_of(link.address)
        if self._closed:
            link.drop(_STOPPING)
        elif limit := self._doorkeeper.enter(origin):
            _log.info("%s refused: the limit %s is reached", link.address, limit)
            link.hang_up(encode_to_client(LoginReply(0, LoginResult.SERVER_FULL)))
            link.release()
        else:
            self._tasks[link] = asyncio.create_task(self._serve(link, origin))

    async def _serve(self, link: Link, origin: str) -> None:
        try:
            await serve_client(link, origin, self._services)
        except Exception:
            if not self._closed:
                _log.exception("%s dropped after a fault in the relay", link.address)
        finally:
            link.hang_up()
            link.release()
            self._doorkeeper.leave(origin)
            del self._tasks[link]


def _sole_use_of(folder: Path) -> AbstractContextManager[object]:
    """Two relays on one store would each miss the other's accounts and deliveries."""
    try:
        return filelock.FileLock(folder / "relay.lock").acquire(timeout=0)
    except filelock.Timeout:
        message = "another relay is using this folder"
        raise CobsmithError(message, Location(str(folder)), either("stop it", ELSEWHERE)) from None


def _listen(address: Address) -> socket.socket:
    """One socket, so that port 0 means one port. Given a choice it is IPv4, for the game."""
    try:
        choices = socket.getaddrinfo(*address, type=socket.SOCK_STREAM)
        family, _, _, _, place = min(choices, key=lambda choice: choice[0] != socket.AF_INET)
        listener = socket.create_server(place, family=family, backlog=_BACKLOG)
    except (OSError, UnicodeError) as error:
        raise CobsmithError(
            f"cannot listen on {address}: {cause_of(error)}",
            remedy=by(Means.ADDRESS, "choose a host that belongs to this computer and a free port"),
        ) from None
    listener.setblocking(False)
    return listener


async def _accept_all(listener: socket.socket, new_link: Callable[[], asyncio.Protocol]) -> None:
    """Accept connections until cancelled.

    This stands in for `loop.create_server`, which on Windows closes the listener for good after one
    failed accept. A client can cause that just by resetting its connection early.
    """
    loop = asyncio.get_running_loop()
    async with asyncio.TaskGroup() as attaching:
        while True:
            try:
                client, _ = await loop.sock_accept(listener)
            except OSError as error:
                _log.info("a connection could not be accepted: %s", cause_of(error))
                await asyncio.sleep(_PAUSE_AFTER_FAILURE)
            else:
                attaching.create_task(_attach(client, new_link))
                await asyncio.sleep(0)  # A flood of connections must not starve the clients.


async def _attach(client: socket.socket, new_link: Callable[[], asyncio.Protocol]) -> None:
    try:
        # Packets are small, and each waits for the previous reply.
        client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        await asyncio.get_running_loop().connect_accepted_socket(new_link, client)
    except OSError:
        client.close()
