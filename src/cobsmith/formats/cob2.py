"""Creatures 2 COB files: `cob2`, then chunks to the end, in any order.

Each chunk is parsed inside its declared size, and whatever is left of it is kept.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from cobsmith import codepage
from cobsmith.diagnostics import Location
from cobsmith.errors import FormatError
from cobsmith.formats.binary import Layout, Reader, Writer
from cobsmith.formats.fields import RawDate, Thumbnail
from cobsmith.limits import DEFAULT_LIMITS, LimitName, Limits
from cobsmith.spans import ByteSource, Span, chunks

MAGIC = b"cob2"
HEADER_SIZE = 8
UNLIMITED = 0xFFFF
_RESERVED_SIZE = 12
_DATE: Layout = {"day": "u8", "month": "u8", "year": "u16"}
_USE: Layout = {"quantity": "u16", "last_used": "u32", "reuse_interval": "u32"}
_AUTHOR: Layout = {"version": "u8", "revision": "u8"}
_AUTHOR |= dict.fromkeys(["name", "email", "url", "comments"], "terminated_text")


class ChunkDependency(NamedTuple):
    category: int
    """0 for a sprite, 1 for a sound."""
    name: str


@dataclass
class AgentChunk:
    name: str = ""
    description: str = ""
    quantity: int = UNLIMITED
    last_used: int = 0
    """In Unix seconds."""
    reuse_interval: int = 0
    """In seconds."""
    expiry: RawDate = field(default_factory=RawDate)
    install_script: str = ""
    remove_script: str = ""
    event_scripts: list[str] = field(default_factory=list)
    dependencies: list[ChunkDependency] = field(default_factory=list)
    thumbnail: Thumbnail = field(default_factory=Thumbnail)
    """RGB565."""
    reserved: bytes = bytes(_RESERVED_SIZE)
    trailing: bytes = b""


@dataclass
class FileChunk:
    name: str
    category: int
    data: ByteSource
    reserved: int = 0
    trailing: bytes = b""


@dataclass
class AuthorChunk:
    name: str = ""
    email: str = ""
    url: str = ""
    comments: str = ""
    created: RawDate = field(default_factory=RawDate)
    version: int = 1
    revision: int = 0
    trailing: bytes = b""


@dataclass
class UnknownChunk:
    type: str
    data: ByteSource


Chunk = AgentChunk | FileChunk | AuthorChunk | UnknownChunk


@dataclass
class Cob2File:
    chunks: list[Chunk] = field(default_factory=list)
    trailing: bytes = b""
    """Padding, or too few bytes for another chunk header."""


def read_cob2(data: ByteSource, limits: Limits = DEFAULT_LIMITS) -> Cob2File:
    reader = Reader(data)
    if reader.take(len(MAGIC), "the signature") != MAGIC:
        raise reader.error("the file does not start with cob2", None, back=len(MAGIC))
    cob, entries, in_memory = Cob2File(), 0, 0
    while reader.remaining >= HEADER_SIZE and not _is_padding(data, reader.position):
        start = reader.offset
        at = Location(offset=start)
        limits.check("blocks", len(cob.chunks) + 1, "the number of chunks so far", at)
        with reader.within(f"chunk {len(cob.chunks) + 1}"):
            chunk = read_chunk(reader, limits)
        cob.chunks.append(chunk)
        if isinstance(chunk, AgentChunk | AuthorChunk):
            in_memory += reader.offset - start - HEADER_SIZE
            limits.check("tag_bytes", in_memory, "the size of the agents so far", at)
        if isinstance(chunk, AgentChunk):
            entries += len(chunk.event_scripts) + len(chunk.dependencies)
            limits.check("tags", entries, "the number of scripts and dependencies so far", at)
    cob.trailing = reader.rest()
    return cob


def _is_padding(data: ByteSource, position: int) -> bool:
    first, rest = data[position : position + 1], Span(data, position, len(data) - position)
    if rest[:HEADER_SIZE].strip(first):
        return False
    return not any(piece.strip(first) for piece in chunks(rest))


def read_chunk(reader: Reader, limits: Limits = DEFAULT_LIMITS) -> Chunk:
    at = Location(offset=reader.offset)
    chunk_type = codepage.decode(reader.take(4, "a chunk's type"))
    size = reader.u32("a chunk's size")
    start = reader.offset
    data = reader.span(size, f"the {chunk_type} chunk")
    limit: LimitName = "tag_bytes" if chunk_type in ("agnt", "auth") else "block_bytes"
    limits.check(limit, size, f"the size of the {chunk_type} chunk", at)
    body = Reader(data, base=start)
    with body.within(f"{chunk_type} chunk"):
        if chunk_type == "agnt":
            return _read_agent(body)
        if chunk_type == "file":
            return _read_file(body)
        if chunk_type == "auth":
            try:
                return _read_author(body)
            except FormatError:
                pass  # The Injector never reads it, so a bad chunk does no harm.
    return UnknownChunk(chunk_type, data)


def _read_agent(reader: Reader) -> AgentChunk:
    agent = AgentChunk(
        **reader.fields(_USE, "the agent's"),
        expiry=RawDate(**reader.fields(_DATE, "the expiry")),
        reserved=reader.take(_RESERVED_SIZE, "the reserved field"),
        name=reader.terminated_text("the name"),
    )
    reader.block = agent.name
    agent.description = reader.terminated_text("the description")
    agent.install_script = reader.terminated_text("the install script")
    agent.remove_script = reader.terminated_text("the remove script")
    for number in range(1, reader.u16("the number of event scripts") + 1):
        agent.event_scripts.append(reader.terminated_text(f"event script {number}"))
    for number in range(1, reader.u16("the number of dependencies") + 1):
        what = f"dependency {number}"
        agent.dependencies.append(ChunkDependency(reader.u16(what), reader.terminated_text(what)))
    width, height = reader.u16("the thumbnail's width"), reader.u16("the thumbnail's height")
    pixels = reader.take(width * height * 2, f"the thumbnail of {width} by {height}")
    agent.thumbnail = Thumbnail(width, height, pixels)
    agent.trailing = reader.rest()
    return agent


def _read_file(reader: Reader) -> FileChunk:
    category = reader.u16("the file's type")
    reserved = reader.u32("the reserved field")
    size = reader.u32("the file's size")
    name = reader.block = reader.terminated_text("the file's name")
    return FileChunk(name, category, reader.span(size, "the file"), reserved, reader.rest())


def _read_author(reader: Reader) -> AuthorChunk:
    created = RawDate(**reader.fields(_DATE, "the creation"))
    details = reader.fields(_AUTHOR, "the author's")
    return AuthorChunk(created=created, **details, trailing=reader.rest())


def write_cob2(cob: Cob2File) -> bytes:
    return b"".join(stream_cob2(cob))


def stream_cob2(cob: Cob2File) -> Iterator[bytes]:
    """The file's bytes, in pieces."""
    yield MAGIC
    for chunk in cob.chunks:
        for part in _parts_of(chunk):
            yield from chunks(part)
    yield cob.trailing


def write_chunk(chunk: Chunk) -> bytes:
    return b"".join(part[:] for part in _parts_of(chunk))


def _parts_of(chunk: Chunk) -> list[ByteSource]:
    """A packed file's content is a part of its own, and is not read."""
    writer, content = Writer(), list[ByteSource]()
    match chunk:
        case AgentChunk():
            chunk_type = b"agnt"
            _write_agent(writer, chunk)
        case FileChunk():
            chunk_type, content = b"file", [chunk.data, chunk.trailing]
            _write_file_header(writer, chunk)
        case AuthorChunk():
            chunk_type = b"auth"
            _write_author(writer, chunk)
        case UnknownChunk():
            chunk_type = codepage.encode(chunk.type, f'the chunk type "{chunk.type}"')
            if len(chunk_type) != 4:
                raise FormatError(f'the chunk type "{chunk.type}" must be four characters')
            content = [chunk.data]
    body = [writer.getvalue(), *content]
    return [chunk_type + sum(map(len, body)).to_bytes(4, "little"), *body]


def _write_agent(writer: Writer, agent: AgentChunk) -> None:
    writer.fields(agent, _USE, "the agent's")
    writer.fields(agent.expiry, _DATE, "the expiry")
    if len(agent.reserved) != _RESERVED_SIZE:
        raise FormatError(f"the reserved field must be {_RESERVED_SIZE} bytes")
    writer.raw(agent.reserved)
    writer.terminated_text(agent.name, f'the name "{agent.name}"')
    writer.terminated_text(agent.description, "the description")
    writer.terminated_text(agent.install_script, "the install script")
    writer.terminated_text(agent.remove_script, "the remove script")
    writer.u16(len(agent.event_scripts), "the number of event scripts")
    for number, script in enumerate(agent.event_scripts, 1):
        writer.terminated_text(script, f"event script {number}")
    writer.u16(len(agent.dependencies), "the number of dependencies")
    for dependency in agent.dependencies:
        writer.u16(dependency.category, f'the type of the dependency "{dependency.name}"')
        writer.terminated_text(dependency.name, f'the dependency "{dependency.name}"')
    width, height, pixels = agent.thumbnail
    if len(pixels) != width * height * 2:
        raise FormatError(f"a thumbnail of {width} by {height} cannot have {len(pixels):,} bytes")
    writer.u16(width, "the thumbnail's width")
    writer.u16(height, "the thumbnail's height")
    writer.raw(pixels + agent.trailing)


def _write_file_header(writer: Writer, file: FileChunk) -> None:
    writer.u16(file.category, f'the type of "{file.name}"')
    writer.u32(file.reserved, f'the reserved field of "{file.name}"')
    writer.u32(len(file.data), f'the size of "{file.name}"')
    writer.terminated_text(file.name, f'the file name "{file.name}"')


def _write_author(writer: Writer, author: AuthorChunk) -> None:
    writer.fields(author.created, _DATE, "the creation")
    writer.fields(author, _AUTHOR, "the author's")
    writer.raw(author.trailing)
