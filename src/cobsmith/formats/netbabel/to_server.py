"""The packets that a client sends. A login comes first, and only once."""

from dataclasses import dataclass, field

from cobsmith import codepage
from cobsmith.errors import FormatError
from cobsmith.formats.binary import Reader, Writer
from cobsmith.formats.netbabel import circuits
from cobsmith.formats.netbabel.framing import (
    HEADER_SIZE,
    Decoder,
    Header,
    PacketType,
    check_size,
    unknown_type,
)
from cobsmith.formats.netbabel.messages import Message, read_message, write_message
from cobsmith.formats.netbabel.users import NOBODY, UserId, read_id, write_id

_LOGIN_SIZE = 52
_NAME_LENGTH_AT, _PASSWORD_LENGTH_AT = 44, 48
_RECIPIENT_SIZE = 8
_RANDOM_USER_EXTRA = 3
_HEADER_ONLY = frozenset(
    {
        PacketType.LOOK_UP,
        PacketType.WATCH,
        PacketType.UNWATCH,
        PacketType.ANNOUNCE_PORT,
        PacketType.ASK_ONLINE,
        PacketType.STATISTICS,
        PacketType.RANDOM_USER,
    }
)


@dataclass(frozen=True)
class Login:
    ticket: int
    name: str
    password: str = field(repr=False)
    version: int = 1
    product: int = 2
    extension: int = 0
    """0 from the game. Natsue treats a client that gives 20240219 or more as not the game."""


@dataclass(frozen=True)
class Send:
    recipient: UserId
    message: Message


@dataclass(frozen=True)
class Watch:
    """Asks to be told whenever `user` comes or goes."""

    user: UserId


@dataclass(frozen=True)
class Unwatch:
    user: UserId


@dataclass(frozen=True)
class AnnouncePort:
    port: int


@dataclass(frozen=True)
class LookUp:
    ticket: int
    user: UserId


@dataclass(frozen=True)
class AskOnline:
    ticket: int
    user: UserId


@dataclass(frozen=True)
class AskStatistics:
    ticket: int


@dataclass(frozen=True)
class AskRandomUser:
    ticket: int


@dataclass(frozen=True)
class UploadHistory:
    ticket: int
    data: bytes
    """An extract of a creature's life history. A server need not look at it."""


Question = LookUp | AskOnline | AskStatistics | AskRandomUser | UploadHistory
"""The packets whose reply repeats their ticket."""

ToServer = Login | Send | Watch | Unwatch | AnnouncePort | Question | circuits.Circuit


def encode_to_server(packet: ToServer, server: UserId = NOBODY, own: UserId = NOBODY) -> bytes:
    """`server` and `own` are the two ids from the login reply."""
    match packet:
        case Login():
            return Header(PacketType.LOGIN, user=own, ticket=packet.ticket).pack() + _write_login(
                packet
            )
        case Send(recipient, message):
            header = Header(PacketType.MESSAGE, server, own)
            return header.before(write_message(message), write_id(recipient))
        case Watch(user):
            return Header(PacketType.WATCH, server, user).pack()
        case Unwatch(user):
            return Header(PacketType.UNWATCH, server, user).pack()
        case AnnouncePort(port):
            return Header(PacketType.ANNOUNCE_PORT, server, own, extra=port).pack()
        case LookUp() | AskOnline() | AskStatistics() | AskRandomUser() | UploadHistory():
            return _write_question(packet, server, own)
        case _:
            return circuits.write_circuit(packet, server)


def _write_question(question: Question, server: UserId, own: UserId) -> bytes:
    match question:
        case LookUp(ticket, user):
            return Header(PacketType.LOOK_UP, server, user, ticket).pack()
        case AskOnline(ticket, user):
            return Header(PacketType.ASK_ONLINE, server, user, ticket).pack()
        case AskStatistics(ticket):
            return Header(PacketType.STATISTICS, server, own, ticket).pack()
        case AskRandomUser(ticket):
            return Header(
                PacketType.RANDOM_USER, server, own, ticket, extra=_RANDOM_USER_EXTRA
            ).pack()
        case UploadHistory(ticket, data):
            return Header(PacketType.HISTORY, server, own, ticket).before(data)


class ToServerDecoder(Decoder[ToServer]):
    """What a server reads. Until a login has come, nothing larger than a login is buffered."""

    _login_seen = False

    def _size(self, header: Header) -> int:
        limits = self._limits
        is_login, wants_login = header.type == PacketType.LOGIN, not self._login_seen
        if is_login != wants_login:
            raise FormatError("a client must send one login, as its first packet")
        if is_login:
            size = self._peek(_NAME_LENGTH_AT) + self._peek(_PASSWORD_LENGTH_AT)
            return _LOGIN_SIZE + check_size("a login", size, limits.login_bytes)
        if header.type == PacketType.MESSAGE:
            size = check_size("a message", header.tail_size, limits.message_bytes)
            return HEADER_SIZE + _RECIPIENT_SIZE + size
        if header.type == PacketType.HISTORY:
            return HEADER_SIZE + check_size("a history", header.tail_size, limits.history_bytes)
        if header.type in circuits.CIRCUIT_TYPES:
            return circuits.circuit_size(header, limits)
        if header.type in _HEADER_ONLY:
            return HEADER_SIZE
        raise unknown_type(header.type)

    def _parse(self, header: Header, body: Reader) -> ToServer:
        match header.type:
            case PacketType.LOGIN:
                self._login_seen = True
                return _read_login(header.ticket, body)
            case PacketType.MESSAGE:
                return Send(read_id(body, "the recipient"), read_message(body, self._limits))
            case PacketType.WATCH:
                return Watch(header.user)
            case PacketType.UNWATCH:
                return Unwatch(header.user)
            case PacketType.ANNOUNCE_PORT:
                return AnnouncePort(header.extra)
            case number if number in circuits.CIRCUIT_TYPES:
                return circuits.read_circuit(header, body)
            case _:
                return _read_question(header, body)


def _read_question(header: Header, body: Reader) -> Question:
    match header.type:
        case PacketType.LOOK_UP:
            return LookUp(header.ticket, header.user)
        case PacketType.ASK_ONLINE:
            return AskOnline(header.ticket, header.user)
        case PacketType.STATISTICS:
            return AskStatistics(header.ticket)
        case PacketType.RANDOM_USER:
            return AskRandomUser(header.ticket)
        case _:
            return UploadHistory(header.ticket, body.rest())


def _read_login(ticket: int, body: Reader) -> Login:
    version, product, extension, *sizes = (body.u32("a field of the login") for _ in range(5))
    name, password = (
        codepage.decode(body.take(size, "the name and password").partition(b"\0")[0])
        for size in sizes
    )
    return Login(ticket, name, password, version, product, extension)


def _write_login(login: Login) -> bytes:
    writer = Writer()
    sizes = len(login.name) + 1, len(login.password) + 1
    for value in (login.version, login.product, login.extension, *sizes):
        writer.u32(value, "a field of the login")
    writer.terminated_text(login.name, "the user name")
    try:
        writer.terminated_text(login.password, "the password")
    except FormatError:
        # The usual message would print a character of the password.
        raise FormatError(
            "the password has a character that the games' code page, Windows-1252, lacks",
            remedy="use only Western European characters",
        ) from None
    return writer.getvalue()
