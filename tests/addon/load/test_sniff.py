import bz2
import gzip
import lzma
import tarfile
import zlib

import pytest

from cobsmith.addon.load.open import open_addon
from cobsmith.addon.load.sniff import OPENABLE, FileType, sniff
from cobsmith.errors import FormatError
from tests.support.containers import COB1_FILE, COB2_FILE, PRAY_FILE
from tests.support.zips import zipped

ZIP = zipped({"readme.txt": "Hello"})
SAMPLES = {
    FileType.PRAY: PRAY_FILE,
    FileType.COB1: COB1_FILE,
    FileType.COB2: COB2_FILE,
    FileType.COMPRESSED_COB2: zlib.compress(COB2_FILE),
    FileType.COMPRESSED: gzip.compress(COB1_FILE),
    FileType.UNKNOWN: b"\7\7\7\7",
    FileType.ZIP: ZIP,
    FileType.RAR: b"Rar!\x1a\7\0",
    FileType.SEVEN_ZIP: b"7z\xbc\xaf\x27\x1c",
    FileType.STUFFIT: b"SIT!\0\1",
    FileType.CABINET: b"MSCF\0\0\0\0",
    FileType.BZIP2: bz2.compress(b"Hello"),
    FileType.XZ: lzma.compress(b"Hello"),
    FileType.BINHEX: b"(This file must be converted with BinHex 4.0)\r",
    FileType.TAR: gzip.compress(tarfile.TarInfo("ball.cob").tobuf()),
    FileType.ACE: b"\x12\x34\x31\0\0\0\x90**ACE**",
    FileType.LHA: b"\x1e\x5a-lh5-\0\1",
    FileType.UNIX_PROGRAM: b"\x7fELF\2",
    FileType.GENOME_NOTES: b"\2\0\x10\0",
    FileType.CLASSIC_CREATURE: b"\xff\xff\1\0\x08\0Creature\0",
    FileType.ZIP_BASED: ZIP,
    FileType.PROGRAM: b"MZ\x90\0",
    FileType.PICTURE: b"GIF89a\1\0",
    FileType.SOUND: b"RIFF\4\0\0\0WAVE",
    FileType.PDF: b"%PDF-1.4",
    FileType.GENOME: b"dna3gene\0",
    FileType.HTML: b"\xef\xbb\xbf\n<!DOCTYPE html>",
    FileType.TEXT: b"x^ starts as a zlib stream does\r\n",
    FileType.EMPTY: b"",
    FileType.BLANK: bytes(600),
    FileType.MAC_COB: b"\0\1\0\xff",
}


def name_for(file_type):
    return {FileType.ZIP_BASED: "notes.docx", FileType.GENOME_NOTES: "eve.gno"}.get(
        file_type, "top.cob"
    )


@pytest.mark.parametrize("file_type", FileType)
def test_each_type_is_known_by_its_first_bytes(file_type):
    assert sniff(SAMPLES[file_type][:512], name_for(file_type)) is file_type


@pytest.mark.parametrize("file_type", [each for each in FileType if each not in OPENABLE])
def test_opening_a_foreign_file_says_what_it_is(tmp_path, file_type):
    path = tmp_path / name_for(file_type)
    path.write_bytes(SAMPLES[file_type])
    with pytest.raises(FormatError) as caught:
        open_addon(path)
    (cause,) = caught.value.diagnostics
    assert cause.message == f"this is not an add-on: it is {file_type.description}"


@pytest.mark.parametrize("text", [b"general notes", b"MZ's toys", b"dna3 is a format"])
def test_text_that_starts_like_a_signature_is_text(text):
    assert sniff(text) is FileType.TEXT


def test_markup_in_a_cob_does_not_make_it_a_web_page():
    assert sniff(b"\1\0\xff\0<html>") is FileType.COB1


def test_a_compressed_pray_file_is_refused_since_no_game_reads_it():
    with pytest.raises(FormatError, match="compressed PRAY file"):
        open_addon(gzip.compress(PRAY_FILE))
