"""The engine's CreaturesArchive: a fixed sentence, then one zlib stream that starts with a version.

An exported creature has two, each inside a PRAY block that is itself compressed. Nothing states
the inflated size, so the stream is inflated under a cap.
"""

from typing import NamedTuple

from cobsmith.errors import FormatError
from cobsmith.formats.binary import Reader, Writer
from cobsmith.formats.compression import compress, inflate_within
from cobsmith.limits import DEFAULT_LIMITS, LimitName, Limits

SIGNATURE = b"Creatures Evolution Engine - Archived information file. zLib 1.13 compressed.\x1a\x04"
C3_VERSION = 12
DS_VERSION = 39


class Archive(NamedTuple):
    version: int
    body: bytes
    """The values after the version, which have no names and no padding."""


def read_archive(
    data: bytes, limits: Limits = DEFAULT_LIMITS, limit: LimitName = "block_bytes"
) -> Archive:
    """`limit` names the cap on the inflated size."""
    if not data.startswith(SIGNATURE):
        raise FormatError("it does not start as the game's archives do")
    content, _ = inflate_within(data[len(SIGNATURE) :], limits, limit)
    reader = Reader(content)
    return Archive(reader.i32("the archive's version"), reader.rest())


def write_archive(archive: Archive) -> bytes:
    """The same values, though perhaps not the same stream as the game's zlib would write."""
    writer = Writer()
    writer.i32(archive.version, "the archive's version")
    writer.raw(archive.body)
    return SIGNATURE + compress(writer.getvalue())
