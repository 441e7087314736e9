"""C1 and C2 scripts in a project: one command to a line, and one script to a file when unpacked.

A hand-written file may hold several, marked `scrp`, `iscr` and `rscr` as in any .cos file. An entry
with a `role` is exactly one script of that role, and a `verbatim` one is stored as it stands.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cobsmith.addon.items import Item
from cobsmith.addon.script import Anchor, Script, anchor_lines, join_stored
from cobsmith.caos.classifier import ScriptRole
from cobsmith.caos.format import to_stored
from cobsmith.diagnostics import Location
from cobsmith.project.manifest import Table
from cobsmith.project.reader import ProjectReader, asks_to_derive
from cobsmith.project.toml_text import TomlValue
from cobsmith.project.writer import Keys, ProjectWriter

_MARKERS = {"scrp": ScriptRole.EVENT, "iscr": ScriptRole.INSTALL, "rscr": ScriptRole.REMOVE}


class Piece(NamedTuple):
    role: ScriptRole
    stored: str
    anchors: Sequence[Anchor] = ()


class AgentScripts:
    """What the `scripts` and `remover` of one table hold."""

    def __init__(self, reader: ProjectReader, table: Table) -> None:
        pieces = [p for entry in table.tables("scripts", "file") for p in _read(reader, entry)]
        self.events = [piece for piece in pieces if piece.role is ScriptRole.EVENT]
        self.installs = [piece for piece in pieces if piece.role is ScriptRole.INSTALL]
        self.removers = [piece for piece in pieces if piece.role is ScriptRole.REMOVE]
        if self.removers and "remover" in table:
            table.error("remover", "the scripts have an rscr section too", "keep one of the two")
        if "remover" in table and not asks_to_derive(table, "remover"):
            self.removers = _read(reader, table.table("remover", "file"))


def joined(pieces: Sequence[Piece]) -> Piece:
    anchors = pieces[0].anchors if len(pieces) == 1 else ()
    return Piece(ScriptRole.INSTALL, join_stored([piece.stored for piece in pieces]), anchors)


def note_script_origins(item: Item, label: str, pieces: Sequence[Piece]) -> None:
    for number, piece in enumerate(pieces, 1):
        item.origins[f"{label} {number}"] = piece.anchors


def _read(reader: ProjectReader, entry: Table) -> list[Piece]:
    source, at = reader.read(entry)
    verbatim = entry.get("verbatim", bool, False)
    role = entry.choice("role", [ScriptRole.EVENT, ScriptRole.INSTALL], "")
    if not role and not verbatim:
        return list(split_scripts(source, at))
    stored = source if verbatim else to_stored(source)
    implied = ScriptRole.EVENT if stored.startswith("scrp") else ScriptRole.INSTALL
    return [Piece(ScriptRole(role or implied), stored, anchor_lines(stored, source, at))]


def split_scripts(source: str, at: Location) -> Iterator[Piece]:
    role, first, lines = ScriptRole.INSTALL, 1, list[str]()
    for number, line in enumerate([*re.split(r"\r\n?|\n", source), "iscr"], 1):
        marker = re.match(r"\s*(scrp|iscr|rscr)\b[\s,]*", line)
        if marker or (lines and to_stored(lines[-1]).rpartition(",")[2] == "endm"):
            if stored := to_stored(text := "\n".join(lines)):
                yield Piece(role, stored, anchor_lines(stored, text, at._replace(line=first)))
            role, first, lines = _MARKERS[marker[1] if marker else "iscr"], number, []
        if marker and role is not ScriptRole.EVENT:
            line = " " * marker.end() + line[marker.end() :]  # The game knows no iscr or rscr.
        lines.append(line)


def write_script(writer: ProjectWriter, prefix: str, script: Script) -> TomlValue:
    """Write one script, and give its entry. `prefix` starts the file's name."""
    is_event = script.role is ScriptRole.EVENT
    role = ScriptRole.EVENT if is_event else ScriptRole.INSTALL
    stem = prefix + str(script.events[0] if is_event and script.events else script.role)
    if to_stored(script.source) != script.text:
        return writer.script(stem, script.text, role=role.value, verbatim=True)
    found = [piece[:2] for piece in split_scripts(script.source, Location())]
    keys: Keys = {} if found == [(role, script.text)] else {"role": role.value}
    return writer.script(stem, script.source, **keys)
