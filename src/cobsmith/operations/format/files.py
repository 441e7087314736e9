"""Formatting the scripts under some paths. A script that must be left alone stops no other."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import NamedTuple

from cobsmith import codepage
from cobsmith.concurrency.processes import map_in_order
from cobsmith.diagnostics import Diagnostic, Location, Severity, count
from cobsmith.errors import FAILURES, CobsmithError, Failure, PassedOverError, as_error, located
from cobsmith.files.atomic import write_file
from cobsmith.files.names import suffix_of
from cobsmith.files.reading import holds, read_bytes
from cobsmith.files.recovery import folder_of, recover_in_passing
from cobsmith.files.walk import HEAD_SIZE, Unreadable, walk
from cobsmith.limits import DEFAULT_LIMITS, Limits
from cobsmith.operations.exclusion import Exclusion
from cobsmith.operations.format.script import format_script
from cobsmith.profiles.games import Game
from cobsmith.progress import Progress, no_progress
from cobsmith.project.layout import is_project
from cobsmith.remedies import Means, by

_SCRIPT_SUFFIXES = (".cos", ".caos")


@dataclass
class Formatted:
    changed: list[Path] = field(default_factory=list)
    """In a dry run, the files that would change."""
    unchanged: list[Path] = field(default_factory=list)
    failed: list[Path] = field(default_factory=list)
    diagnostics: list[Diagnostic] = field(default_factory=list)
    """Why each file failed or was passed over."""
    excluded: int = 0
    """The scripts that a pattern left out."""


class _Plan(NamedTuple):
    before: bytes
    after: bytes
    note: Diagnostic | None


def format_files(
    paths: Sequence[Path],
    *,
    game: Game | None = None,
    exclude: Iterable[str] = (),
    dry_run: bool = False,
    limits: Limits = DEFAULT_LIMITS,
    progress: Progress = no_progress,
) -> Formatted:
    """`game` is for the loose scripts that do not tell their game."""
    result, scripts = Formatted(), dict[Path, Path]()
    exclusion = Exclusion(paths, exclude, limits)
    for found in (found for path in paths for found in _scripts_at(path)):
        if isinstance(found, Unreadable):
            if exclusion.allows(Path(found.path)):
                _set_aside(Path(found.path), found.error, result)
        elif exclusion.allows(found):
            scripts.setdefault(found.resolve(), found)
    result.excluded = len(exclusion.excluded)
    plans = map_in_order(partial(_plan, game=game, limits=limits), [*scripts.values()], progress)
    for plan, path in zip(plans, scripts.values(), strict=True):
        if isinstance(plan, CobsmithError):
            _set_aside(path, plan, result)
            continue
        result.diagnostics += [plan.note] if plan.note else []
        try:
            if plan.after != plan.before and not dry_run:
                _write(path, plan)
            (result.unchanged if plan.after == plan.before else result.changed).append(path)
        except FAILURES as error:
            _set_aside(path, error, result)
    result.diagnostics = list(dict.fromkeys(result.diagnostics))  # Scripts share a manifest.
    return result


def _scripts_at(path: Path) -> Iterator[Path | Unreadable]:
    """A file that is named counts whatever its extension. A manifest stands for its project."""
    path.stat()
    recover_in_passing(folder_of(path))
    if not path.is_dir() and not is_project(path):
        yield path
        return
    found = [
        each
        for each in walk(folder_of(path))
        if isinstance(each, Unreadable) or suffix_of(each.name) in _SCRIPT_SUFFIXES
    ]
    remedy = by(Means.UNPACK, "to get at the scripts of a built add-on, make a project of it")
    nothing = CobsmithError("there is no .cos file in here", Location(str(path)), remedy)
    yield from found or [Unreadable(str(path), nothing)]


def _plan(path: Path, game: Game | None, limits: Limits) -> _Plan | CobsmithError:
    try:
        with located(str(path)):
            data = read_bytes(path, limits)
            if not codepage.is_text(data[:HEAD_SIZE]):
                remedy = by(Means.UNPACK, "if it is an add-on, make a project of it")
                raise CobsmithError("this is not a text file", remedy=remedy)
            saved = codepage.read_saved(data)
            text, note = format_script(saved.text, path, game, limits)
            if text == saved.text:
                return _Plan(data, data, note)
            if saved.encode(saved.text) != data:
                raise CobsmithError("its encoding cannot be kept", remedy="save it again as UTF-8")
            return _Plan(data, saved.encode(text), note)
    except FAILURES as error:
        return as_error(error, str(path))


def _write(path: Path, plan: _Plan) -> None:
    at = Location(str(path))
    if not holds(path, plan.before):
        raise CobsmithError("the file changed while it was being formatted", at, "try again")
    if not os.access(path, os.W_OK):
        raise CobsmithError("the file is read-only", at)
    write_file(path.resolve(), plan.after)


def _set_aside(path: Path, failure: Failure, result: Formatted) -> None:
    first, *others = as_error(failure, str(path)).diagnostics
    message = f"not formatted: {first.message}"
    message += f" (and {count(len(others), 'more mistake')})" if others else ""
    if isinstance(failure, PassedOverError):
        first = first._replace(severity=Severity.NOTE)
    else:
        result.failed.append(path)
    result.diagnostics.append(first._replace(message=message))
