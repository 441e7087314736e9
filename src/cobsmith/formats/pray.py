"""The PRAY container of Creatures 3 and Docking Station: `PRAY`, then blocks to the end.

Reading touches only the headers. A block keeps its data as stored, so an unedited block goes
back unchanged, whichever library compressed it.

Any bytes can be a block's type, name or content. So a file is whole if its sizes lead from header
to header up to its end, and only where they do not is damage looked for by how the bytes look.
"""

import re
import struct
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import islice
from typing import Self

from cobsmith import codepage
from cobsmith.diagnostics import Location
from cobsmith.errors import FormatError
from cobsmith.formats.binary import Reader, Writer
from cobsmith.formats.compression import Compression, compress, inflate_exactly
from cobsmith.limits import DEFAULT_LIMITS, Limits
from cobsmith.remedies import Means, by, either
from cobsmith.spans import ByteSource, chunks

MAGIC = b"PRAY"
HEADER = struct.Struct("<4s128siiI")
COMPRESSED = 0x1

OTHERS_TAG_IDS = frozenset({"LIVE", "MACH", "HAND", "MONK", "IMSG", "OMSG", "ICHT", "CHUM"})
"""Other programs keep tags under these types. Neither game reads them, so anything may be there."""
TAG_IDS = frozenset(
    {"AGNT", "DSAG", "EGGS", "DSGB", "MESG", "CHAT", "REQU"}
    | {"EXPC", "DSEX", "SFAM", "DFAM", "warp"}
    | OTHERS_TAG_IDS
)
RAW_IDS = frozenset({"FILE", "GLST", "CREA", "GENE", "PHOT"})

_BY_CAPITALS = {block_id.upper(): block_id for block_id in TAG_IDS | RAW_IDS}
_NAME_FIELD = 128
_SALVAGE = either("download it again", by(Means.SALVAGE, "rescue the intact blocks"))
_LONGEST_STRAY_TAIL = 1 << 16
_HEADER_SHAPE = rb"(?s)(?=[A-Za-z][A-Za-z0-9 ]{3}.{131}[\0-\x7f].{3}[\0-\x7f][\0\1]\0\0\0)"


@dataclass(frozen=True)
class Block:
    id: str
    name: str
    stored: ByteSource
    """The data as it is in the file."""
    size: int
    """The length of the content, as the header states it."""
    flags: int = 0
    after_name: bytes = b"\0"
    """The name's terminator and any stray bytes behind it. A 128-byte name has neither."""
    offset: int | None = field(default=None, compare=False)
    """Where the header was found."""

    @classmethod
    def create(
        cls, block_id: str, name: str, content: bytes, level: str = Compression.DEFAULT
    ) -> Self:
        """`level` is `none`, `default` or `best`."""
        level = Compression(level)
        if level is Compression.NONE:
            return cls(block_id, name, content, len(content))
        return cls(block_id, name, compress(content, level), len(content), COMPRESSED)

    @property
    def compressed(self) -> bool:
        return bool(self.flags & COMPRESSED)

    @property
    def content_size(self) -> int:
        return self.size if self.compressed else len(self.stored)

    def read(self) -> bytes:
        """The content, inflated anew on each call so that no block stays in memory."""
        if not self.compressed:
            return self.stored[:]
        try:
            return inflate_exactly(self.stored, self.size)
        except FormatError as error:
            at = Location(block=self.name, offset=self.offset)
            error.diagnostics = [d._replace(at=at) for d in error.diagnostics]
            raise

    def with_content(self, content: bytes) -> Self:
        """This block with other content, compressed if it was."""
        stored = compress(content) if self.compressed else content
        return replace(self, stored=stored, size=len(content), offset=None)


@dataclass
class PrayFile:
    blocks: list[Block] = field(default_factory=list)
    trailing: bytes = b""
    """Bytes after the last block, which the engine ignores."""


def as_known_id(typed: str) -> str:
    """A known block type in its own letter case. Any other type stays as it was typed."""
    return _BY_CAPITALS.get(typed.upper(), typed)


def read_pray(data: ByteSource, limits: Limits = DEFAULT_LIMITS) -> PrayFile:
    reader = Reader(data)
    if reader.take(len(MAGIC), "the signature") != MAGIC:
        raise reader.error("the file does not start with PRAY", None, back=len(MAGIC))
    blocks: list[Block] = []
    inflated, whole = 0, cache(lambda: is_whole(data, limits))
    while reader.remaining >= HEADER.size and not _is_stray_tail(data, reader.position, blocks):
        if _is_out_of_step(data, reader.position) and not whole():
            raise _no_header(reader.position)
        block = read_block(reader, limits)
        blocks.append(block)
        inflated += block.content_size
        at = Location(block=block.name, offset=block.offset)
        limits.check("blocks", len(blocks), "the number of blocks so far", at)
        limits.check("inflated_bytes", inflated, "the size of the blocks so far", at)
    return PrayFile(blocks, reader.rest())


def is_whole(data: ByteSource, limits: Limits = DEFAULT_LIMITS) -> bool:
    """Whether the blocks' sizes lead to the file's end, or past the limit on blocks."""
    position = len(MAGIC)
    for _ in range(limits.blocks + 1):
        if len(data) - position < HEADER.size:
            break
        stored_size = _stored_size(data[position : position + HEADER.size])
        position += HEADER.size + stored_size
        if stored_size < 0 or position > len(data):
            return False
    return True


def read_block(reader: Reader, limits: Limits = DEFAULT_LIMITS) -> Block:
    offset = reader.offset
    header = reader.take(HEADER.size, "a block header")
    block_id, name_field, stored_size, size, flags = HEADER.unpack(header)
    name, terminator, stray = name_field.partition(b"\0")
    at = Location(block=codepage.decode(name), offset=offset)
    if not 0 <= stored_size <= reader.remaining or (size < 0 and flags & COMPRESSED):
        if not _is_header(header):
            raise _no_header(offset)
        if min(stored_size, size) < 0:
            raise FormatError(f"the header has the size {min(stored_size, size)}", at, _SALVAGE)
        raise FormatError(
            f"the file is cut short: this block needs {stored_size:,} bytes "
            f"and {reader.remaining:,} are left",
            at,
            _SALVAGE,
        )
    block = Block(
        id=codepage.decode(block_id),
        name=codepage.decode(name),
        stored=reader.span(stored_size, "the block"),
        size=size,
        flags=flags,
        after_name=terminator + stray.rstrip(b"\0"),
        offset=offset,
    )
    if (needed := max(size, block.content_size)) > limits.block_bytes:
        largest = max([needed, *islice(_sizes_ahead(reader), limits.blocks)])
        limits.check("block_bytes", needed, "the block's size", at, enough=largest)
    return block


def _sizes_ahead(reader: Reader) -> Iterator[int]:
    """What each later block needs, as far as the headers can be followed. It uses `reader` up."""
    while reader.remaining >= HEADER.size:
        header = reader.take(HEADER.size, "a block header")
        _, _, stored_size, size, flags = HEADER.unpack(header)
        if not (_is_header(header) and 0 <= stored_size <= reader.remaining):
            return
        yield size if flags & COMPRESSED else max(size, stored_size)
        reader.span(stored_size, "the block")


def _no_header(offset: int) -> FormatError:
    message = "a block header should start here, but none does: the file is damaged"
    return FormatError(message, Location(offset=offset), _SALVAGE)


def write_pray(pray: PrayFile) -> bytes:
    return b"".join(stream_pray(pray))


def stream_pray(pray: PrayFile) -> Iterator[bytes]:
    """The file's bytes, in pieces."""
    yield MAGIC
    for block in pray.blocks:
        yield write_header(block)
        yield from chunks(block.stored)
    yield pray.trailing


def write_header(block: Block) -> bytes:
    block_id = codepage.encode(block.id, f'the block type "{block.id}"')
    if len(block_id) != 4:
        raise FormatError(f'the block type "{block.id}" must be four characters, such as FILE')
    name = codepage.encode(block.name, f'the block name "{block.name}"')
    if b"\0" in name:
        raise FormatError(f'the block name "{block.name}" has a NUL, which would end it early')
    if len(name) + min(len(block.after_name), 1) > _NAME_FIELD:
        raise FormatError(
            f'the block name "{block.name}" is {len(name)} characters long',
            remedy=f"shorten it to {_NAME_FIELD - 1} or fewer",
        )
    writer = Writer()
    writer.raw(block_id + (name + block.after_name)[:_NAME_FIELD].ljust(_NAME_FIELD, b"\0"))
    writer.i32(len(block.stored), f'the stored size of "{block.name}"')
    writer.i32(block.size, f'the size of "{block.name}"')
    writer.u32(block.flags, f'the flags of "{block.name}"')
    return writer.getvalue()


def find_headers(data: ByteSource, start: int = 0) -> Iterator[int]:
    """The offsets from `start` on at which the bytes look like a block header."""
    step = 1 << 20
    for base in range(start, len(data), step):
        window = data[base : base + step + HEADER.size + 3]
        for found in re.finditer(_HEADER_SHAPE, window):
            at = found.start()
            header = window[at : at + HEADER.size]
            if at < step and _is_header(header) and _sizes_agree(header) and not _is_early(header):
                yield base + at


def _stored_size(header: bytes) -> int:
    _, _, stored_size, _, _ = HEADER.unpack(header)
    return int(stored_size)


def _has_known_id(header: bytes) -> bool:
    block_id = codepage.decode(header[:4])
    return block_id in TAG_IDS or block_id in RAW_IDS


def _is_header(header: bytes) -> bool:
    name = header[4 : 4 + _NAME_FIELD].rstrip(b"\0")
    tidy = header[:4].isalnum() and 0 < len(name) < _NAME_FIELD and min(name) >= 0x20
    return tidy or _has_known_id(header)


def _is_early(header: bytes) -> bool:
    """Whether this is a true header read from a little before its start, as an unknown type."""
    if _has_known_id(header):
        return False
    empty = not _stored_size(header)
    return empty or any(_has_known_id(header[shift:]) for shift in range(1, _NAME_FIELD))


def _sizes_agree(header: bytes) -> bool:
    _, _, stored_size, size, flags = HEADER.unpack(header)
    return bool(flags & COMPRESSED or stored_size == size)


def _is_out_of_step(data: ByteSource, position: int) -> bool:
    """Whether a true header overlaps these bytes, whose zeros would pass for an empty block."""
    header = data[position : position + HEADER.size]
    if _has_known_id(header) or _fits_exactly(data, position, header):
        return False
    # A header read too early has the size 0. With another size, a type in its name is just text.
    last = position - 1 if _stored_size(header) else position + HEADER.size - 1
    around = data[max(0, position - HEADER.size + 1) : last + HEADER.size]
    # Text that ends in a block type, before those zeros, looks like the header of an empty block.
    rivals = (around[start : start + HEADER.size] for start in find_headers(around))
    return any(_has_known_id(rival) and _stored_size(rival) for rival in rivals)


def _fits_exactly(data: ByteSource, position: int, header: bytes) -> bool:
    """Whether a block with content starts here, and ends where the file does or another starts."""
    start = position + HEADER.size
    end = start + _stored_size(header)
    return start < end and (end == len(data) or _is_header(data[end : end + HEADER.size]))


def _is_stray_tail(data: ByteSource, position: int, blocks: list[Block]) -> bool:
    """Whether the rest is padding or a server's footer, and not a sign of damage before it."""
    left = len(data) - position
    if not blocks or left > _LONGEST_STRAY_TAIL:
        return False
    header = data[position : position + HEADER.size]
    if not any(header):
        return not any(data[position:])
    last = blocks[-1]
    fits = 0 <= _stored_size(header) <= left - HEADER.size
    if fits or _is_header(header) or last.size != last.content_size:
        return False
    return next(find_headers(data, position - len(last.stored)), None) is None
