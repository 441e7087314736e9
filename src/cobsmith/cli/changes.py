"""Showing changes to text as diffs."""

from collections.abc import Iterable

from cobsmith.cli.output import say, style
from cobsmith.edits.changes import TextChange

_COLOURS = {"+": "green", "-": "red", "@": "cyan"}


def show_changes(changes: Iterable[TextChange]) -> None:
    for change in changes:
        say(style(str(change.at), bold=True))
        show_diff(change.unified())


def show_diff(lines: Iterable[str], indent: str = "  ") -> None:
    for line in lines:
        say(indent, style(line[:1] + line[1:].expandtabs(4), _COLOURS.get(line[:1])))
