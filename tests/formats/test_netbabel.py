"""One table of packets and their bytes drives both directions, whole and a byte at a time."""

from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cobsmith.errors import CobsmithError, FormatError, LimitError
from cobsmith.formats.netbabel import to_client as down
from cobsmith.formats.netbabel import to_server as up
from cobsmith.formats.netbabel.messages import Message, Writ
from cobsmith.formats.netbabel.users import User, UserId
from tests.support.packets import (
    ANN,
    BOB,
    CIRCUITS,
    LOGIN,
    LOGIN_REPLIES,
    MAIL,
    REPLIES,
    SERVER,
    TO_CLIENT,
    TO_SERVER,
    client_side,
    decode,
    server_side,
    words,
)

in_pieces = pytest.mark.parametrize("step", [1, 1 << 20], ids=["bytewise", "whole"])


def table(rows):
    names = [type(packet).__name__ for packet, _ in rows]
    return pytest.mark.parametrize(("packet", "data"), rows, ids=names)


@in_pieces
def test_login(step):
    assert decode(up.ToServerDecoder(), LOGIN, step) == [up.Login(1, "ann", "pw")]
    assert up.encode_to_server(up.Login(1, "ann", "pw")) == LOGIN


@in_pieces
@table(LOGIN_REPLIES)
def test_login_reply(packet, data, step):
    assert decode(down.ToClientDecoder(), data, step) == [packet]
    assert down.encode_to_client(packet) == data


@in_pieces
@table(TO_SERVER)
def test_to_server(packet, data, step):
    decoder = server_side()
    assert decode(decoder, data, step) == [packet]
    assert decoder.buffered == 0
    assert up.encode_to_server(packet, SERVER, ANN) == data


@in_pieces
@table(TO_CLIENT)
def test_to_client(packet, data, step):
    decoder = client_side()
    assert decode(decoder, data, step) == [packet]
    assert decoder.buffered == 0
    assert down.encode_to_client(packet, SERVER) == data.replace(b"\xcc\xcc", b"\0\0")


@given(st.integers(1, 300))
def test_a_stream_splits_alike_wherever_it_is_cut(step):
    stream = b"".join(data for _, data in TO_SERVER)
    assert decode(server_side(), stream, step) == [packet for packet, _ in TO_SERVER]


@table(REPLIES)
@pytest.mark.parametrize("number", [0, 0x09])
def test_a_reply_is_known_by_its_ticket_not_its_type(packet, data, number):
    assert decode(client_side(), words(number) + data[4:]) == [packet]


def test_only_the_low_byte_of_a_servers_type_counts():
    packet, data = CIRCUITS[0]
    assert decode(client_side(), data[:1] + b"\xcc\xcc\xcc" + data[4:]) == [packet]


def test_what_the_original_server_sent_is_understood():
    online = words(0x13, 0x0100007F, 4000, 8, 0x000A_0001, 3, 0, 11)
    named = words(0x0D, 0, 0, 0, 0, 0, 31, 0, 31, 8, 0xCCCC_0001, 1, 3, 3) + b"BRaybob"
    expected = [down.OnlineAnswer(3, True), down.Presence(User(BOB, "bob"), True)]
    assert decode(client_side(), online + named) == expected


@pytest.mark.parametrize("value", [-5, 1.5, "é", None])
def test_every_type_of_writ_value(value):
    message = Message(ANN, Writ("channel", 2468, value, value))
    assert decode(client_side(), down.encode_to_client(message)) == [message]


@pytest.mark.parametrize(
    ("data", "complaint"),
    [
        (words(0x77, 0, 0, 0, 0, 0, 0, 0), "0x77 is not a type"),
        (LOGIN, "one login"),
        (MAIL[:40] + words(208) + MAIL[44:], "contradict"),
        (MAIL[:52] + words(5000) + MAIL[56:], "contradict"),
        (MAIL[:68] + words(7) + MAIL[72:], "7 is not a kind"),
        (words(9, 0, 0, 0, 0, 0, 0, 0, 8, 1), "needs 36 bytes"),
    ],
)
def test_a_server_refuses_nonsense(data, complaint):
    with pytest.raises(FormatError, match=complaint):
        decode(server_side(), data)


def test_nothing_but_a_login_comes_first():
    with pytest.raises(FormatError, match="one login"):
        decode(up.ToServerDecoder(), MAIL[:32])


def test_a_client_refuses_nonsense():
    with pytest.raises(FormatError, match="not a NetBabel packet"):
        decode(down.ToClientDecoder(), b"HTTP/1.1 400 Bad Request\r\nServer: web\r\n\r\n")
    with pytest.raises(FormatError, match="ticket 99"):
        decode(client_side(), words(0, 0, 0, 0, 0, 99, 0, 0))


@pytest.mark.parametrize("number", [0x09, 0x1F, 0x321])
def test_a_huge_size_is_refused_from_the_header_alone(number):
    with pytest.raises(LimitError):
        decode(server_side(), words(number, 0, 0, 0, 0, 1, 0xFFFF_FFFF, 0))


@pytest.mark.parametrize(("number", "ticket"), [(0x09, 0), (0x0D, 0), (0x1F, 0), (0, 2)])
def test_a_client_believes_no_size_either(number, ticket):
    with pytest.raises(LimitError):
        decode(client_side(), words(number, 0, 0, 0, 0, ticket, 0xFFFF_FFFF, 0))


def test_logins_and_writs_are_bounded():
    with pytest.raises(LimitError, match="a login"):
        decode(up.ToServerDecoder(), LOGIN[:44] + words(4000, 97))
    writ = up.Send(BOB, Message(ANN, Writ("channel", 2468, "x" * 100)))
    with pytest.raises(LimitError, match="a writ"):
        decode(server_side(writ_bytes=100), up.encode_to_server(writ))


@given(st.sampled_from(TO_SERVER + TO_CLIENT + LOGIN_REPLIES), st.data())
def test_damaged_packets_parse_or_raise_our_error(row, data):
    damaged = bytearray(row[1])
    for _ in range(3):
        damaged[data.draw(st.integers(0, len(damaged) - 1))] = data.draw(st.integers(0, 255))
    for decoder in (server_side(), client_side(), down.ToClientDecoder()):
        with suppress(CobsmithError):
            decode(decoder, bytes(damaged))
            assert decoder.buffered <= len(damaged)


def test_a_password_is_never_shown():
    assert "secret" not in repr(up.Login(1, "ann", "secret"))
    with pytest.raises(FormatError) as caught:
        up.encode_to_server(up.Login(1, "ann", "Ж"))
    assert "Ж" not in str(caught.value)


@pytest.mark.parametrize("text", ["", "bob", "27", "0+1", "-3+1", "2147483648+1", "1+32768", "٣+1"])
def test_what_is_not_a_user_id(text):
    with pytest.raises(FormatError, match="not a user id"):
        UserId.parse(text)


def test_user_ids_as_text():
    assert UserId.parse(" 27 + 1 ") == UserId(27, 1)
    assert str(UserId(27, 1)) == "27+1"
