import codecs

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cobsmith import codepage
from cobsmith.errors import FormatError
from tests.support.containers import COB1_FILE, COB2_FILE, PRAY_FILE

SCRIPT = 'scrp 2 21 900 1\r\n  setv va00 1\r\n  sndc "whir"\r\nendm\r\n'
MARKED = ["utf_8", "utf_16_le", "utf_16_be", "utf_32_le", "utf_32_be"]
UNMARKED = ["cp1252", "utf_8", "utf_16_le", "utf_16_be"]
FORMS = [*((encoding, "\ufeff") for encoding in MARKED), *((encoding, "") for encoding in UNMARKED)]
ACCENTED = ["café", "Größe", "l’été", "5€", "©", "20°", "“toy”", "cafÜ", "¿Qué?", "a\xa0b"]


@pytest.mark.parametrize(("encoding", "mark"), FORMS)
def test_text_with_one_accent_reads_the_same_and_is_saved_as_it_was(encoding, mark):
    for word in ACCENTED:
        # The trailing space changes whether the bytes could be UTF-16.
        comments = [f"* {word}\r\n", f"* {word} \r\n"]
        texts = [f"{line}{SCRIPT}" for line in comments] + [SCRIPT * 200 + comments[0]]
        for text in texts:
            data = (mark + text).encode(encoding)
            saved = codepage.read_saved(data)
            assert saved == (text, encoding, bool(mark))
            assert saved.encode(text) == data


@pytest.mark.parametrize(("encoding", "mark"), FORMS)
@pytest.mark.parametrize("text", ["", "endm", "inst\n", "Bär", "1 2 3 4", "* ------\r\n", SCRIPT])
def test_short_and_plain_texts_read_the_same(encoding, mark, text):
    assert codepage.decode_saved((mark + text).encode(encoding)) == text


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff")))
def test_any_utf8_without_a_nul_reads_back(text):
    assert codepage.decode_saved(text.encode()) == text


@given(st.lists(st.sampled_from(["Über", "Ça", "à", "©", "toy", "va?", "\n"]), min_size=1))
def test_any_short_phrase_in_windows_1252_reads_back(words):
    text = " ".join(words)
    assert codepage.decode_saved(text.encode("cp1252")) == text


@given(st.binary())
def test_any_bytes_are_read_or_refused(data):
    try:
        saved = codepage.read_saved(data)
    except FormatError:
        assert data.startswith((b"\xff\xfe", b"\xfe\xff", b"\0\0\xfe\xff"))
    else:
        assert data.endswith(saved.encode(saved.text))  # Repeated marks are dropped.


@pytest.mark.parametrize("byte", b"\x81\x8d\x8f\x90\x9d")
@pytest.mark.parametrize("end", [b"", b" "])
def test_bytes_that_windows_1252_leaves_undefined_are_kept(byte, end):
    data = SCRIPT.encode() + b"* \x93%c\x94" % byte + end
    saved = codepage.read_saved(data)
    assert saved.text == f"{SCRIPT}* “{chr(byte)}”{end.decode()}"
    assert saved.encode(saved.text) == data


@pytest.mark.parametrize(
    "data",
    [
        b"caf\xe9",
        b"* \xa9\n",
        "* ボールを作る\ninst\n".encode("cp932"),
        "* ╔═══╗\n".encode("cp437"),
    ],
)
def test_a_short_file_in_a_code_page_keeps_its_bytes(data):
    assert codepage.encode(codepage.decode_saved(data)) == data


def test_a_file_that_names_an_encoding_is_not_believed():
    text = f"* coding: latin_1 “toy”\n{SCRIPT}"
    assert codepage.decode_saved(text.encode("cp1252")) == text


def test_a_mark_before_windows_1252_is_dropped_and_put_back():
    data = codecs.BOM_UTF8 + f"* café\n{SCRIPT}".encode("cp1252")
    saved = codepage.read_saved(data)
    assert (saved.text, saved.encode(saved.text)) == (f"* café\n{SCRIPT}", data)


@pytest.mark.parametrize("encoding", MARKED[1:])
@pytest.mark.parametrize("cut", [1, 2, 3])
def test_marked_text_that_ends_within_a_character_is_refused(encoding, cut):
    data = f"\ufeff{SCRIPT}* 🙂".encode(encoding)[:-cut]
    assert codepage.is_text(data)
    with pytest.raises(FormatError, match="cut short"):
        codepage.decode_saved(data)


def test_utf8_that_ends_within_a_character_is_read_as_the_game_would():
    data = f"{SCRIPT}* é".encode()[:-1]
    assert codepage.is_text(data)
    assert codepage.decode_saved(data) == f"{SCRIPT}* Ã"


@pytest.mark.parametrize("data", [PRAY_FILE, COB1_FILE, COB2_FILE, bytes(64)])
def test_binary_files_are_not_text(data):
    assert not codepage.is_text(data)
    assert not codepage.is_text(data[:-1])


@pytest.mark.parametrize("head", [b"PRAY\0\1", b"cob2agnt\x10\1\2\0", b"\1\0\xff\0"])
def test_bytes_that_happen_to_be_valid_utf_16_are_not_text(head):
    assert not codepage.is_text(head)
