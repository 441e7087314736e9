"""Packets of the Warp's protocol, each beside its bytes, and decoders that have logged in."""

import struct

from cobsmith.formats.netbabel import to_client as down
from cobsmith.formats.netbabel import to_server as up
from cobsmith.formats.netbabel.circuits import AcceptCircuit, CircuitData, OpenCircuit
from cobsmith.formats.netbabel.framing import PacketLimits
from cobsmith.formats.netbabel.messages import Message, Writ
from cobsmith.formats.netbabel.users import User, UserId

SERVER, ANN, BOB = UserId(1, 2), UserId(7, 1), UserId(8, 1)


def words(*values):
    return struct.pack(f"<{len(values)}I", *values)


LOGIN = bytes.fromhex("""
    25000000 00000000 00000000 00000000 00000000 01000000 00000000 00000000
    01000000 02000000 00000000 04000000 03000000 616e6e00 707700""")

WELCOME_WITH_LIST = bytes.fromhex("""
    0a000000 01000000 02000000 07000000 01000000 01000000 00000000 00000000
    00000000 00000000 00000000 23000000 01000000 01000000 01000000 00c00000
    01000000 3132372e 302e302e 3100486f 6d6500""")

WELCOME = WELCOME_WITH_LIST[:44] + words(12, 0, 0, 0)

LOOK_UP = bytes.fromhex("0f000000 01000000 02000000 08000000 01000000 02000000 00000000 00000000")

FOUND = bytes.fromhex("""
    0f000000 01000000 02000000 08000000 01000000 02000000 1b000000 00000000
    1b000000 08000000 0100cccc 00000000 00000000 03000000 626f62""")

MAIL = bytes.fromhex(f"""
    09000000 01000000 02000000 07000000 01000000 00000000 d1000000 00000000
    08000000 01000000 d1000000 01000000 07000000 b9000000 00000000 01000000
    0c000000 00000000 00000000 50524159 4d455347 6d310000 {"00000000" * 31}
    19000000 19000000 00000000
    00000000 01000000 07000000 5375626a 65637402 00000048 69""")

NOTICE = bytes.fromhex("""
    09000000 00000000 00000000 00000000 00000000 00000000 4c000000 00000000
    4c000000 0100cccc 07000000 34000000 00000000 01000000 0c000000 01000000
    00000000 0e000000 73797374 656d5f6d 65737361 6765a509 00000200 00000200
    00004869 02000000 00000000""")

PRAY = MAIL[76:]

BOB_RECORD = words(27, 8, 1, 0, 0, 3) + b"bob"

CIRCUITS = [
    (OpenCircuit(ANN, 5, BOB), words(0x1E, 1, 2, 7, 1, 0, 0, 5, 8, 1, 2)),
    (AcceptCircuit(ANN, 5, 9), words(0x14, 1, 2, 7, 1, 0, 0, 0x5_0009, 14)),
    (CircuitData(ANN, 9, 5, BOB, b"hi"), words(0x1F, 1, 2, 7, 1, 0, 2, 0x9_0005, 8, 1, 2) + b"hi"),
]

TO_SERVER = [
    (up.LookUp(2, BOB), LOOK_UP),
    (up.Send(BOB, Message(ANN, PRAY)), MAIL),
    (up.Watch(BOB), words(0x10, 1, 2, 8, 1, 0, 0, 0)),
    (up.Unwatch(BOB), words(0x11, 1, 2, 8, 1, 0, 0, 0)),
    (up.AnnouncePort(80), words(0x12, 1, 2, 7, 1, 0, 0, 80)),
    (up.AskOnline(3, BOB), words(0x13, 1, 2, 8, 1, 3, 0, 0)),
    (up.AskStatistics(4), words(0x18, 1, 2, 7, 1, 4, 0, 0)),
    (up.AskRandomUser(5), words(0x221, 1, 2, 7, 1, 5, 0, 3)),
    (up.UploadHistory(6, b"abc"), words(0x321, 1, 2, 7, 1, 6, 3, 0) + b"abc"),
    *CIRCUITS,
]

QUESTIONS = [packet for packet, _ in TO_SERVER if isinstance(packet, up.Question)]

REPLIES = [
    (down.UserFound(2, User(BOB, "bob")), FOUND),
    (down.UserFound(2, None), words(0x0F, 1, 2, 0, 0, 2, 0, 0)),
    (down.OnlineAnswer(3, True), words(0x13, 0, 0, 0, 0, 3, 0, 1)),
    (down.OnlineAnswer(3, False), words(0x13, 0, 0, 0, 0, 3, 0, 0)),
    (down.Statistics(4, 10, 2, 30, 40), words(0x18, 1, 2, 0, 0, 4, 0, 0, 10, 2, 30, 40)),
    (down.RandomUser(5, BOB), words(0x221, 1, 2, 8, 1, 5, 0, 1)),
    (down.RandomUser(5, None), words(0x221, 1, 2, 0, 0, 5, 0, 0)),
    (down.HistoryTaken(6), words(0x321, 1, 2, 0, 0, 6, 0, 0)),
]

TO_CLIENT = [
    (Message(ANN, PRAY), words(9, 0, 0, 0, 0, 0, 209, 0) + MAIL[40:]),
    (Message(ANN, Writ("system_message", 2469, "Hi", "")), NOTICE),
    (down.Presence(User(BOB, "bob"), True), words(0x0D, 0, 0, 8, 1, 0, 27, 0) + BOB_RECORD),
    (down.Presence(User(BOB, "bob"), False), words(0x0E, 0, 0, 8, 1, 0, 27, 0) + BOB_RECORD),
    (down.CloseCircuits(), words(0x20, 0, 0, 0, 0, 0, 0, 0)),
    (down.CloseCircuits(SERVER), words(0x20, 0, 0, 1, 2, 0, 0, 0)),
    (down.Unused(0x1D), words(0x1D, 0, 0, 0, 0, 0, 0, 0)),
    (down.Unused(0x2A), words(0x2A, 0, 0, 0, 0, 0, 0, 0)),
    *REPLIES,
    *CIRCUITS,
]

HOME = down.ListedServer(49152, 1, "127.0.0.1", "Home")

LOGIN_REPLIES = [
    (down.LoginReply(1, 0, SERVER, ANN, (HOME,)), WELCOME_WITH_LIST),
    (down.LoginReply(1, 0, SERVER, ANN), WELCOME),
    (down.LoginReply(0, 3), words(0x030A, *[0] * 10, 12, 0, 0, 0)),
]


def decode(decoder, data, step=1 << 20):
    packets = []
    for start in range(0, len(data), step):
        decoder.feed(data[start : start + step])
        packets.extend(iter(decoder.next_packet, None))
    return packets


def server_side(**limits):
    decoder = up.ToServerDecoder(PacketLimits(**limits))
    decode(decoder, LOGIN)
    return decoder


def client_side():
    decoder = down.ToClientDecoder()
    decode(decoder, WELCOME)
    for question in QUESTIONS:
        decoder.expect(question)
    return decoder
