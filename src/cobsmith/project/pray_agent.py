"""The keys of a PRAY `[[agent]]` that stand for its usual tags."""

from cobsmith.addon.containers.pray_agent import REMOVE_SCRIPT, PrayAgent
from cobsmith.profiles.games import Game, Variant
from cobsmith.project.dependencies import read_dependencies, write_dependencies
from cobsmith.project.manifest import Table
from cobsmith.project.reader import ProjectReader, asks_to_derive, warn_of_folder
from cobsmith.project.tags import GivenTags, numbered
from cobsmith.project.writer import Keys, ProjectWriter

_TEXT_KEYS = {"description": "Agent Description", "preview": "Agent Animation File"}


def read_agent_keys(reader: ProjectReader, table: Table, given: GivenTags) -> None:
    for key, tag in _TEXT_KEYS.items():
        if key in table:
            given.add(tag, reader.text(table, key), table.locate(key))
    warn_of_folder(table, "preview", str(given.values.get(_TEXT_KEYS["preview"], "")))
    for number, script in enumerate(table.tables("scripts", "file"), 1):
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
    for key, tag in _TEXT_KEYS.items():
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
