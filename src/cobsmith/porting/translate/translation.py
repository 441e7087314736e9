"""Translating the scripts of one classic agent."""

from collections.abc import Sequence
from typing import NamedTuple

from cobsmith.porting.notes import CannotPortError, Note
from cobsmith.porting.supplies import Supplies
from cobsmith.porting.translate.lessons import Lessons
from cobsmith.porting.translate.output import Piece, code_lines, comment, render
from cobsmith.porting.translate.rules.animation import even_out_frames
from cobsmith.porting.translate.rules.timing import notes_on_time
from cobsmith.porting.translate.scripts import write_scripts
from cobsmith.porting.translate.survey import Survey
from cobsmith.profiles.games import Game, Variant


class Translation(NamedTuple):
    text: str
    """Install code, then event scripts. It has no remove code."""
    notes: list[Note]


def translate(
    install: Sequence[str],
    events: Sequence[str],
    source: Variant,
    target: Game,
    supplies: Supplies,
    companions: Sequence[str] = (),
) -> Translation:
    """`companions` are the other scripts of the download, which may make or serve its objects.

    Raises `CannotPortError` for an agent that could not work even with hand work.
    """
    survey, lessons = Survey([*install, *events], companions, source, target, supplies), Lessons()
    if not survey.ported and not any(script.commands for script in survey.installs):
        raise CannotPortError("it makes no object, and only changes the old game's own scripts")
    _settled(survey, lessons)
    lessons.forget_guesses()
    pieces = _settled(survey, lessons)
    even_out_frames(survey, lessons)
    text, notes = render([*_legend(survey, pieces), *pieces], target.variant)
    return Translation(text, [*notes, *notes_on_time(survey)])


def _legend(survey: Survey, pieces: list[Piece]) -> list[Piece]:
    """What each object variable that the port has added is for."""
    words = {word.replace("mv", "ov") for line in code_lines(pieces) for word in line.split()}
    added = survey.spare.purposes().items()
    said = (f"{name} holds {purpose}." for name, purpose in added if name in words)
    return [*(line for text in said for line in comment(text)), ""]


def _settled(survey: Survey, lessons: Lessons) -> list[Piece]:
    """The first round that teaches nothing new."""
    while True:
        known = lessons.count
        pieces = write_scripts(survey, lessons)
        if lessons.count == known:
            return pieces
