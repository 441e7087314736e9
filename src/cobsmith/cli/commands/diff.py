"""`cobsmith diff`"""

from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from cobsmith.cli import output
from cobsmith.cli.options import PATH, json_option, limits_option, zip_encoding_option
from cobsmith.cli.remedies import advice
from cobsmith.diagnostics import count
from cobsmith.edits.diff.records import Change, Difference, Part
from cobsmith.limits import Limits
from cobsmith.operations.diff import diff

if TYPE_CHECKING:
    from cobsmith.images.compare import FrameChange

_MARKS = {
    Change.ADDED: ("+", "green"),
    Change.REMOVED: ("-", "red"),
    Change.CHANGED: ("~", "yellow"),
}
_LABELLED = (Part.TAG, Part.DEPENDENCY, Part.FILE)
_MOST_FRAMES_TO_LIST = 12


@click.command("diff")
@click.argument("old", metavar="A", type=PATH)
@click.argument("new", metavar="B", type=PATH)
@json_option
@zip_encoding_option
@limits_option
def command(old: Path, new: Path, as_json: bool, limits: Limits) -> None:
    """Show what changed between two versions of an add-on.

    A and B may each be a compiled add-on, a zip that holds one, a project folder or a source file.
    The exit status is 1 if they differ.
    """
    with output.progress_bar("Comparing") as progress:
        comparison = diff(old, new, limits=limits, progress=progress)
    differences = comparison.differences
    if as_json:
        described = [_as_json(difference) for difference in differences]
        warnings = [str(w._replace(remedy=advice(w.remedy))) for w in comparison.warnings]
        output.say_json({"same": not differences, "differences": described, "warnings": warnings})
    else:
        _say_differences(differences)
    output.report(comparison.warnings)
    if differences:
        raise click.exceptions.Exit(output.ANSWER_IS_NO)


def _say_differences(differences: list[Difference]) -> None:
    for item, group in groupby(differences, key=lambda difference: difference.item):
        if item is not None:
            output.say(output.style(f'"{item}"', bold=True))
        for difference in group:
            _say_difference(difference, indent="" if item is None else "  ")
    output.say(count(len(differences), "difference") if differences else "No differences")


def _say_difference(difference: Difference, indent: str) -> None:
    mark, colour = _MARKS[difference.change]
    label = f"{difference.part} " if difference.part in _LABELLED else ""
    name = f'"{difference.name}"' if difference.part is Part.ITEM else difference.name
    summary = difference.summary and f": {difference.summary}"
    output.say(indent, output.style(f"{mark} {label}{name}", colour), summary)
    output.show_diff(difference.lines, indent + "    ")
    for frame in difference.frames[:_MOST_FRAMES_TO_LIST]:
        output.say(indent, f"    frame {frame.number}: {_frame_summary(frame)}")
    if (unlisted := len(difference.frames) - _MOST_FRAMES_TO_LIST) > 0:
        output.say(indent, f"    and {unlisted:,} more")


def _frame_summary(frame: "FrameChange") -> str:
    if frame.pixels is not None:
        return f"{count(frame.pixels, 'pixel')} changed"
    sizes = " -> ".join("{}x{}".format(*size) for size in (frame.old_size, frame.new_size) if size)
    change = Change.between(frame.old_size, frame.new_size)
    return sizes if change is Change.CHANGED else f"{change}, {sizes}"


def _as_json(difference: Difference) -> dict[str, Any]:
    return {**vars(difference), "frames": [frame._asdict() for frame in difference.frames]}
