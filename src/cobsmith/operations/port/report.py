"""What a port has done, as a record and as the text file that stays with the project."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from cobsmith.caos.classifier import Classifier
from cobsmith.codepage import printable, readable
from cobsmith.diagnostics import Diagnostic, Location, listing
from cobsmith.porting.notes import Fit, PortNote
from cobsmith.profiles.games import Game, titles
from cobsmith.sourcetext import LINE_END

REPORT = "port-report.txt"
UNTRIED = "Nothing here has been run in the game. Try the port in a spare world first."

_HEADINGS = {Fit.TODO: "Left to do", Fit.APPROXIMATE: "Approximate", Fit.DROPPED: "Dropped"}
_INDENT = "  "
_PLACE = re.compile(r"(?P<file>[^:]+\.cos):(?P<line>[0-9]{1,9}): (?P<text>.*)")


@dataclass(frozen=True)
class Ported:
    folder: Path
    game: Game
    names: list[str]
    """Of the agents that the port has added."""
    from_games: list[Game]
    authors: list[str]
    """As far as the original names them."""
    notes: list[PortNote]
    """The file of each is relative to `folder`."""
    classifiers: list[tuple[Classifier, Classifier]]
    """Each old classifier with its new classifier."""
    renamed: list[tuple[str, str]]
    """The old and the new name of each sprite and sound."""
    warnings: list[Diagnostic]
    readmes: list[str]
    """The author's texts that came with the original, relative to `folder`."""

    @property
    def complete(self) -> bool:
        """Whether no hand work is left."""
        return all(note.fit is not Fit.TODO for note in self.notes)

    @property
    def report(self) -> Path:
        return self.folder / REPORT

    @property
    def reminder(self) -> str:
        """Show this to the user."""
        owner = listing(self.authors) or "its author"
        return f"This add-on is still the work of {owner}. Ask before you share the port."


class ReportLine(NamedTuple):
    text: str
    at: Location | None = None
    """Set for a line of a script."""


class ReportSection(NamedTuple):
    heading: str
    lines: list[ReportLine]


def headline(ported: Ported) -> str:
    games = f"from {titles(ported.from_games)} to {ported.game.profile.title}"
    return f"{listing(map(readable, ported.names))}, ported {games}"


def sections(ported: Ported) -> Iterator[tuple[str, list[str]]]:
    """Each heading that has anything under it, with its lines."""
    for fit, heading in _HEADINGS.items():
        notes = [note for note in ported.notes if note.fit is fit]
        if notes:
            yield heading, [f"{note.at}: {note.message} [{note.rule}]" for note in notes]
    if ported.readmes:
        yield "The author's readme", ported.readmes
    if changes := [*ported.classifiers, *ported.renamed]:
        yield "New numbers and names", [f"{old} is now {new}" for old, new in changes]


def report_text(ported: Ported) -> str:
    opening = [ported.reminder, UNTRIED, "Lines are counted as the port wrote them."]
    return "\n".join(
        f"{printable(heading)}\n" + "".join(f"{_INDENT}{printable(line)}\n" for line in lines)
        for heading, lines in [(headline(ported), opening), *sections(ported)]
    )


def read_report(text: str) -> list[ReportSection]:
    """For showing it. The report is the user's to edit, so any text will do."""
    found: list[ReportSection] = []
    for line in filter(str.strip, LINE_END.split(text)):
        if not found or not line[0].isspace():
            found.append(ReportSection(line.strip(), []))
        elif place := _PLACE.fullmatch(line.strip()):
            at = Location(place["file"], line=int(place["line"]))
            found[-1].lines.append(ReportLine(place["text"], at))
        else:
            found[-1].lines.append(ReportLine(line.strip()))
    return found
