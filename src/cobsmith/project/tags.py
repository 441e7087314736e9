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
from cobsmith.addon.compiled import TagOrigins
from cobsmith.addon.containers.pray_agent import REMOVE_SCRIPT, PrayAgent
from cobsmith.addon.tags import BlockTags, Value
from cobsmith.diagnostics import Location
from cobsmith.formats.tags import TagLists, engine_order
from cobsmith.profiles.games import Game, Variant
from cobsmith.project.dependencies import read_dependencies, write_dependencies
from cobsmith.project.manifest import Key, Table
from cobsmith.project.reader import ProjectReader, asks_to_derive, warn_of_folder
from cobsmith.project.scripts import script_entries
from cobsmith.project.toml_text import Section, TomlValue
from cobsmith.project.writer import Keys, ProjectWriter, stated
from cobsmith.sourcetext import SourceMap

_V = TypeVar("_V", int, str)
Derive = Callable[[Mapping[str, Value]], dict[str, Value]]
TEXT_KEYS = {"description": "Agent Description", "preview": "Agent Animation File"}


@dataclass
class GivenTags(TagOrigins):
    """The tags that the manifest gives to one block."""

    values: dict[str, Value] = field(default_factory=dict)

    def add(self, name: str, value: Value | SourceMap, at: Location | None = None) -> None:
        self.values[name] = self.note(name, value, at)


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
    omitted = set(table.strings("omit_tags"))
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
        _in_order(integers, table.strings("integer_order")),
        _in_order(strings, table.strings("string_order")),
        table.hexadecimal("trailing"),
    )


def _value(reader: ProjectReader, table: Table, key: Key) -> int | SourceMap:
    with table.blame(key):
        codepage.encode(str(key), f'the tag name "{key}"')
    if type(table.raw(key)) is int:
        return table.integer(key, 0, -(2**31), 2**31 - 1)
    return reader.read(table.table(key, "text"))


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
            "trailing": (lists.trailing, b""),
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


def read_agent_keys(reader: ProjectReader, table: Table, given: GivenTags) -> None:
    for key, tag in TEXT_KEYS.items():
        if key in table:
            given.add(tag, reader.text(table, key), table.locate(key))
    warn_of_folder(table, "preview", str(given.values.get(TEXT_KEYS["preview"], "")))
    for number, script in enumerate(script_entries(reader, table), 1):
        given.add(f"Script {number}", reader.read(script, Variant.DS))
    if "remover" in table and not asks_to_derive(table, "remover"):
        given.add(REMOVE_SCRIPT, reader.read(table.table("remover", "file"), Variant.DS))
    for number, (entry, name) in enumerate(read_dependencies(reader, table), 1):
        given.add(f"Dependency {number}", name, entry.locate())
        category = f"Dependency Category {number}"
        given.origins[category] = entry.locate("category")
        if "category" in entry:
            given.values[category] = entry.integer("category", 0, -(2**31), 2**31 - 1)
        elif Game.DS.profile.category_for(name) is None and "omit_tags" not in table:
            remedy = f'say where it goes, as in {{ name = "{name}", category = 2 }}'
            entry.warn("name", f'the extension of "{name}" implies no category', remedy)


def write_agent_keys(writer: ProjectWriter, agent: PrayAgent) -> tuple[Keys, set[str]]:
    """The keys, and the names of the tags that they stand for."""
    tags, keys, given = agent.tags, Keys(), set()
    for key, tag in TEXT_KEYS.items():
        if (text := tags.text(tag)) is not None:
            keys[key] = writer.text(text)
            given.add(tag)
    if scripts := list(enumerate(numbered(tags, "Script"), 1)):
        stems = {n: f"{agent.name.strip()} {n if n > 1 else ''}" for n, _ in scripts}
        keys["scripts"] = [writer.script(stems[number], text) for number, text in scripts]
        given.update(f"Script {number}" for number, _ in scripts)
    if (remover := tags.text(REMOVE_SCRIPT)) is not None:
        keys["remover"] = writer.script(f"{agent.name.strip()} remove", remover)
        given.add(REMOVE_SCRIPT)
    dependencies: list[tuple[str, int | None]] = []
    for number, name in enumerate(numbered(tags, "Dependency"), 1):
        given.add(f"Dependency {number}")
        category = tags.get(f"Dependency Category {number}")
        if isinstance(category, int):
            given.add(f"Dependency Category {number}")
        dependencies.append((name, category if isinstance(category, int) else None))
    return keys | write_dependencies(writer, dependencies, Game.DS), given
