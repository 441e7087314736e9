"""A ported COB as a project folder, laid out for somebody who will carry on with it."""

from pathlib import Path

from cobsmith.addon.agent import Agent
from cobsmith.edits.remover import derive_remover
from cobsmith.examples.template import file_stem
from cobsmith.porting.original import Port
from cobsmith.progress import Progress
from cobsmith.project.assets import write_assets
from cobsmith.project.layout import FORMAT_VERSION, MANIFEST
from cobsmith.project.tags import TEXT_KEYS, agent_defaults
from cobsmith.project.toml_text import Section, write_toml
from cobsmith.project.unpacking import HEADING
from cobsmith.project.writer import Keys, ProjectWriter


def write_ported_cobs(port: Port, folder: Path, progress: Progress, *, list_files: bool) -> None:
    """Unlike an unpacked project, this derives what it can, so that later edits count.

    A project packs all the files in its folders. `list_files` keeps out those of an earlier port.
    """
    addon = port.addon
    writer = ProjectWriter(
        folder, raw=False, encoding="utf-8", limits=addon.limits, progress=progress
    )
    files = write_assets(writer, addon.assets)
    top: Keys = {"version": FORMAT_VERSION, "output": addon.file_name}
    sections = [Section("", {**top, "files": files} if list_files else top)]
    for agent in port.agents:
        sections += _agent_sections(writer, agent)
    (folder / MANIFEST).write_bytes((HEADING + write_toml(sections)).encode())


def _agent_sections(writer: ProjectWriter, agent: Agent) -> list[Section]:
    stem, [script], [remover] = file_stem(agent.name), agent.scripts, agent.removers
    keys: Keys = {"name": writer.text(agent.name), "game": agent.game.value}
    keys |= {key: writer.text(str(agent.tags[tag])) for key, tag in TEXT_KEYS.items()}
    keys["scripts"] = [writer.script(stem, script.text)]
    # Deriving has doubts about a class that is only made, or only scripted. The port knows better.
    is_derivable = derive_remover(agent) == (remover.text, [])
    keys["remover"] = "derive" if is_derivable else writer.script(f"{stem}_remove", remover.text)
    keys["dependencies"] = "derive"
    implied = agent_defaults(agent.tags)
    tags: Keys = {
        name: value if isinstance(value, int) else writer.text(value)
        for name, value in agent.plain_tags.items()
        if name not in TEXT_KEYS.values() and value != implied.get(name)
    }
    return [Section("[[agent]]", keys), *([Section("[agent.tags]", tags)] if tags else [])]
