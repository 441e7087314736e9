"""Finding what is still whole in a damaged container.

Sizes cannot be believed here, so after each fault the search starts again from the next bytes
that look like a header. A plain block has no checksum: it counts as intact if it is exactly as
long as it says.
"""

import re
from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

from cobsmith import codepage
from cobsmith.diagnostics import Location, count
from cobsmith.errors import CobsmithError, FormatError, LimitError
from cobsmith.formats import cob1, cob2, pray
from cobsmith.formats.binary import Reader
from cobsmith.formats.tags import read_tags
from cobsmith.limits import DEFAULT_LIMITS, Limits
from cobsmith.spans import ByteSource, Span, chunks

_CHUNK_TYPE = re.compile(b"agnt|file|auth")
_NAMED_CHUNK = re.compile(rb"(?:agnt.{30}|file.{4}[\0\1]\0.{8})([^\0-\x1f]{1,200})\0", re.DOTALL)


class TextModeDamage(Enum):
    SHRUNK = "a text-mode transfer has turned every CR LF into LF"
    GROWN = "a text-mode transfer has turned every LF into CR LF"


def text_mode_damage(data: ByteSource) -> TextModeDamage | None:
    """The mark that a text-mode transfer leaves on a file, if the file bears it.

    Scripts nearly always have CR LF somewhere, and binary data has a bare LF. A sound file can
    lack either by chance, so ask this only of a file that is known to be damaged.
    """
    line_feeds = pairs = 0
    previous = b""
    for piece in chunks(data):
        line_feeds += piece.count(b"\n")
        pairs += (previous + piece).count(b"\r\n")
        previous = piece[-1:]
        if 0 < pairs < line_feeds:
            return None
    if not line_feeds:
        return None
    return TextModeDamage.GROWN if pairs else TextModeDamage.SHRUNK


class Loss(NamedTuple):
    at: Location
    cause: str
    remedy: str | None = None


def salvage_pray(
    data: ByteSource, limits: Limits = DEFAULT_LIMITS
) -> tuple[pray.PrayFile, list[Loss]]:
    grown = text_mode_damage(data) is TextModeDamage.GROWN
    saved, losses, inflated = pray.PrayFile(), [], 0
    position = len(pray.MAGIC)
    for extent in _extents(data, limits):
        if extent.start > position:
            losses.append(_gap(position, extent.start))
        position = extent.end
        # A block that proves damaged costs as much to inflate as a whole block.
        inflated += extent.size if extent.size <= limits.block_bytes else 0
        limits.check("inflated_bytes", inflated, "the size of the blocks so far")
        try:
            block = _intact_block(data, extent, grown, limits)
        except CobsmithError as error:
            losses.append(_loss(Location(block=extent.name, offset=extent.start), error))
            continue
        saved.blocks.append(block)
        position = extent.start + pray.HEADER.size + len(block.stored)
    if position < len(data):
        losses.append(_gap(position, len(data)))
    return saved, losses


def pray_text_mode_damage(
    data: ByteSource, limits: Limits = DEFAULT_LIMITS
) -> TextModeDamage | None:
    """The text-mode transfer that damaged the file, if its line ends and block sizes agree."""
    damage = text_mode_damage(data)
    if damage is None:
        return None
    sign = 1 if damage is TextModeDamage.GROWN else -1
    for extent in _extents(data, limits):
        body = Span(data, extent.start, extent.end - extent.start)
        line_feeds = sum(piece.count(b"\n") for piece in chunks(body))
        # A last block that is a little short may just as well have been cut.
        ambiguous = sign < 0 and extent.end == len(data)
        if 0 < sign * extent.surplus <= line_feeds and not ambiguous:
            return damage
    return None


class _Extent(NamedTuple):
    """The bytes from a block's header to the next header."""

    name: str
    start: int
    end: int
    surplus: int
    """How many more bytes it has than its header states."""
    size: int
    """The size of the content, as the header states it."""


def _extents(data: ByteSource, limits: Limits) -> Iterator[_Extent]:
    starts = []
    for start in pray.find_headers(data):
        starts.append(start)
        limits.check("blocks", len(starts), "the number of blocks so far")
    boundaries, position = {*starts, len(data)}, 0
    for start, following in zip(starts, [*starts[1:], len(data)], strict=False):
        if start < position:
            continue  # A header inside an intact block belongs to a PRAY file packed in it.
        _, name, stored_size, size, _ = pray.HEADER.unpack(data[start : start + pray.HEADER.size])
        stated_end = start + pray.HEADER.size + stored_size
        position = stated_end if stated_end in boundaries else following
        name = codepage.decode(name.partition(b"\0")[0])
        yield _Extent(name, start, position, position - stated_end, size)


def _intact_block(data: ByteSource, extent: _Extent, grown: bool, limits: Limits) -> pray.Block:
    if extent.surplus < 0:
        raise FormatError(f"it lacks {count(-extent.surplus, 'byte')}")
    reader = Reader(data)
    reader.position = extent.start
    block = pray.read_block(reader, limits)
    content = block.read()
    # A surplus as long as a header is a next block whose header was destroyed.
    stretched = extent.surplus < pray.HEADER.size and extent.end < len(data)
    if extent.surplus and not block.compressed and (stretched or (grown and b"\n" in content)):
        raise FormatError(f"it has {count(extent.surplus, 'byte')} too many")
    if block.id in pray.TAG_IDS - pray.OTHERS_TAG_IDS:
        limits.check("tag_bytes", len(content), "the size of its tags")
        read_tags(content, limits)
    return block


def salvage_cob2(data: bytes, limits: Limits = DEFAULT_LIMITS) -> tuple[cob2.Cob2File, list[Loss]]:
    grown = text_mode_damage(data) is TextModeDamage.GROWN
    saved, losses = cob2.Cob2File(), list[Loss]()
    reader, in_damage, searched = Reader(data), False, 0
    reader.position = len(cob2.MAGIC)
    for attempt in range(limits.blocks + 1):
        if not reader.remaining:
            break
        limits.check("blocks", attempt + 1, "the number of chunks so far")
        start = reader.position
        try:
            saved.chunks.append(_intact_chunk(data, reader, grown, limits))
            in_damage = False
        except CobsmithError as error:
            # False chunks can overlap, so that the same bytes are read over and over.
            searched += reader.position - start
            limits.check("inflated_bytes", searched, "the size of the damaged chunks so far")
            name = _chunk_name(data, start)
            if name or not in_damage:
                losses.append(_loss(Location(block=name, offset=start), error))
            following = _CHUNK_TYPE.search(data, start + 1)
            reader.position, in_damage = following.start() if following else len(data), True
    return saved, losses


def _intact_chunk(data: bytes, reader: Reader, grown: bool, limits: Limits) -> cob2.Chunk:
    start = reader.position
    if not data[start : start + 4].isalnum():
        raise FormatError("no chunk starts here")
    chunk = cob2.read_chunk(reader, limits)
    end = reader.position
    if reader.remaining and not _CHUNK_TYPE.match(data, end):
        near = _CHUNK_TYPE.search(data, max(start + 4, end - 4096), end + cob2.HEADER_SIZE + 3)
        if near or (grown and data.find(b"\n", start, end) >= 0):
            raise FormatError("it is not as long as it says")
    return chunk


def _chunk_name(data: bytes, start: int) -> str | None:
    found = _NAMED_CHUNK.match(data, start)
    return codepage.decode(found[1]) if found else None


def salvage_cob1(data: bytes) -> tuple[cob1.Cob1File, list[Loss]]:
    """Nothing marks the start of a record, so only the records before the damage can be found."""
    reader, saved = Reader(data), cob1.Cob1File()
    total = reader.u16("the number of records") if data[1:2] == b"\0" else 0
    for number in range(1, total + 1):
        at = Location(part=f"record {number} and any after it", offset=reader.offset)
        try:
            saved.records.append(cob1.read_record(reader))
        except FormatError as error:
            return saved, [_loss(at, error)]
    return saved, []


def _gap(start: int, end: int) -> Loss:
    return Loss(Location(offset=start), f"{count(end - start, 'byte')} with no readable header")


def _loss(at: Location, error: CobsmithError) -> Loss:
    """Only what is over a limit can still be saved."""
    first = error.diagnostics[0]
    return Loss(at, first.message, first.remedy if isinstance(error, LimitError) else None)
