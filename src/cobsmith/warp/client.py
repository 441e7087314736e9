"""The asyncio client.

The protocol has no receipt in either direction, so the client makes both. A send is followed by a
question, and a server answers that only after it has dealt with the message. Natsue refuses by
sending something back, so the client listens for that too. A delivery is followed by the server's
ping, which is answered only after the caller has acknowledged it.
"""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from typing import Literal

from cobsmith.errors import CobsmithError
from cobsmith.formats.netbabel.messages import Message
from cobsmith.formats.netbabel.to_client import OnlineAnswer, RandomUser, UserFound
from cobsmith.formats.netbabel.to_server import (
    AskOnline,
    AskRandomUser,
    Login,
    LookUp,
    Send,
    encode_to_server,
)
from cobsmith.formats.netbabel.users import User, UserId
from cobsmith.limits import Limits
from cobsmith.remedies import Means, by
from cobsmith.warp import creatures, writs
from cobsmith.warp.address import Address
from cobsmith.warp.connection import Connection, RefusedError, WarpError, dial
from cobsmith.warp.inbox import Received
from cobsmith.warp.limits import MESSAGE_LIMITS
from cobsmith.warp.mail import bounce_reason, compose_mail, stamp_of
from cobsmith.warp.vetting.message import Parcel, ParcelKind, vet

__all__ = ["Client", "Delivery", "RefusedError", "User", "UserId", "WarpError", "connect"]

# Natsue does not promise to deliver its spool, or to send something back, before its next reply.
_LULL_SECONDS = 0.5
_RETURN_SECONDS = 3.0
# With this many fruitless draws for each user found, a user is missed about once in 150,000 times.
_PATIENCE = 12
_BATCH = 256
_MOST_DRAWS = 30_000


@dataclass(frozen=True)
class Delivery:
    """Something that another user sent."""

    sender: User
    kind: Literal["mail", "chat", "creature", "refused"]
    title: str
    """A mail's subject, a line of chat, a creature's name, or the reason for a refusal."""
    data: bytes = field(repr=False)
    """A vetted PRAY file. If refused, the bytes as they came, which no game should load."""
    acknowledge: Callable[[], None] = field(repr=False, compare=False)
    """Call this once `data` is safe, and the server may forget it."""
    returned: bool = False
    """Whether it is a creature marked as sent back. `sender` is then the user it was meant for."""


@asynccontextmanager
async def connect(
    server: str,
    name: str,
    password: str,
    *,
    limits: Limits = MESSAGE_LIMITS,
    timeout: float = 30.0,
    on_notice: Callable[[str], None] = lambda text: None,
) -> AsyncIterator["Client"]:
    """Log in to the server at `HOST:PORT`. The protocol sends the password in clear.

    `timeout` is how many seconds of silence count as failure. `on_notice` gets what the server
    would have shown to a player.
    """
    address, login = Address.parse(server), Login(1, name, password)
    encode_to_server(login)  # A name or password that cannot be sent fails before any dialling.
    connection = Connection(address, await dial(address, timeout), limits, timeout, on_notice)
    try:
        await connection.log_in(login)
        yield Client(connection, name, limits)
    finally:
        await connection.close()


class Client:
    """A logged-in user, from `connect`. Several tasks may share one."""

    def __init__(self, connection: Connection, name: str, limits: Limits) -> None:
        self._connection = connection
        self._limits = limits
        self._user = User(connection.own, name)
        self._known: dict[UserId, User] = {}
        self._sending = asyncio.Lock()
        self._last_stamp = 0

    @property
    def user(self) -> User:
        return self._user

    async def look_up(self, user: UserId) -> User | None:
        """None if the server has no such account."""
        if user not in self._known:
            reply = await self._connection.ask(partial(LookUp, user=user), UserFound)
            if reply.user is None:
                return None
            self._known[user] = User(user, reply.user.nickname)
        return self._known[user]

    async def is_online(self, user: UserId) -> bool:
        return (await self._connection.ask(partial(AskOnline, user=user), OnlineAnswer)).online

    async def who(self) -> list[User]:
        """The other players who are online, by nickname, as far as the server tells."""
        online = await _others_online(self._connection)
        users = filter(None, await asyncio.gather(*map(self.look_up, online)))
        return sorted(users, key=lambda user: (user.nickname.casefold(), user.id))

    async def send(self, to: UserId, creature: bytes) -> None:
        """Send a creature from Docking Station, and return once the server has confirmed it."""
        parcel = await asyncio.to_thread(prepare_creature, creature, self._user, self._limits)
        await self._post(to, parcel)

    async def mail(self, to: UserId, subject: str, text: str) -> None:
        """Send mail, and return once the server has confirmed it."""
        now = datetime.now()
        self._last_stamp = max(stamp_of(now), self._last_stamp + 1)
        pray = compose_mail(self._user, subject, text, now, self._last_stamp)
        await self._post(to, vet(pray, self._user, self._limits))

    async def receive(self, *, follow: bool = False) -> AsyncIterator[Delivery]:
        """What is waiting on the server and, with `follow`, whatever comes later."""
        connection, inbox = self._connection, self._connection.inbox
        patience = connection.timeout if follow else _LULL_SECONDS
        while True:
            while inbox:
                yield await self._open(inbox.take())
            if inbox.overflowed:
                raise WarpError("more arrived than could be held", connection.at, "receive again")
            if not await connection.wait_for(lambda: inbox or inbox.overflowed, patience):
                # The reply shows that the server is alive, and has had our answers to its pings.
                await self.is_online(self._user.id)
                if not (follow or inbox):
                    return

    async def _post(self, to: UserId, parcel: Parcel) -> None:
        connection = self._connection
        async with self._sending:
            if await self.look_up(to) is None:
                remedy = by(Means.WHO, "list the ids of the users online")
                raise RefusedError(f"there is no user {to}", connection.at, remedy)
            # This reply also follows the spool, so an old refusal is not taken for a new refusal.
            online = await self.is_online(to)
            comes_back = connection.is_natsue and parcel.kind is ParcelKind.CREATURE and not online
            with connection.listening() as heard:
                connection.write(Send(to, Message(self._user.id, parcel.pray)))
                find_refusal = partial(self._refusal, heard, to, parcel, online=online)
                try:
                    await self.is_online(self._user.id)
                    if connection.is_natsue:
                        patience = _RETURN_SECONDS if comes_back else _LULL_SECONDS
                        await connection.wait_for(find_refusal, patience)
                except WarpError as error:
                    raise find_refusal() or WarpError(
                        f"the {parcel.kind} was not confirmed: {error.diagnostics[0].message}",
                        connection.at,
                        "send it again; at worst it arrives twice",
                    ) from None
                if refusal := find_refusal():
                    raise refusal
            if comes_back:
                raise WarpError(
                    f"the creature was not confirmed: {to} is offline, and Natsue will not hold it",
                    connection.at,
                    f"send it again when {to} is online; this copy will come back to you",
                )

    def _refusal(
        self, heard: list[Message], to: UserId, sent: Parcel, *, online: bool
    ) -> RefusedError | None:
        at = self._connection.at
        for message in heard:
            if (reason := self._reason_in(message, sent)) is not None:
                return RefusedError(f"the server refused the {sent.kind}: {reason}", at)
        if sent.kind is not ParcelKind.CREATURE or not any(
            creatures.is_return_of(message.content, sent.pray, self._limits)
            for message in heard
            if message.sender in (to, self._connection.server)
            and isinstance(message.content, bytes)
        ):
            return None
        waits = "the returned copy waits for you on the server"
        if online:
            return RefusedError(
                f"the server sent the creature back: it or {to} refused it", at, waits
            )
        return RefusedError(
            f"the server sent the creature back, since {to} is offline",
            at,
            f"send it again when they are online; {waits}",
        )

    def _reason_in(self, message: Message, sent: Parcel) -> str | None:
        """The relay refuses in a notice, and Natsue in a mail from its own id."""
        if not isinstance(message.content, bytes):
            return writs.refusal_in(message, self._user.id)
        if message.sender == self._connection.server and sent.kind is ParcelKind.MAIL:
            return bounce_reason(message.content, sent.title, self._limits)
        return None

    async def _open(self, received: Received) -> Delivery:
        sender = User(received.sender, str(received.sender))
        with suppress(WarpError):  # What has arrived is worth saving even if the server has gone.
            sender = await self.look_up(received.sender) or sender
        acknowledge = partial(self._connection.inbox.acknowledge, received.number)
        try:
            parcel = await asyncio.to_thread(vet, received.pray, sender, self._limits)
        except CobsmithError as error:
            reason = error.diagnostics[0].message
            return Delivery(sender, "refused", reason, received.pray, acknowledge)
        returned = creatures.is_returned(parcel.pray, self._limits)
        return Delivery(sender, parcel.kind.value, parcel.title, parcel.pray, acknowledge, returned)


def prepare_creature(creature: bytes, sender: User, limits: Limits) -> Parcel:
    """An export as it would leave the game, or the reason that it cannot."""
    return vet(creatures.as_outgoing(creature, sender.id, limits), sender, limits)


async def _others_online(connection: Connection) -> set[UserId]:
    """The protocol has no list of users: it can only draw one online user at random.

    So draw until nobody new has turned up for so long that a further user almost surely would
    have. Then ask about each user whom the server has mentioned.
    """
    found = await _draw(connection)
    hinted = list(connection.hints - found)
    answers = await asyncio.gather(
        *(connection.ask(partial(AskOnline, user=user), OnlineAnswer) for user in hinted)
    )
    found.update(user for user, answer in zip(hinted, answers, strict=True) if answer.online)
    return found - {connection.own, connection.server}


async def _draw(connection: Connection) -> set[UserId]:
    found: set[UserId] = set()
    draws = fruitless = 0
    while draws < _MOST_DRAWS and (wanted := _PATIENCE * (len(found) + 1) - fruitless) > 0:
        batch = (connection.ask(AskRandomUser, RandomUser) for _ in range(min(wanted, _BATCH)))
        for reply in await asyncio.gather(*batch):
            draws += 1
            fruitless += 1
            if reply.user is not None and reply.user not in found:
                found.add(reply.user)
                fruitless = 0
    return found
