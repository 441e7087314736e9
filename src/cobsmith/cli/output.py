"""Writing to the terminal. All text passes through here, so that no text can become an escape."""

import errno
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from cobsmith.codepage import printable
from cobsmith.diagnostics import NOWHERE, Diagnostic, Severity, count
from cobsmith.progress import Progress, no_progress

if TYPE_CHECKING:
    from cobsmith.edits.changes import TextChange

ANSWER_IS_NO = 1
FAILED = 2

SEVERITY_COLOURS = {Severity.ERROR: "red", Severity.WARNING: "yellow", Severity.NOTE: "cyan"}
_DIFF_COLOURS = {"+": "green", "-": "red", "@": "cyan"}
_EXCERPT_WIDTH = 100


class Styled(str):
    """Text that is already safe, and may hold our own colours."""


def style(text: str, colour: str | None = None, *, bold: bool = False, dim: bool = False) -> Styled:
    return Styled(click.style(printable(text), fg=colour, bold=bold or None, dim=dim or None))


def say(*pieces: str) -> None:
    """One line of the result, on standard output."""
    with writing():
        click.echo(_line(pieces))


def say_lines(lines: Iterable[Iterable[str]]) -> None:
    """Like `say` for the pieces of each line, but with one write for all."""
    with writing():
        click.echo("\n".join(map(_line, lines)))


def tell(*pieces: str) -> None:
    """One line about the run, on standard error."""
    with writing():
        click.echo(_line(pieces), err=True)


@contextmanager
def writing() -> Iterator[None]:
    """Around a write to our own output. Windows reports a closed pipe as an invalid argument."""
    try:
        yield
    except OSError as error:
        if error.errno == errno.EINVAL and error.filename is None:
            raise BrokenPipeError(errno.EPIPE, error.strerror) from error
        raise


def _line(pieces: Iterable[str]) -> str:
    return "".join(piece if isinstance(piece, Styled) else printable(piece) for piece in pieces)


def say_json(value: Any) -> None:
    import json

    with writing():
        click.echo(json.dumps(value, indent=2))


def report(diagnostics: Iterable[Diagnostic]) -> None:
    """Errors and warnings, laid out as a compiler's, on standard error."""
    for diagnostic in diagnostics:
        from cobsmith.cli.remedies import advice  # Most runs have nothing to report.

        label = style(f"{diagnostic.severity}: ", SEVERITY_COLOURS[diagnostic.severity], bold=True)
        place = "" if diagnostic.at == NOWHERE else style(f"{diagnostic.at}: ", bold=True)
        tell(place, label, diagnostic.message)
        if diagnostic.excerpt is not None:
            _point_at(diagnostic.excerpt, diagnostic.at.column)
        if remedy := advice(diagnostic.remedy):
            tell(style("  help: ", "cyan"), remedy)


def _point_at(line: str, column: int | None) -> None:
    line = line.rstrip("\r\n").replace("\t", " ")
    index = (column or 1) - 1
    start = max(0, index - _EXCERPT_WIDTH + 20)
    tell("    ", line[start : start + _EXCERPT_WIDTH])
    if column is not None:
        tell("    ", " " * len(printable(line[start:index])), style("^", "green", bold=True))


def show_changes(changes: Iterable["TextChange"]) -> None:
    for change in changes:
        say(style(str(change.at), bold=True))
        show_diff(change.unified())


def show_diff(lines: Iterable[str], indent: str = "  ") -> None:
    for line in lines:
        say(indent, style(line[:1] + line[1:].expandtabs(4), _DIFF_COLOURS.get(line[:1])))


def command_line(*words: str | Path) -> Styled:
    """A `cobsmith` command for the user to type next. Every shell understands double quotes."""
    quoted = (w if re.fullmatch(r"[\w./\\:-]+", w) else f'"{w}"' for w in map(str, words))
    return style(" ".join(["cobsmith", *quoted]), "cyan")


def shortened(text: str, longest: int) -> str:
    return text if len(text) <= longest else text[: longest - 3] + "..."


def counts(numbers: Mapping[str, int]) -> str:
    """`2 agents, 1 file`. A noun whose number is 0 is left out."""
    return ", ".join(count(number, noun) for noun, number in numbers.items() if number)


def size_text(size: int) -> str:
    """`812 B`, `14.2 kB`, `3.6 MB`."""
    for unit, scale in (("GB", 10**9), ("MB", 10**6), ("kB", 10**3)):
        if size >= scale:
            return f"{size / scale:.1f} {unit}"
    return f"{size} B"


@contextmanager
def progress_bar(label: str) -> Iterator[Progress]:
    """A progress bar on a terminal, and nothing elsewhere."""
    if not sys.stderr.isatty():
        yield no_progress
        return
    from rich import console, progress

    with progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        console=console.Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    ) as bar:
        task = bar.add_task(printable(label), total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
