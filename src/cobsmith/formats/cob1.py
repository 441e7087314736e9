"""Creatures 1 COB and RCB files: a count, then that many records. There is no signature.

Most descriptions call the count a version, but the Injector loops on it.
"""

from dataclasses import dataclass, field

from cobsmith import codepage
from cobsmith.errors import FormatError
from cobsmith.formats.binary import Layout, Reader, Writer
from cobsmith.formats.fields import RawDate, Thumbnail
from cobsmith.limits import DEFAULT_LIMITS, Limits
from cobsmith.spans import ByteSource

UNLIMITED = 255
"""This quantity, and any above it, never runs out."""

_UTF16_MARK = 0xFFFE
_EXPIRY: Layout = {"month": "i32", "day": "i32", "year": "i32"}


@dataclass
class Cob1Record:
    name: str = ""
    description: str | None = ""
    """None where the file ends after the name, as only its last record can."""
    quantity: int = UNLIMITED
    expiry: RawDate = field(default_factory=RawDate)
    installs_used: int = 0
    sprinkle: int = 0
    """0 runs one install script for each injection, the last first. Otherwise all run at once."""
    event_scripts: list[str] = field(default_factory=list)
    install_scripts: list[str] = field(default_factory=list)
    picture: Thumbnail = field(default_factory=Thumbnail)
    """One palette index a pixel."""
    second_width: int | None = None
    """The picture's width is stored twice. Set only where the two widths differ."""
    wide_lengths: dict[str, int] = field(default_factory=dict)
    """Strings whose length was stored in more bytes (2 or 4) than it needed, by field."""


@dataclass
class Cob1File:
    records: list[Cob1Record] = field(default_factory=list)
    trailing: bytes = b""


def read_cob1(data: ByteSource, limits: Limits = DEFAULT_LIMITS) -> Cob1File:
    limits.check("tag_bytes", len(data), "the size of the COB")
    reader = Reader(data)
    total = reader.u16("the number of records")
    limits.check("blocks", total, "the number of records")
    cob, scripts = Cob1File(), 0
    for number in range(1, total + 1):
        with reader.within(f"record {number}"):
            record = read_record(reader)
        cob.records.append(record)
        scripts += len(record.event_scripts) + len(record.install_scripts)
        limits.check("tags", scripts, "the number of scripts so far")
    cob.trailing = reader.rest()
    return cob


def read_record(reader: Reader) -> Cob1Record:
    record = Cob1Record(quantity=reader.u16("the quantity"))
    record.expiry = RawDate(**reader.fields(_EXPIRY, "the expiry"))
    events = reader.u16("the number of event scripts")
    installs = reader.u16("the number of install scripts")
    record.installs_used = reader.u16("the number of install scripts used")
    record.sprinkle = reader.u16("the sprinkle mode")

    def string(name: str) -> str:
        return _read_string(reader, name, record.wide_lengths)

    record.event_scripts = [string(f"event script {n + 1}") for n in range(events)]
    record.install_scripts = [string(f"install script {n + 1}") for n in range(installs)]
    width, height = reader.u32("the picture's width"), reader.u32("the picture's height")
    second_width = reader.u16("the picture's second width")
    record.second_width = None if second_width == width else second_width
    pixels = reader.take(width * height, f"the picture of {width} by {height}")
    record.picture = Thumbnail(width, height, _flip(pixels, width))
    record.name = string("name")
    record.description = string("description") if reader.remaining else None
    return record


def _read_string(reader: Reader, name: str, wide_lengths: dict[str, int]) -> str:
    """An MFC string, whose length widens from 1 to 2 to 4 bytes behind all-ones escapes."""
    what = f"the length of the {name}"
    length, width = reader.u8(what), 1
    if length == 0xFF:
        length, width = reader.u16(what), 2
        if length == _UTF16_MARK:
            raise reader.error(f"the {name} is in UTF-16, which is not supported", None, back=3)
        if length == 0xFFFF:
            length, width = reader.u32(what), 4
    if width != _narrowest(length):
        wide_lengths[name] = width
    return codepage.decode(reader.take(length, f"the {name}"))


def write_cob1(cob: Cob1File) -> bytes:
    writer = Writer()
    writer.u16(len(cob.records), "the number of records")
    for number, record in enumerate(cob.records, 1):
        _write_record(writer, record, ends_file=number == len(cob.records) and not cob.trailing)
    writer.raw(cob.trailing)
    return writer.getvalue()


def _write_record(writer: Writer, record: Cob1Record, *, ends_file: bool) -> None:
    def string(text: str, name: str) -> None:
        _write_string(writer, text, name, record.wide_lengths.get(name, 1))

    writer.u16(record.quantity, "the quantity")
    writer.fields(record.expiry, _EXPIRY, "the expiry")
    writer.u16(len(record.event_scripts), "the number of event scripts")
    writer.u16(len(record.install_scripts), "the number of install scripts")
    writer.u16(record.installs_used, "the number of install scripts used")
    writer.u16(record.sprinkle, "the sprinkle mode")
    for number, script in enumerate(record.event_scripts, 1):
        string(script, f"event script {number}")
    for number, script in enumerate(record.install_scripts, 1):
        string(script, f"install script {number}")
    width, height, pixels = record.picture
    if len(pixels) != width * height:
        raise FormatError(f"a picture of {width} by {height} cannot have {len(pixels):,} bytes")
    writer.u32(width, "the picture's width")
    writer.u32(height, "the picture's height")
    writer.u16(width if record.second_width is None else record.second_width, "the picture's width")
    writer.raw(_flip(pixels, width))
    string(record.name, "name")
    if record.description is not None or not ends_file:
        string(record.description or "", "description")


def _write_string(writer: Writer, text: str, name: str, least_width: int) -> None:
    data = codepage.encode(text, f"the {name}")
    width = max(least_width, _narrowest(len(data)))
    writer.raw(b"\xff" * (width - 1) + len(data).to_bytes(width, "little") + data)


def _narrowest(length: int) -> int:
    if length < 0xFF:
        return 1
    return 2 if length < _UTF16_MARK else 4


def _flip(pixels: bytes, width: int) -> bytes:
    """The file has the bottom row first."""
    flipped = bytearray()
    for end in range(len(pixels), 0, -max(width, 1)):
        flipped += pixels[end - width : end]
    return bytes(flipped)
