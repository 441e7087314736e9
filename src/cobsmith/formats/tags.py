"""The content of a PRAY tag block: named integers, then named strings.

Both lists keep their order and their repeats. The engine takes the last tag of a name.
"""

from dataclasses import dataclass, field

from cobsmith.formats.binary import Reader, Writer
from cobsmith.limits import DEFAULT_LIMITS, Limits

_SMALLEST_TAG = 8


@dataclass
class TagLists:
    integers: list[tuple[str, int]] = field(default_factory=list)
    strings: list[tuple[str, str]] = field(default_factory=list)
    trailing: bytes = b""
    """Bytes after the last tag, which the engine ignores."""


def read_tags(data: bytes, limits: Limits = DEFAULT_LIMITS, *, base: int = 0) -> TagLists:
    """`base` is added to the offsets in errors."""
    reader = Reader(data, base=base)
    tags = TagLists()
    for _ in range(_read_count(reader, "integer", limits)):
        name = reader.sized_text("an integer tag's name")
        tags.integers.append((name, reader.i32(f'the tag "{name[:60]}"')))
    for _ in range(_read_count(reader, "string", limits)):
        name = reader.sized_text("a string tag's name")
        tags.strings.append((name, reader.sized_text(f'the tag "{name[:60]}"')))
    tags.trailing = reader.rest()
    return tags


def _read_count(reader: Reader, kind: str, limits: Limits) -> int:
    what = f"the number of {kind} tags"
    number = reader.count(what, _SMALLEST_TAG)
    limits.check("tags", number, what)
    return number


def write_tags(tags: TagLists) -> bytes:
    writer = Writer()
    writer.i32(len(tags.integers), "the number of integer tags")
    for name, number in tags.integers:
        writer.sized_text(name, f'the tag name "{name}"')
        writer.i32(number, f'the tag "{name}"')
    writer.i32(len(tags.strings), "the number of string tags")
    for name, text in tags.strings:
        writer.sized_text(name, f'the tag name "{name}"')
        writer.sized_text(text, f'the tag "{name}"')
    writer.raw(tags.trailing)
    return writer.getvalue()


def engine_order(tag: tuple[str, object]) -> bytes:
    """The key by which the engine and the official compiler sort each list."""
    return tag[0].encode("cp1252", "replace")
