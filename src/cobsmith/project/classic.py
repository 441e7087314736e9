"""What the projects of C1 and C2 COBs share: scripts, the preview, the quantity and the wrapper.

A script has one command to a line, and a file of its own when unpacked. A hand-written file may
hold several scripts, marked `scrp`, `iscr` and `rscr` as in any .cos file. An entry with a `role`
is one script of that role. A `verbatim` entry is stored as it stands.
"""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from cobsmith import codepage
from cobsmith.addon.agent import Agent
from cobsmith.addon.items import Item
from cobsmith.addon.script import SPLITTING_LIMITS, Script, is_event_script
from cobsmith.caos.classifier import ScriptRole
from cobsmith.caos.stored_form import to_stored
from cobsmith.caos.syntax.parser import parse
from cobsmith.caos.syntax.scripts import Policy
from cobsmith.caos.syntax.tree import ScriptSlice
from cobsmith.diagnostics import Diagnostic, Location
from cobsmith.errors import located
from cobsmith.files.reading import read_bytes
from cobsmith.formats.compression import Compression
from cobsmith.formats.fields import RawDate, Thumbnail
from cobsmith.formats.wrapper import Wrapper
from cobsmith.limits import Limits
from cobsmith.profiles.games import Game, Variant
from cobsmith.project.layout import PREVIEWS
from cobsmith.project.manifest import Table
from cobsmith.project.reader import ProjectReader, asks_to_derive
from cobsmith.project.scripts import script_entries
from cobsmith.project.toml_text import Section, TomlValue
from cobsmith.project.writer import Keys, ProjectWriter, stated
from cobsmith.sourcetext import SourceMap, SourceText

U8, U16, U32 = 2**8 - 1, 2**16 - 1, 2**32 - 1
UNLIMITED = "unlimited"

_TAG_KEYS = {"": "name", "Quantity": "quantity", "Expiry Date": "expires"}


class AgentScripts:
    """What the `scripts` and `remover` of one table hold."""

    def __init__(self, reader: ProjectReader, table: Table, variant: Variant) -> None:
        entries = script_entries(reader, table)
        scripts = [script for entry in entries for script in _read(reader, entry, variant)]
        self.events = [code for role, code in scripts if role is ScriptRole.EVENT]
        self.installs = [code for role, code in scripts if role is ScriptRole.INSTALL]
        self.removers = [code for role, code in scripts if role is ScriptRole.REMOVE]
        if self.removers and "remover" in table:
            table.error("remover", "the scripts have an rscr section too", "keep one of the two")
        if "remover" in table and not asks_to_derive(table, "remover"):
            entry = table.table("remover", "file")
            self.removers = [code for _, code in _read(reader, entry, variant)]


def note_source_maps(item: Item, label: str, codes: Sequence[SourceMap]) -> None:
    item.source_maps |= {f"{label} {number}": code for number, code in enumerate(codes, 1)}


def _read(
    reader: ProjectReader, entry: Table, variant: Variant
) -> list[tuple[ScriptRole, SourceMap]]:
    typed = reader.read(entry, variant)
    verbatim = entry.get("verbatim", bool, False)
    role = entry.choice("role", [ScriptRole.EVENT, ScriptRole.INSTALL], "")
    if not role and not verbatim and not _is_too_long_to_indent(typed.text, reader.limits):
        return list(stored_scripts(typed, variant))
    code = typed if verbatim else _stored(typed)
    implied = ScriptRole.EVENT if is_event_script(code.text, variant) else ScriptRole.INSTALL
    return [(ScriptRole(role or implied), code)]


def _is_too_long_to_indent(text: str, limits: Limits) -> bool:
    """A script over the limit is unpacked on one line, and is never parsed."""
    return len(text) > limits.text_bytes and "\n" not in text.rstrip()


def stored_scripts(typed: SourceMap, variant: Variant) -> Iterator[tuple[ScriptRole, SourceMap]]:
    """The role and the stored form of each script of an indented text."""
    parts = parse(typed.text, variant, SPLITTING_LIMITS, Policy.INDENTED).parts
    # A comma between two scripts belongs to neither.
    cuts = [(p.start - (next(p.leaves()).trivia == ","), p.start) for p in parts[1:]]
    starts, ends = [0, *(start for _, start in cuts)], [*(end for end, _ in cuts), len(typed.text)]
    for part, start, end in zip_longest(parts, starts, ends):
        role = part.role if isinstance(part, ScriptSlice) else ScriptRole.INSTALL
        if isinstance(part, ScriptSlice) and part.header and role is not ScriptRole.EVENT:
            # The game knows no `iscr` or `rscr`.
            start = next((node.start for node in part.children[1:]), end)
        if (code := _stored(typed.part(start, end))).text:
            yield role, code


def _stored(typed: SourceMap) -> SourceMap:
    return typed.respaced(to_stored(typed.text), to_stored)


def write_script(writer: ProjectWriter, prefix: str, script: Script) -> TomlValue:
    """Write one script, and give its entry. `prefix` starts the file's name."""
    is_event = script.role is ScriptRole.EVENT
    role = ScriptRole.EVENT if is_event else ScriptRole.INSTALL
    stem = prefix + str(script.events[0] if is_event and script.events else script.role)
    if to_stored(script.source) != script.text:
        return writer.script(stem, script.text, role=role.value, verbatim=True)
    keys: Keys = {"role": role.value}
    if len(script.text) <= writer.limits.text_bytes:
        found = stored_scripts(SourceMap.of(SourceText(script.source)), script.variant)
        if [(kind, code.text) for kind, code in found] == [(role, script.text)]:
            keys = {}
    return writer.script(stem, script.source, **keys)


def read_quantity(table: Table, unlimited: int) -> int:
    if isinstance(quantity := table.raw("quantity"), str):
        if quantity.lower() != UNLIMITED:
            remedy = f'write a number without quotes, or "{UNLIMITED}"'
            table.error("quantity", f'quantity cannot be "{quantity}"', remedy)
        return unlimited
    return table.integer("quantity", unlimited, 0, U16)


def write_common(
    writer: ProjectWriter, agent: Agent, quantity: int, unlimited: int, expiry: RawDate
) -> Keys:
    """The keys that a modder is most likely to change, stated even where they are the default."""
    return {
        "name": writer.text(agent.name),
        "description": writer.text(agent.description),
        "quantity": UNLIMITED if quantity == unlimited else quantity,
        **stated({"expires": (str(expiry), str(RawDate()))}),
    }


def note_field_origins(agent: Agent, table: Table) -> None:
    for tag, key in _TAG_KEYS.items():
        agent.origins[tag] = table.locate(key)


def read_preview(reader: ProjectReader, table: Table, game: Game) -> Thumbnail:
    if "preview" not in table:
        return Thumbnail()
    entry = table.table("preview", "path")
    if "width" in entry:
        return Thumbnail(entry.integer("width", 0, 0, U32), entry.integer("height", 0, 0, U32))
    from cobsmith.addon.preview import thumbnail_from_picture

    with entry.blame():
        if path := reader.find(entry, "path"):
            with located(str(path)):
                return thumbnail_from_picture(read_bytes(path, reader.limits), game, reader.limits)
    return Thumbnail()


def write_preview(writer: ProjectWriter, agent: Agent, thumbnail: Thumbnail) -> Keys:
    width, height, pixels = thumbnail
    if not pixels:
        return {"preview": {"width": width, "height": height}} if width or height else {}
    from cobsmith.addon.preview import thumbnail_frame
    from cobsmith.images.png import frame_to_png

    png = frame_to_png(thumbnail_frame(thumbnail, agent.game))
    name = codepage.readable(agent.name).strip() or "preview"
    return {"preview": writer.write(PREVIEWS, f"{name}.png", png)}


def read_wrapper(reader: ProjectReader) -> Wrapper | None:
    if "wrapper" not in reader.root:
        return None
    table = reader.root.table("wrapper", "kind")
    wrapper = Wrapper(
        "gzip" if table.choice("kind", ["gzip", "zlib"], "gzip") == "gzip" else "zlib",
        table.integer("level", 6, 0, 9),
        table.hexadecimal("header"),
        table.hexadecimal("trailing"),
    )
    return None if reader.compression is Compression.NONE else wrapper


def write_wrapper(writer: ProjectWriter, wrapper: Wrapper | None, at: Location) -> list[Section]:
    if wrapper is None:
        return []
    recipe = wrapper.recipe()
    if recipe is None:
        message = f"a build will hold the same COB, but not in the very same {wrapper.kind} stream"
        writer.warnings.append(Diagnostic(message, at))
    wrapper = recipe or wrapper
    keys = stated(
        {
            "level": (wrapper.level, 6),
            "header": (wrapper.header, b""),
            "trailing": (wrapper.trailing, b""),
        }
    )
    return [Section("[wrapper]", {"kind": wrapper.kind, **keys})]
