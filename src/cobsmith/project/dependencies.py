"""An agent's `dependencies`, and what the manifest asks to have derived."""

from collections.abc import Sequence

from cobsmith.addon.agent import Agent
from cobsmith.profiles.games import Game
from cobsmith.project.manifest import Table
from cobsmith.project.reader import ProjectReader, asks_to_derive, warn_of_folder
from cobsmith.project.toml_text import TomlValue
from cobsmith.project.writer import Keys, ProjectWriter, short


def read_dependencies(reader: ProjectReader, table: Table) -> list[tuple[Table, str]]:
    entries = [] if asks_to_derive(table, "dependencies") else table.tables("dependencies", "name")
    named = [(e, reader.text(e, "name")) for e in entries if e.require("name", '"ball.c16"')]
    for entry, name in named:
        warn_of_folder(entry, "name", name)
    return named


def write_dependencies(
    writer: ProjectWriter, dependencies: Sequence[tuple[str, int | None]], game: Game
) -> Keys:
    entries: list[TomlValue] = []
    for name, category in dependencies:
        entry: Keys = {"name": writer.text(name)}
        if category is not None and category != game.profile.category_for(name):
            entry["category"] = category
        entries.append(short("name", entry))
    return {"dependencies": entries} if entries else {}


def derive_dependencies_if_asked(table: Table, agent: Agent) -> None:
    if not asks_to_derive(table, "dependencies"):
        return
    from cobsmith.edits.dependencies import derive_dependencies

    with table.blame("dependencies"):
        packed = (asset.name for asset in agent.addon.assets if asset.is_file)
        agent.set_dependencies((name, None) for name in derive_dependencies(agent, packed))


def derived_remover(reader: ProjectReader, table: Table, agent: Agent) -> str | None:
    """None unless the manifest asks for a derived remover."""
    if not asks_to_derive(table, "remover"):
        return None
    from cobsmith.edits.remover import derive_remover

    with table.blame("remover"):
        derived = derive_remover(agent)
        reader.warn(derived.warnings)
        return derived.text
    return None
