"""PRAY blocks taken apart to their content, so that what is passed on is built afresh.

This drops whatever one reader might skip and another might not: bytes after the last block, after
a name or after a compressed stream, and flags that mean nothing.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from cobsmith.formats.compression import Compression
from cobsmith.formats.pray import Block, PrayFile, write_pray
from cobsmith.formats.tags import engine_order, read_tags, write_tags
from cobsmith.limits import Limits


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

        def stays(name: str) -> bool:
            return name not in changes and "\0" not in name

        tags = read_tags(self.content, limits)
        integers = {name: value for name, value in tags.integers if stays(name)}
        strings = {name: value for name, value in tags.strings if stays(name)}
        for name, value in changes.items():
            if isinstance(value, int):
                integers[name] = value
            else:
                strings[name] = value
        tags = replace(
            tags,
            integers=sorted(integers.items(), key=engine_order),
            strings=sorted(strings.items(), key=engine_order),
            trailing=b"",
        )
        return replace(self, content=write_tags(tags))


def pack(blocks: Iterable[OpenBlock]) -> bytes:
    levels = {True: Compression.DEFAULT, False: Compression.NONE}
    return write_pray(
        PrayFile([Block.create(b.id, b.name, b.content, levels[b.compressed]) for b in blocks])
    )
