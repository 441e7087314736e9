"""A Creatures 2 COB as a project: `[[agent]]` and `[author]` tables, and `files`."""

from functools import partial

from cobsmith.addon.containers.cob2 import (
    INSTALL_SCRIPT,
    REMOVE_SCRIPT,
    ChunkAsset,
    Cob2AddOn,
    Cob2Agent,
    file_category,
)
from cobsmith.addon.script import Script, join_mapped
from cobsmith.caos.classifier import ScriptRole
from cobsmith.diagnostics import Location
from cobsmith.formats.cob2 import (
    UNLIMITED,
    AgentChunk,
    AuthorChunk,
    Chunk,
    ChunkDependency,
    Cob2File,
    FileChunk,
    UnknownChunk,
    write_chunk,
)
from cobsmith.formats.fields import RawDate
from cobsmith.formats.sprites.kinds import PixelFormat
from cobsmith.profiles.games import Game, Variant
from cobsmith.project import classic, dependencies
from cobsmith.project.assets import ProjectFile, list_files, load_files, write_assets
from cobsmith.project.classic import U8, U16, U32, AgentScripts, note_source_maps, write_script
from cobsmith.project.manifest import Table
from cobsmith.project.reader import ProjectReader, arrange
from cobsmith.project.toml_text import Section
from cobsmith.project.writer import Keys, ProjectWriter, position_keys, stated
from cobsmith.spans import ByteSource

_AUTHOR_TEXTS = ("name", "email", "url", "comments")
_NOTHING_RESERVED = AgentChunk().reserved


def read_project(reader: ProjectReader) -> Cob2AddOn:
    root = reader.root
    agents = [(table, AgentScripts(reader, table, Variant.C2)) for table in root.tables("agent")]
    tabled: list[tuple[Table, Chunk]] = [(t, _read_agent(reader, t, own)) for t, own in agents]
    tabled += [(table, _read_author(reader, table)) for table in root.tables("author")]
    for table, chunk in tabled:
        with table.blame():
            write_chunk(chunk)
    files = load_files(reader, list_files(reader), partial(_read_file, reader))
    record = Cob2File(arrange(tabled, [chunk for _, chunk in files]))
    addon = Cob2AddOn(record, reader.output(".cob"), reader.limits, classic.read_wrapper(reader))
    record.trailing = root.hexadecimal("trailing")
    for asset, (file, _) in zip(addon.assets, files, strict=True):
        asset.origin = Location(str(file.path))
    by_chunk = {id(agent.chunk): agent for agent in addon.items}
    for (table, scripts), (_, chunk) in zip(agents, tabled, strict=False):
        _complete(reader, table, by_chunk[id(chunk)], scripts)
    return addon


def _read_agent(reader: ProjectReader, table: Table, scripts: AgentScripts) -> AgentChunk:
    table.require("name", '"Plum"')
    table.choice("game", [Game.C2], Game.C2)
    return AgentChunk(
        name=reader.text(table, "name"),
        description=reader.text(table, "description"),
        quantity=classic.read_quantity(table, UNLIMITED),
        last_used=table.integer("last_used", 0, 0, U32),
        reuse_interval=table.integer("reuse_interval", 0, 0, U32),
        expiry=table.date("expires"),
        install_script=join_mapped(scripts.installs).text,
        remove_script=join_mapped(scripts.removers).text,
        event_scripts=[code.text for code in scripts.events],
        dependencies=[
            ChunkDependency(_read_category(entry, name), name)
            for entry, name in dependencies.read_dependencies(reader, table)
        ],
        thumbnail=classic.read_preview(reader, table, Game.C2),
        reserved=table.hexadecimal("reserved", _NOTHING_RESERVED),
        trailing=table.hexadecimal("trailing"),
    )


def _complete(reader: ProjectReader, table: Table, agent: Cob2Agent, own: AgentScripts) -> None:
    classic.note_field_origins(agent, table)
    note_source_maps(agent, "Event script", own.events)
    agent.source_maps[INSTALL_SCRIPT] = join_mapped(own.installs)
    agent.source_maps[REMOVE_SCRIPT] = join_mapped(own.removers)
    dependencies.derive_dependencies_if_asked(table, agent)
    if remover := dependencies.derived_remover(reader, table, agent):
        agent.set_remover(remover)


def _read_category(table: Table, name: str) -> int:
    if "category" not in table:
        with table.blame():
            return file_category(name)
    return table.integer("category", 0, 0, U16)


def _read_author(reader: ProjectReader, table: Table) -> AuthorChunk:
    name, email, url, comments = (reader.text(table, key) for key in _AUTHOR_TEXTS)
    version, revision = table.integer("version", 1, 0, U8), table.integer("revision", 0, 0, U8)
    created, trailing = table.date("created"), table.hexadecimal("trailing")
    return AuthorChunk(name, email, url, comments, created, version, revision, trailing)


def _read_file(reader: ProjectReader, file: ProjectFile, data: bytes) -> Chunk:
    table, content = file.table, reader.spool.keep(data)
    if "type" in table:
        return UnknownChunk(table.get("type", str, ""), content)
    if file.pixel_format is PixelFormat.RGB555:
        table.warn("pixels", "Creatures 2 needs 565 sprites in a COB", "remove this setting")
    category, reserved = _read_category(table, file.name), table.integer("reserved", 0, 0, U32)
    return FileChunk(file.name, category, content, reserved, table.hexadecimal("trailing"))


def write_project(writer: ProjectWriter, addon: Cob2AddOn) -> list[Section]:
    chunks = addon.record.chunks
    authors = [chunk for chunk in chunks if isinstance(chunk, AuthorChunk)]
    author_header = "[author]" if len(authors) == 1 else "[[author]]"
    tables = [Section("[[agent]]", _write_agent(writer, agent)) for agent in addon.items]
    tables += [Section(author_header, _write_author(writer, author)) for author in authors]
    indexes = [
        n for kind in (AgentChunk, AuthorChunk) for n, c in enumerate(chunks) if type(c) is kind
    ]
    positions = position_keys(indexes)
    top = stated({"trailing": (addon.record.trailing, b"")})
    top["files"] = write_assets(writer, addon.assets, _describe)
    return [
        Section("", top),
        *classic.write_wrapper(writer, addon.wrapper, Location(addon.path)),
        *(Section(t.header, {**t.keys, **p}) for t, p in zip(tables, positions, strict=True)),
    ]


def _write_agent(writer: ProjectWriter, agent: Cob2Agent) -> Keys:
    chunk = agent.chunk
    prefix = f"{agent.name} " if len(agent.addon.items) > 1 else ""
    keys = classic.write_common(writer, agent, chunk.quantity, UNLIMITED, chunk.expiry)
    keys |= classic.write_preview(writer, agent, chunk.thumbnail)
    keys["scripts"] = [write_script(writer, prefix, script) for script in agent.scripts]
    if chunk.remove_script:  # It may be blank, and then `agent.remover` is None.
        role, limits = ScriptRole.REMOVE, writer.limits
        remover = Script(chunk.remove_script, role, agent.variant, agent.location, limits)
        keys["remover"] = write_script(writer, prefix, remover)
    listed = [(file.name, file.category) for file in chunk.dependencies]
    keys |= dependencies.write_dependencies(writer, listed, Game.C2)
    return keys | stated(
        {
            "reuse_interval": (chunk.reuse_interval, 0),
            "last_used": (chunk.last_used, 0),
            "reserved": (chunk.reserved, _NOTHING_RESERVED),
            "trailing": (chunk.trailing, b""),
        }
    )


def _write_author(writer: ProjectWriter, author: AuthorChunk) -> Keys:
    keys: Keys = {key: writer.text(getattr(author, key)) for key in _AUTHOR_TEXTS}
    keys |= {"version": author.version, "revision": author.revision}
    created = (str(author.created), str(RawDate()))
    return keys | stated({"created": created, "trailing": (author.trailing, b"")})


def _describe(asset: ChunkAsset, path: str, content: ByteSource) -> Keys:
    chunk = asset.chunk
    if isinstance(chunk, UnknownChunk):
        return {"type": chunk.type}
    return stated(
        {
            "category": (chunk.category, Game.C2.profile.category_for(chunk.name)),
            "reserved": (chunk.reserved, 0),
            "trailing": (chunk.trailing, b""),
        }
    )
