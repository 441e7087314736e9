"""PRAY blocks taken apart to their content, so that what is passed on is built afresh.

This drops whatever one reader might skip and another might not: bytes after the last block, after
a name or after a compressed stream, and flags that mean nothing.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import TypeVar

from cobsmith.formats.compression import Compression
from cobsmith.formats.pray import Block, PrayFile, write_pray
from cobsmith.formats.tags import TagLists, engine_order, read_tags, write_tags
from cobsmith.limits import Limits

_V = TypeVar("_V", int, str)


@dataclass(frozen=True)
class OpenBlock:
    id: str
    name: str
    content: bytes
    compressed: bool = True

    @classmethod
    def of(cls, block: Block) -> "OpenBlock":
        return cls(block.id, block.name, block.read(), block.compressed)

    def integers(self, limits: Limits) -> dict[str, int]:
        return dict(read_tags(self.content, limits).integers)

    def strings(self, limits: Limits) -> dict[str, str]:
        return dict(read_tags(self.content, limits).strings)

    def with_tags(self, changes: Mapping[str, int | str], limits: Limits) -> "OpenBlock":
        """A repeated name keeps only the value that the game would have taken.

        A name with a NUL is dropped: read as a C string, it could pass for a checked name.
        """

        def merged(stored: list[tuple[str, _V]], kind: type[_V]) -> list[tuple[str, _V]]:
            kept = {name: v for name, v in stored if name not in changes and "\0" not in name}
            new = {name: v for name, v in changes.items() if isinstance(v, kind)}
            return sorted((kept | new).items(), key=engine_order)

        tags = read_tags(self.content, limits)
        lists = TagLists(merged(tags.integers, int), merged(tags.strings, str))
        return replace(self, content=write_tags(lists))


def pack(blocks: Iterable[OpenBlock]) -> bytes:
    levels = {True: Compression.DEFAULT, False: Compression.NONE}
    return write_pray(
        PrayFile([Block.create(b.id, b.name, b.content, levels[b.compressed]) for b in blocks])
    )
