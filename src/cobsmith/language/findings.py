"""The findings of `check` on an add-on, each at the stretch of text that it is about."""

import re
from collections import defaultdict
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from cobsmith.addon.loose import LooseScript
from cobsmith.diagnostics import Location
from cobsmith.errors import CobsmithError, as_error
from cobsmith.files.reading import read_text
from cobsmith.language.document import Stretch
from cobsmith.language.owners import Options, Owner
from cobsmith.operations.check.beside import Neighbours
from cobsmith.operations.check.check import check
from cobsmith.operations.check.compiled import require_settled
from cobsmith.rules.checks.damage import SOURCE_MISTAKE
from cobsmith.rules.findings import Fault, Finding
from cobsmith.rules.runner import check_script, check_together
from cobsmith.sourcetext import SourceText

_WORD = re.compile(r'"(?:[^"\\]|\\.)*"?|\[[^\]]*\]?|\*.*|[^\s,]+|.?')


class Mark(NamedTuple):
    """A finding at one of its places."""

    finding: Finding
    at: Stretch
    causes: tuple[Stretch, ...] = ()
    """The other lines that its message speaks of."""
    elsewhere: Location | None = None
    """Its true place, if that is no line of a text. It is then marked atop the add-on's root."""


def marks_of(owner: Owner, options: Options) -> dict[Path, list[Mark]]:
    """By file. Unsaved texts count if they have been laid over the files."""

    @cache
    def source_of(file: str) -> SourceText:
        try:
            return SourceText(read_text(Path(file), options.limits), file)
        except (CobsmithError, OSError):
            return SourceText("", file)

    marks = defaultdict(list)
    for finding in _findings(owner, options):
        for mark in _marks(finding, str(owner.root), source_of):
            marks[Path(mark.at.source.file or "")].append(mark)
    return marks


def loose_script(path: Path, options: Options) -> LooseScript:
    text = read_text(path, options.limits)
    return LooseScript(text, options.game, Location(str(path)), options.limits)


def _findings(owner: Owner, options: Options) -> list[Finding]:
    try:
        if not owner.root.is_file():  # It has never been saved.
            checked = check_script(loose_script(owner.root, options), owner.root.name)
            if owner.root.is_absolute():
                checked = Neighbours(options.limits, options.search).add_to(checked, owner.root)
            return check_together([checked])
        require_settled(owner.root)
        game, search, limits = options
        return check(owner.root, game=game, search=search, limits=limits).findings
    except (CobsmithError, OSError) as error:
        causes = as_error(error, str(owner.root)).diagnostics
        return [SOURCE_MISTAKE.finding(Fault.of(cause)) for cause in causes]


def _marks(finding: Finding, root: str, source_of: Callable[[str], SourceText]) -> list[Mark]:
    """One finding can stand for many lines, and each of those lines is marked."""
    places = [at for at in finding.locations if at.file and at.line and at.block is None]
    if not places:
        first = finding.locations[0]
        elsewhere = None if first in (Location(), Location(root)) else first
        return [Mark(finding, _stretch(source_of(root), Location(line=1)), (), elsewhere)]
    cited = {int(line) for line in re.findall(r"\bline (\d+)", finding.message)}
    marked, causes = list[Stretch](), list[Stretch]()
    for at in places:
        is_cause = at is not places[0] and at.line in cited
        (causes if is_cause else marked).append(_stretch(source_of(at.file or root), at))
    return [Mark(finding, stretch, tuple(causes)) for stretch in marked]


def _stretch(source: SourceText, at: Location) -> Stretch:
    """The word at a column or, without a column, the code of the line."""
    line_start = source.offset(at.line or 1)
    line_end = source.line_end(line_start)
    if at.column:
        word = _WORD.match(source.text, min(line_start + at.column - 1, line_end), line_end)
        assert word
        return Stretch(source, *word.span())
    line = source.text[line_start:line_end]
    start = line_end - len(line.lstrip())
    return Stretch(source, start, start + len(line.strip()))
