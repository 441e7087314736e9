"""The tags of a PRAY block in the manifest.

Keys such as `scripts` give some tags, and counts, categories and the gallery follow from those.
The manifest states only where the block differs from that: more tags or other values in `tags`,
missing ones in `omit_tags`, earlier values of a name in `repeated_tags`, and any unusual order.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import count, takewhile
from typing import TypeVar

from cobsmith import codepage
from cobsmith.addon.tags import BlockTags, Value
from cobsmith.formats.tags import TagLists, engine_order
from cobsmith.profiles.games import Game
from cobsmith.project.manifest import Key, Table
from cobsmith.project.reader import ProjectReader
from cobsmith.project.toml_text import Section, TomlValue
from cobsmith.project.writer import Keys, ProjectWriter, stated

_V = TypeVar("_V", int, str)
Derive = Callable[[Mapping[str, Value]], dict[str, Value]]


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


def read_tags(
    reader: ProjectReader, table: Table, given: Mapping[str, Value], derive: Derive
) -> TagLists:
    """All the tags of a block, of which its other keys have `given` some."""
    written, repeated = table.table("tags"), table.table("repeated_tags")
    tags = {**given, **{name: _value(reader, written, name) for name in written}}
    for name in given.keys() & set(written):
        written.error(name, f'"{name}" is also set by a key of this agent', "keep one of the two")
    for name in filter(table.knows, written):
        written.warn(name, f"down here, {name} is stored as a tag", "move it above the tags")
    omitted = set(_names(table, "omit_tags"))
    tags = {name: value for name, value in derive(tags).items() if name not in omitted} | tags
    entries = [
        (name, _value(reader, earlier, index))
        for name in repeated
        for earlier in [repeated.array(name)]
        for index in earlier
    ]
    entries += tags.items()
    integers = [(name, value) for name, value in entries if isinstance(value, int)]
    strings = [(name, value) for name, value in entries if isinstance(value, str)]
    return TagLists(
        _in_order(integers, _names(table, "integer_order")),
        _in_order(strings, _names(table, "string_order")),
        table.hexadecimal("trailing"),
    )


def _value(reader: ProjectReader, table: Table, key: Key) -> Value:
    with table.blame(key):
        codepage.encode(str(key), f'the tag name "{key}"')
    if type(table.raw(key)) is int:
        return table.integer(key, 0, -(2**31), 2**31 - 1)
    return reader.text(table, key)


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
    """The keys and inner tables that say the rest, where other keys have `given` some tags."""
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
            "integer_order": (
                _order(lists.integers),
                _order(sorted(lists.integers, key=engine_order)),
            ),
            "string_order": (
                _order(lists.strings),
                _order(sorted(lists.strings, key=engine_order)),
            ),
            "trailing": (lists.trailing.hex(" "), ""),
        }
    )
    sections = [
        Section(f"[{header}.tags]", written),
        Section(f"[{header}.repeated_tags]", repeated),
    ]
    return keys, [section for section in sections if section.keys]


def _order(tags: Sequence[tuple[str, Value]]) -> list[str]:
    return [name for name, _ in tags]
