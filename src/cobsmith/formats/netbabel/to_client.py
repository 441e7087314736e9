"""The packets that a server sends: replies to tickets, and news that nobody asked for.

A reply is known by its ticket, not by its type. The original server repeated the question's type
and Natsue sends 0, so the decoder is told of each question and reads the reply that it implies.
"""

import struct
from dataclasses import dataclass
from enum import IntEnum

from cobsmith.errors import FormatError
from cobsmith.formats.binary import Reader, Writer
from cobsmith.formats.netbabel import circuits, to_server
from cobsmith.formats.netbabel.framing import (
    DEFAULT_PACKET_LIMITS,
    HEADER_SIZE,
    KIB,
    Decoder,
    Header,
    PacketLimits,
    PacketType,
    check_size,
    unknown_type,
)
from cobsmith.formats.netbabel.messages import Message, message_head, read_message, write_message
from cobsmith.formats.netbabel.users import NOBODY, User, UserId, read_user, write_user

_LOGIN_REPLY_SIZE = 48
_LIST_LENGTH_AT = 44
_IGNORED_IN_LOGIN_REPLY = bytes(12)
_STATISTICS = struct.Struct("<4I")
# For a user record or a list of servers, each of which is under a hundred bytes in practice.
_LONGEST_RECORD = 64 * KIB


class LoginResult(IntEnum):
    """The results with a known meaning. Other numbers are a server's internal errors."""

    ACCEPTED = 0
    ALREADY_LOGGED_IN = 1
    WRONG_PASSWORD = 3
    WRONG_NAME = 6
    SERVER_FULL = 12
    NEEDS_UPDATE = 14


@dataclass(frozen=True)
class ListedServer:
    port: int
    id: int
    host: str
    name: str


@dataclass(frozen=True)
class LoginReply:
    ticket: int
    result: int
    server: UserId = NOBODY
    user: UserId = NOBODY
    servers: tuple[ListedServer, ...] = ()
    """Unless empty, they replace the list that the game has stored."""


@dataclass(frozen=True)
class Presence:
    user: User
    online: bool


@dataclass(frozen=True)
class CloseCircuits:
    """With `NOBODY` it does nothing, which makes it the keep-alive."""

    peer: UserId = NOBODY


@dataclass(frozen=True)
class Unused:
    """A type that the game knows, and that no server has been seen to send."""

    type: int


@dataclass(frozen=True)
class UserFound:
    ticket: int
    user: User | None


@dataclass(frozen=True)
class OnlineAnswer:
    ticket: int
    online: bool


@dataclass(frozen=True)
class Statistics:
    ticket: int
    milliseconds_online: int
    users_online: int
    bytes_sent: int
    bytes_received: int


@dataclass(frozen=True)
class RandomUser:
    ticket: int
    user: UserId | None


@dataclass(frozen=True)
class HistoryTaken:
    ticket: int


Reply = UserFound | OnlineAnswer | Statistics | RandomUser | HistoryTaken
ToClient = LoginReply | Message | Presence | CloseCircuits | Unused | Reply | circuits.Circuit


def encode_to_client(packet: ToClient, server: UserId = NOBODY) -> bytes:
    match packet:
        case LoginReply():
            return _write_login_reply(packet)
        case Message():
            return Header(PacketType.MESSAGE).before(write_message(packet))
        case Presence(user, online):
            header = Header(PacketType.ONLINE if online else PacketType.OFFLINE, user=user.id)
            return header.before(write_user(user))
        case CloseCircuits(peer):
            return Header(PacketType.CLOSE_CIRCUITS, user=peer).pack()
        case Unused(number):
            return Header(number).pack()
        case UserFound() | OnlineAnswer() | Statistics() | RandomUser() | HistoryTaken():
            return _write_reply(packet, server)
        case _:
            return circuits.write_circuit(packet, server)


def delivery_head(sender: UserId, size: int) -> bytes:
    """What comes before a PRAY file of `size` bytes, for a server that sends it in pieces."""
    head = message_head(sender, size)
    return Header(PacketType.MESSAGE, tail_size=len(head) + size).pack() + head


def _write_reply(reply: Reply, server: UserId) -> bytes:
    match reply:
        case UserFound(ticket, user):
            header = Header(PacketType.LOOK_UP, server, user.id if user else NOBODY, ticket)
            return header.before(write_user(user) if user else b"")
        case OnlineAnswer(ticket, online):
            # Here the game would take a server id for the address of the other player.
            return Header(PacketType.ASK_ONLINE, ticket=ticket, extra=online).pack()
        case Statistics(ticket, time, users, sent, received):
            figures = (figure & 0x7FFF_FFFF for figure in (time, users, sent, received))
            header = Header(PacketType.STATISTICS, server, ticket=ticket)
            return header.pack() + _STATISTICS.pack(*figures)
        case RandomUser(ticket, chosen):
            found = chosen is not None
            return Header(
                PacketType.RANDOM_USER, server, chosen or NOBODY, ticket, extra=found
            ).pack()
        case HistoryTaken(ticket):
            return Header(PacketType.HISTORY, server, ticket=ticket).pack()


class ToClientDecoder(Decoder[ToClient]):
    """What a client reads."""

    def __init__(self, limits: PacketLimits = DEFAULT_PACKET_LIMITS) -> None:
        super().__init__(limits)
        self._login_answered = False
        self._questions: dict[int, to_server.Question] = {}

    def expect(self, question: to_server.Question) -> None:
        """Call this for each question that is sent."""
        self._questions[question.ticket] = question

    def _size(self, header: Header) -> int:
        number = header.type & 0xFF
        if not self._login_answered:
            if number != PacketType.LOGIN_REPLY:
                raise FormatError("the answer to the login is not a NetBabel packet")
            listed = check_size("the list of servers", self._peek(_LIST_LENGTH_AT), _LONGEST_RECORD)
            return _LOGIN_REPLY_SIZE + listed
        if header.ticket:
            return self._reply_size(header)
        if number == PacketType.MESSAGE:
            size = check_size("a message", header.tail_size, self._limits.message_bytes)
            return HEADER_SIZE + size
        if number in (PacketType.ONLINE, PacketType.OFFLINE):
            return HEADER_SIZE + check_size("a user record", header.tail_size, _LONGEST_RECORD)
        if number in circuits.CIRCUIT_TYPES:
            return circuits.circuit_size(header._replace(type=number), self._limits)
        if number in (PacketType.CLOSE_CIRCUITS, PacketType.BARE_PRESENCE, PacketType.MOVE_SERVER):
            return HEADER_SIZE
        raise unknown_type(number)

    def _reply_size(self, header: Header) -> int:
        question = self._questions.get(header.ticket)
        if question is None:
            raise FormatError(f"a reply has the ticket {header.ticket}, which no question had")
        fixed = _STATISTICS.size if isinstance(question, to_server.AskStatistics) else 0
        return HEADER_SIZE + fixed + check_size("a reply", header.tail_size, _LONGEST_RECORD)

    def _parse(self, header: Header, body: Reader) -> ToClient:
        number = header.type & 0xFF
        if not self._login_answered:
            self._login_answered = True
            return _read_login_reply(header, body)
        if header.ticket:
            return _read_reply(self._questions.pop(header.ticket), header, body)
        if number == PacketType.MESSAGE:
            return read_message(body, self._limits)
        if number in (PacketType.ONLINE, PacketType.OFFLINE):
            return Presence(read_user(body), number == PacketType.ONLINE)
        if number in circuits.CIRCUIT_TYPES:
            return circuits.read_circuit(header._replace(type=number), body)
        return CloseCircuits(header.user) if number == PacketType.CLOSE_CIRCUITS else Unused(number)


def _read_reply(question: to_server.Question, header: Header, body: Reader) -> Reply:
    match question:
        case to_server.LookUp(ticket):
            return UserFound(ticket, read_user(body) if body.remaining else None)
        case to_server.AskOnline(ticket):
            return OnlineAnswer(ticket, header.extra != 0)
        case to_server.AskStatistics(ticket):
            return Statistics(ticket, *_STATISTICS.unpack(body.take(_STATISTICS.size, "figures")))
        case to_server.AskRandomUser(ticket):
            return RandomUser(ticket, header.user if header.extra else None)
        case to_server.UploadHistory(ticket):
            return HistoryTaken(ticket)


def _read_login_reply(header: Header, body: Reader) -> LoginReply:
    body.take(_LOGIN_REPLY_SIZE - HEADER_SIZE, "the login reply")
    servers: tuple[ListedServer, ...] = ()
    if body.remaining and (body.u32("a flag"), body.u32("a flag")) == (1, 1):
        servers = tuple(_read_server(body) for _ in range(body.count("the server count", 10)))
    return LoginReply(header.ticket, header.type >> 8 & 0xFF, header.server, header.user, servers)


def _read_server(body: Reader) -> ListedServer:
    port, number = body.u32("a server's port"), body.u32("a server's id")
    host, name = body.terminated_text("a server's host"), body.terminated_text("a server's name")
    return ListedServer(port, number, host, name)


def _write_login_reply(reply: LoginReply) -> bytes:
    writer = Writer()
    for value in (bool(reply.servers), bool(reply.servers), len(reply.servers)):
        writer.u32(value, "the list of servers")
    for server in reply.servers:
        writer.u32(server.port, "a server's port")
        writer.u32(server.id, "a server's id")
        writer.terminated_text(server.host, "a server's host")
        writer.terminated_text(server.name, "a server's name")
    listed = writer.getvalue()
    header = Header(
        PacketType.LOGIN_REPLY | reply.result << 8, reply.server, reply.user, reply.ticket
    )
    return header.pack() + _IGNORED_IN_LOGIN_REPLY + struct.pack("<I", len(listed)) + listed
