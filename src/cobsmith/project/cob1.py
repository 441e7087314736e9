"""A Creatures 1 COB as a project, with its RCB and the files that go beside it.

An ordinary RCB is just the agent's `remover`. Any other RCB is spelt out in `[[rcb]]` tables.
"""

from cobsmith.addon.containers.cob1 import Cob1AddOn, Cob1Agent, rcb_path, remover_record
from cobsmith.addon.script import join_mapped
from cobsmith.diagnostics import Location
from cobsmith.formats.cob1 import UNLIMITED, Cob1File, Cob1Record, write_cob1
from cobsmith.profiles.games import Game, Variant
from cobsmith.project import classic
from cobsmith.project.assets import list_files, load_files, write_assets
from cobsmith.project.classic import U16, AgentScripts, note_source_maps, write_script
from cobsmith.project.dependencies import derived_remover
from cobsmith.project.manifest import Table
from cobsmith.project.reader import ProjectReader
from cobsmith.project.toml_text import Section
from cobsmith.project.writer import Keys, ProjectWriter, stated
from cobsmith.sourcetext import SourceMap, SourceText


def read_project(reader: ProjectReader) -> Cob1AddOn:
    root, path = reader.root, reader.output(".cob")
    tables = root.tables("agent")
    addon, scripts = _read_cob(reader, tables, path, "trailing")
    addon.wrapper = classic.read_wrapper(reader)
    removers = []
    for table, agent, own in zip(tables, addon.items, scripts, strict=True):
        derived = derived_remover(reader, table, agent)
        removers += [SourceMap.of(SourceText(derived))] if derived else own.removers
    if rcb_tables := root.tables("rcb"):
        if removers:
            root.error("rcb", "an agent has a remover as well", "keep one of the two")
        addon.rcb = _read_cob(reader, rcb_tables, rcb_path(path), "rcb_trailing")[0]
    elif removers:
        remover = join_mapped(removers)
        addon.items[0].set_remover(remover.text)
        if addon.rcb and any(own.removers for own in scripts):
            note_source_maps(addon.rcb.items[0], "Install script", [remover])
    for file, content in load_files(reader, list_files(reader), lambda _, content: content):
        addon.add_asset(file.name, content).origin = Location(str(file.path))
    return addon


def _read_cob(
    reader: ProjectReader, tables: list[Table], path: str, trailing_key: str
) -> tuple[Cob1AddOn, list[AgentScripts]]:
    scripts = [AgentScripts(reader, table, Variant.C1) for table in tables]
    records = [_read_record(reader, *pair) for pair in zip(tables, scripts, strict=True)]
    addon = Cob1AddOn(Cob1File(records), path, reader.limits)
    addon.record.trailing = reader.root.hexadecimal(trailing_key)
    for table, agent, own in zip(tables, addon.items, scripts, strict=True):
        classic.note_field_origins(agent, table)
        note_source_maps(agent, "Event script", own.events)
        note_source_maps(agent, "Install script", own.installs)
    return addon, scripts


def _read_record(reader: ProjectReader, table: Table, scripts: AgentScripts) -> Cob1Record:
    table.require("name", '"Plum"')
    table.choice("game", [Game.C1], Game.C1)
    description, wide = reader.text(table, "description"), table.table("wide_lengths")
    ends_after_name = table.get("ends_after_name", bool, False)
    sprinkle = table.raw("sprinkle")
    record = Cob1Record(
        name=reader.text(table, "name"),
        description=None if ends_after_name and not description else description,
        quantity=classic.read_quantity(table, UNLIMITED),
        expiry=table.date("expires"),
        installs_used=table.integer("installs_used", 0, 0, U16),
        sprinkle=int(sprinkle) if type(sprinkle) is bool else table.integer("sprinkle", 0, 0, U16),
        event_scripts=[code.text for code in scripts.events],
        install_scripts=[code.text for code in scripts.installs],
        picture=classic.read_preview(reader, table, Game.C1),
        second_width=table.integer("second_width", 0, 0, U16) if "second_width" in table else None,
        wide_lengths={name: int(wide.choice(name, ["2", "4"], "2")) for name in wide},
    )
    with table.blame():
        write_cob1(Cob1File([record]))
    return record


def write_project(writer: ProjectWriter, addon: Cob1AddOn) -> list[Section]:
    top = stated({"trailing": (addon.record.trailing, b"")})
    if addon.assets:
        top["files"] = write_assets(writer, addon.assets)
    agents = [_write_record(writer, agent) for agent in addon.items]
    rcbs = []
    if addon.rcb and _has_ordinary_rcb(addon):
        agents[0]["remover"] = write_script(writer, "", addon.items[0].removers[0])
    elif addon.rcb:
        rcbs = [_write_record(writer, agent) for agent in addon.rcb.items]
        top |= stated({"rcb_trailing": (addon.rcb.record.trailing, b"")})
    return [
        Section("", top),
        *classic.write_wrapper(writer, addon.wrapper, Location(addon.path)),
        *(Section("[[agent]]", keys) for keys in agents),
        *(Section("[[rcb]]", keys) for keys in rcbs),
    ]


def _has_ordinary_rcb(addon: Cob1AddOn) -> bool:
    if not addon.rcb or len(addon.items) != 1 or (remover := addon.items[0].remover) is None:
        return False
    return addon.rcb.record == Cob1File([remover_record(addon.items[0].name, remover.text)])


def _write_record(writer: ProjectWriter, agent: Cob1Agent) -> Keys:
    record = agent.record
    prefix = f"{agent.name} " if len(agent.addon.items) > 1 else ""
    oddities = stated(
        {
            "sprinkle": (True if record.sprinkle == 1 else record.sprinkle, 0),
            "installs_used": (record.installs_used, 0),
            "ends_after_name": (record.description is None, False),
            "wide_lengths": (record.wide_lengths, {}),
        }
    )
    if record.second_width is not None:
        oddities["second_width"] = record.second_width
    return {
        **classic.write_common(writer, agent, record.quantity, UNLIMITED, record.expiry),
        **classic.write_preview(writer, agent, record.picture),
        "scripts": [write_script(writer, prefix, script) for script in agent.scripts],
        **oddities,
    }
