"""A client's end of the wire: logging in, matching replies to questions, and sorting the rest.

One task reads all the time, so questions can be asked from several tasks while deliveries arrive.
"""

import asyncio
import itertools
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar, cast

from cobsmith.diagnostics import Location
from cobsmith.errors import CobsmithError, FormatError
from cobsmith.formats.netbabel import to_client, to_server
from cobsmith.formats.netbabel.circuits import OpenCircuit
from cobsmith.formats.netbabel.framing import HEADER_SIZE, KIB, PacketLimits
from cobsmith.formats.netbabel.messages import Message, Writ
from cobsmith.formats.netbabel.to_client import LoginResult
from cobsmith.formats.netbabel.users import NOBODY, UserId
from cobsmith.limits import Limits
from cobsmith.warp import writs
from cobsmith.warp.address import Address, cause_of
from cobsmith.warp.inbox import Inbox

ReplyT = TypeVar("ReplyT", bound=to_client.Reply)

_READ_STEP = 256 * KIB
_MESSAGES_HELD = 8
_MOST_HINTS = 4096

_WRONG_LOGIN = (
    "the server refused the name or password",
    "a name is 1 to 16 letters, digits, _ or -; the server may be closed to new accounts, "
    "or make you wait a minute after several wrong passwords",
)
_REFUSALS: dict[int, tuple[str, str]] = {
    LoginResult.WRONG_NAME: _WRONG_LOGIN,
    LoginResult.WRONG_PASSWORD: _WRONG_LOGIN,
    LoginResult.ALREADY_LOGGED_IN: ("this user is logged in already", "close the game first"),
    LoginResult.NEEDS_UPDATE: ("the server wants a newer client", "upgrade cobsmith"),
}


class WarpError(CobsmithError):
    """The server cannot be reached, broke off, or does not follow the protocol."""


class RefusedError(WarpError):
    """The server refused a login or a message. Trying the same again will not help."""


class Connection:
    def __init__(
        self,
        address: Address,
        streams: tuple[asyncio.StreamReader, asyncio.StreamWriter],
        limits: Limits,
        timeout: float,
        on_notice: Callable[[str], None],
    ) -> None:
        self.at = Location(str(address))
        self.timeout = timeout
        self._reader, self._writer = streams
        self._on_notice = on_notice
        self._decoder = to_client.ToClientDecoder(PacketLimits(message_bytes=limits.file_bytes))
        self._tickets = itertools.count(2)
        self._questions: dict[int, asyncio.Future[to_client.Reply | None]] = {}
        self._listeners: dict[object, list[Message]] = {}
        self._reading: asyncio.Task[None] | None = None
        self._news = asyncio.Event()
        self._useful_bytes = 0
        """Received so far, not counting keep-alives."""
        self._failure: WarpError | None = None
        self.own = NOBODY
        self.server = NOBODY
        """The id under which the server itself writes. Natsue calls it `!System`."""
        self.inbox = Inbox(_MESSAGES_HELD * limits.file_bytes, self.write)
        self.hints: set[UserId] = set()
        """Users whom the server has mentioned, and who may be online."""
        self.is_natsue = False

    async def log_in(self, login: to_server.Login) -> None:
        self.write(login)
        with self._translating_errors():
            async with asyncio.timeout(self.timeout):
                reply = cast(to_client.LoginReply, await self._read())
        if reply.result in _REFUSALS:
            message, remedy = _REFUSALS[reply.result]
            raise RefusedError(message, self.at, remedy)
        if reply.result != LoginResult.ACCEPTED or not reply.server.uid:
            full = reply.result == LoginResult.SERVER_FULL
            cause = "is full, or has too many logins from here" if full else "failed to log you in"
            raise WarpError(f"the server {cause} (result {reply.result})", self.at, "try later")
        self.server, self.own = reply.server, reply.user
        self._reading = asyncio.create_task(self._read_all())

    async def close(self) -> None:
        self._fail(WarpError("the connection has been closed", self.at))
        if self._reading is not None:
            self._reading.cancel()
            await asyncio.wait([self._reading])
        if self._writer.transport.get_write_buffer_size():
            self._writer.transport.abort()  # Nothing in there was confirmed.
        self._writer.close()
        with suppress(OSError):
            await self._writer.wait_closed()

    def write(self, packet: to_server.ToServer) -> None:
        data = to_server.encode_to_server(packet, self.server, self.own)
        if not self._writer.is_closing():
            self._writer.write(data)

    async def ask(self, make: Callable[[int], to_server.Question], _: type[ReplyT]) -> ReplyT:
        """Ask the question that `make` builds from a ticket.

        The reply may be queued behind a long spool, so only silence counts towards the timeout.
        """
        self.raise_if_failed()
        question = make(next(self._tickets))
        future = self._questions[question.ticket] = asyncio.get_running_loop().create_future()
        self._decoder.expect(question)
        self.write(question)
        while not future.done():
            before = self._progress()
            await asyncio.wait([future], timeout=self.timeout)
            if not future.done() and self._progress() == before:
                self._fail(WarpError("the server has stopped answering", self.at, "try later"))
        if future.result() is None:
            self.raise_if_failed()
        return cast(ReplyT, future.result())

    async def wait_for(self, ready: Callable[[], object], seconds: float) -> bool:
        """Whether a message makes `ready` true within `seconds`."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while not ready():
                    self.raise_if_failed()
                    self._news.clear()
                    await self._news.wait()
        return bool(ready())

    @contextmanager
    def listening(self) -> Iterator[list[Message]]:
        """A list that gains each message that arrives while the block runs."""
        key = object()
        try:
            yield self._listeners.setdefault(key, [])
        finally:
            del self._listeners[key]

    def raise_if_failed(self) -> None:
        if self._failure is not None:
            raise self._failure

    def _progress(self) -> tuple[int, int]:
        return self._useful_bytes, self._writer.transport.get_write_buffer_size()

    def _fail(self, failure: WarpError) -> None:
        self._failure = self._failure or failure
        self._news.set()
        while self._questions:
            self._questions.popitem()[1].set_result(None)

    async def _read(self) -> to_client.ToClient:
        while (packet := self._decoder.next_packet()) is None:
            data = await self._reader.read(_READ_STEP)
            if not data:
                raise ConnectionError("the server closed it")
            self._useful_bytes += len(data)
            self._decoder.feed(data)
        return packet

    async def _read_all(self) -> None:
        try:
            with self._translating_errors():
                while True:
                    self._sort(await self._read())
        except WarpError as error:
            self._fail(error)

    def _sort(self, packet: to_client.ToClient) -> None:
        match packet:
            case Message(sender, content):
                if isinstance(content, Writ):
                    self._read_writ(sender, content)
                else:
                    self.inbox.add(sender, content)
                for heard in self._listeners.values():
                    heard.append(packet)
                self._news.set()
            case OpenCircuit():
                self.inbox.ping(packet)
            case to_client.Presence(user, online=True):
                self._hint(user.id)
            case to_client.CloseCircuits():
                self._useful_bytes -= HEADER_SIZE
            case _ if isinstance(packet, to_client.Reply) and packet.ticket in self._questions:
                self._questions.pop(packet.ticket).set_result(packet)

    def _read_writ(self, sender: UserId, writ: Writ) -> None:
        self.is_natsue |= writ.channel == writs.NATSUE_CHANNEL
        # Like the game, believe these only from our own id, which no other user can send under.
        if sender != self.own or not isinstance(writ.first, str):
            return
        if writ.channel == writs.CONTACT_CHANNEL:
            with suppress(FormatError):
                self._hint(UserId.parse(writ.first))
        elif writ.channel == writs.NOTICE_CHANNEL:
            if writ.first == writs.EVICTED:
                remedy = "an account can have one connection at a time, the game's included"
                self._fail(RefusedError("this user has logged in somewhere else", self.at, remedy))
            elif not writ.first.startswith(writs.NOT_DELIVERED):
                self._on_notice(writ.first)

    def _hint(self, user: UserId) -> None:
        if len(self.hints) < _MOST_HINTS:
            self.hints.add(user)

    @contextmanager
    def _translating_errors(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            message = f"the connection failed: {cause_of(error)}"
            raise WarpError(message, self.at, "check the address, and try again") from None
        except CobsmithError as error:
            message = f"cannot read what the server sent: {error.diagnostics[0].message}"
            raise WarpError(message, self.at, "check that this is a Warp server") from None


async def dial(
    address: Address, timeout: float
) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
    try:
        async with asyncio.timeout(timeout):
            return await asyncio.open_connection(*address)
    except (OSError, UnicodeError) as error:
        raise WarpError(
            f"cannot connect: {cause_of(error)}",
            Location(str(address)),
            "check the address, and that the server is running",
        ) from None
