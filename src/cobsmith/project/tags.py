"""The tags of a PRAY block in the manifest.

Keys such as `scripts` give some tags, and counts, categories and the gallery follow from those.
The manifest states only where the block differs from that: more tags or other values in `tags`,
missing tags in `omit_tags`, earlier values of a name in `repeated_tags`, and any unusual order.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count, takewhile
from typing import TypeVar

from cobsmith import codepage
from cobsmith.addon.script import SCRIPT_TAG, with_last_line
from cobsmith.addon.tags import BlockTags, Value
from cobsmith.diagnostics import Location
from cobsmith.formats.tags import TagLists, engine_order
from cobsmith.profiles.games import Game
from cobsmith.project.manifest import Key, Table
from cobsmith.project.reader import ProjectReader
from cobsmith.project.toml_text import Section, TomlValue
from cobsmith.project.writer import Keys, ProjectWriter, stated
from cobsmith.sourcetext import SourceMap

_V = TypeVar("_V", int, str)
Derive = Callable[[Mapping[str, Value]], dict[str, Value]]


@dataclass
class GivenTags:
    """The tags that the manifest gives to one block, and where each was typed."""

    ends_last_line: bool
    values: dict[str, Value] = field(default_factory=dict)
    origins: dict[str, Location] = field(default_factory=dict)
    source_maps: dict[str, SourceMap] = field(default_factory=dict)

    def add(self, name: str, value: Value | SourceMap, at: Location | None = None) -> None:
        if isinstance(value, SourceMap):
            is_ended = self.ends_last_line and SCRIPT_TAG.fullmatch(name)
            typed = self.source_maps[name] = with_last_line(value) if is_ended else value
            value, at = typed.text, at or typed.locate(0)
        self.values[name] = value
        if at and at.file:
            self.origins[name] = at


def numbered(tags: Mapping[str, Value], prefix: str) -> Iterator[str]:
    """The strings `prefix 1`, `prefix 2` and so on, up to the first gap."""
    values = (tags.get(f"{prefix} {number}") for number in count(1))
    return map(str, takewhile(lambda value: isinstance(value, str), values))


def agent_defaults(tags: Mapping[str, Value]) -> dict[str, Value]:
    dependencies = list(numbered(tags, "Dependency"))
    derived: dict[str, Value] = {
        "Agent Type": 0,
        "Script Count": len(list(numbered(tags, "Script"))),
        "Dependency Count": len(dependencies),
    }
    for number, name in enumerate(dependencies, 1):
        if (category := Game.DS.profile.category_for(name)) is not None:
            derived[f"Dependency Category {number}"] = category
    if isinstance(sprite := tags.get("Agent Animation File"), str):
        derived["Agent Animation Gallery"] = sprite.rpartition(".")[0] or sprite
        derived["Agent Animation String"] = "0"
    return derived


def no_defaults(tags: Mapping[str, Value]) -> dict[str, Value]:
    return {}


def read_tags(reader: ProjectReader, table: Table, given: GivenTags, derive: Derive) -> TagLists:
    """All the tags of a block. What its `tags` table holds is added to `given`."""
    written, repeated = table.table("tags"), table.table("repeated_tags")
    for name in given.values.keys() & set(written):
        written.error(name, f'"{name}" is also set by a key of this agent', "keep one of the two")
    for name in written:
        given.add(name, _value(reader, written, name), written.locate(name))
    for name in filter(table.knows, written):
        written.warn(name, f"down here, {name} is stored as a tag", "move it above the tags")
    omitted = set(_names(table, "omit_tags"))
    derived = {name: value for name, value in derive(given.values).items() if name not in omitted}
    entries: list[tuple[str, Value]] = []
    for name in repeated:
        earlier = repeated.array(name)
        values = (_value(reader, earlier, index) for index in earlier)
        entries += ((name, each if isinstance(each, int) else each.text) for each in values)
    entries += (derived | given.values).items()
    integers = [(name, value) for name, value in entries if isinstance(value, int)]
    strings = [(name, value) for name, value in entries if isinstance(value, str)]
    return TagLists(
        _in_order(integers, _names(table, "integer_order")),
        _in_order(strings, _names(table, "string_order")),
        table.hexadecimal("trailing"),
    )


def _value(reader: ProjectReader, table: Table, key: Key) -> int | SourceMap:
    with table.blame(key):
        codepage.encode(str(key), f'the tag name "{key}"')
    if type(table.raw(key)) is int:
        return table.integer(key, 0, -(2**31), 2**31 - 1)
    return reader.read(table.table(key, "text"))


def _names(table: Table, key: str) -> list[str]:
    names = table.array(key)
    return [names.get(index, str, "") for index in names]


def _in_order(tags: list[tuple[str, _V]], order: Sequence[str]) -> list[tuple[str, _V]]:
    waiting: defaultdict[str, deque[tuple[str, _V]]] = defaultdict(deque)
    for tag in sorted(tags, key=engine_order):
        waiting[tag[0]].append(tag)
    listed = [waiting[name].popleft() for name in order if waiting[name]]
    return listed + [tag for rest in waiting.values() for tag in rest]


def write_tags(
    writer: ProjectWriter, header: str, tags: BlockTags, given: set[str], derive: Derive
) -> tuple[Keys, list[Section]]:
    """The keys and inner tables for the tags that are neither in `given` nor derived."""
    derived, lists = derive(tags), tags.lists

    def shown(value: Value) -> TomlValue:
        return value if isinstance(value, int) else writer.text(value)

    written = {n: shown(v) for n, v in tags.items() if n not in given and v != derived.get(n)}
    values: defaultdict[str, list[Value]] = defaultdict(list)
    for name, value in tags.entries():
        values[name].append(value)
    repeated = {name: [*map(shown, every[:-1])] for name, every in values.items() if every[1:]}
    keys = stated(
        {
            "omit_tags": ([name for name in derived if name not in tags], []),
            "integer_order": _orders(lists.integers),
            "string_order": _orders(lists.strings),
            "trailing": (lists.trailing.hex(" "), ""),
        }
    )
    sections = [
        Section(f"[{header}.tags]", written),
        Section(f"[{header}.repeated_tags]", repeated),
    ]
    return keys, [section for section in sections if section.keys]


def _orders(tags: Sequence[tuple[str, Value]]) -> tuple[list[str], list[str]]:
    """The names as they stand, and as the engine would sort them."""
    return [name for name, _ in tags], [name for name, _ in sorted(tags, key=engine_order)]
