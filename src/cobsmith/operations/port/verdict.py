"""Reading a written port back: where each note has landed, and what `check` still finds."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from cobsmith.addon.addon import AddOn
from cobsmith.diagnostics import Location, Severity
from cobsmith.porting.notes import Fit, PortNote
from cobsmith.project.layout import MANIFEST
from cobsmith.rules.checks.porting import port_todo
from cobsmith.rules.findings import Finding
from cobsmith.rules.runner import check_addon
from cobsmith.sourcetext import SourceText

_NOTHING_NEW = frozenset({port_todo.name})


def notes_in_project(
    notes: Iterable[PortNote], written: AddOn, folder: Path, inherited: Iterable[Finding]
) -> list[PortNote]:
    """`written` is compiled from `folder`. The places that are returned are relative to that.

    `inherited` are the faults that the add-on had in its own game, which are no work of the port.
    """
    placed = [note._replace(at=_typed_place(note.at, written)) for note in notes]
    placed += _findings(written, placed, {finding.rule for finding in inherited} | _NOTHING_NEW)
    relative = dict.fromkeys(note._replace(at=_relative(note.at, folder)) for note in placed)
    return sorted(relative, key=lambda note: (note.at.file or "", note.at.line or 0))


def _typed_place(at: Location, written: AddOn) -> Location:
    if at.block is None:
        return at
    if asset := written.find_asset(at.block):
        return asset.location
    agent = written.agent(at.block)
    script = next((each for each in agent.all_scripts if each.location.part == at.part), None)
    if script is None:
        return agent.locate()
    return script.locate(SourceText(script.text).offset(at.line or 1))


def _findings(written: AddOn, notes: list[PortNote], known: set[str]) -> Iterator[PortNote]:
    """A finding just below a to-do mark is the same piece of work."""
    marked = {
        (note.at.file, note.at.line + below)
        for note in notes
        if note.fit is Fit.TODO and note.at.line
        for below in (1, 2, 3)
    }
    for finding in check_addon(written):
        places = finding.locations or (Location(),)
        is_marked = any((at.file, at.line) in marked for at in places)
        if finding.severity is not Severity.NOTE and finding.rule not in known and not is_marked:
            message = ": ".join(filter(None, [finding.message, finding.remedy]))
            yield PortNote(Fit.TODO, finding.rule, message, places[0])


def _relative(at: Location, folder: Path) -> Location:
    file = Path(at.file or "")
    if not file.is_relative_to(folder) or not file.exists():
        return Location(MANIFEST)
    return Location(file.relative_to(folder).as_posix(), line=at.line)
