"""Changes that are offered to the editor as edits. Nothing here writes to a file."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from cobsmith.caos.classifier import Classifier
from cobsmith.diagnostics import Diagnostic, Location, Severity
from cobsmith.edits.changes import SourceEdits
from cobsmith.errors import CobsmithError
from cobsmith.inputs import compile_source
from cobsmith.language.document import Document
from cobsmith.language.findings import Mark, loose_script
from cobsmith.language.owners import Options, Owner
from cobsmith.language.scope import Scope
from cobsmith.language.symbols import Label, Occurrence, occurrence_at, occurrences
from cobsmith.operations.check.compiled import require_settled
from cobsmith.operations.format.script import format_script
from cobsmith.operations.renumber import plan_renumbering
from cobsmith.rules.checks.damage import SOURCE_MISTAKE
from cobsmith.rules.findings import Fault
from cobsmith.rules.fix.source import fix_source
from cobsmith.rules.runner import addon_outcomes, script_outcomes
from cobsmith.sourcetext import SourceText, TextEdit, shared_length

_LABEL = re.compile(r"[A-Za-z_][!#-)+\--;?-Z^-~]*")
_CLASSIC_LABEL = re.compile(r"[!#-)+\--Z^-~]{4}")


class Rewrite(NamedTuple):
    title: str
    edits: dict[SourceText, list[TextEdit]]
    warnings: tuple[Diagnostic, ...] = ()


def changed_lines(before: SourceText, after: str) -> list[TextEdit]:
    """The least edit of each line, so that the caret stays put. Both texts have as many lines."""
    edits = []
    for number, (old, new) in enumerate(zip(before.lines, SourceText(after).lines, strict=True), 1):
        if old != new:
            head = shared_length(old, new)
            tail = shared_length(old[head:][::-1], new[head:][::-1])
            start = before.offset(number)
            edits.append(
                TextEdit(start + head, start + len(old) - tail, new[head : len(new) - tail])
            )
    return edits


def fixes(mark: Mark, owner: Owner, options: Options) -> Iterator[Rewrite]:
    """What `check --fix` would do about the faults of one rule on the mark's line."""
    if not mark.finding.fixable:
        return
    require_settled(owner.root)
    if owner.is_source:
        compiled = compile_source(owner.root, search=options.search, limits=options.limits)
        outcomes, inputs = addon_outcomes(compiled.addon), compiled.inputs
    else:
        outcomes, inputs = script_outcomes(loose_script(owner.root, options)), [owner.root]
    here = mark.at.source.locate(mark.at.start)
    for rule, fault in outcomes:
        if rule.name != mark.finding.rule or not isinstance(fault, Fault) or not fault.fix:
            continue
        edits = SourceEdits(inputs, options.limits)
        if (fault.at.file, fault.at.line) == (here.file, here.line) and fix_source(
            fault.fix, edits
        ):
            by_text = {text: each for p, each in edits.by_file.items() if (text := edits.read(p))}
            title = fault.remedy or f"fix {rule.name}"
            yield Rewrite(title[0].upper() + title[1:], by_text)
            return  # An agent's blocks for two games have the same fault.


def ignoring(mark: Mark) -> Iterator[Rewrite]:
    """An error means that the game will misbehave, so only milder findings can be waved away."""
    finding, source = mark.finding, mark.at.source
    line = source.position(mark.at.start).line
    code = source.lines[line - 1]
    is_mild = finding.severity is not Severity.ERROR and finding.rule != SOURCE_MISTAKE.name
    has_place = any(at.line == line for at in finding.locations)
    if is_mild and has_place and code.strip() and not code.lstrip().startswith("*"):
        indent, start = code.removesuffix(code.lstrip()), source.offset(line)
        comment = f"{indent}* cobsmith: ignore-next-line {finding.rule}{source.newline}"
        edit = TextEdit(start, start, comment)
        yield Rewrite(f"Ignore {finding.rule} on this line", {source: [edit]})


def formatting(document: Document, path: Path, options: Options) -> Rewrite:
    saved_as = path if path.is_absolute() else None
    text, note = format_script(document.text, saved_as, options.game, options.limits)
    edits = {document.source: changed_lines(document.source, text)}
    return Rewrite("Format", edits, (note,) if note else ())


def renamable_at(document: Document, offset: int) -> Occurrence:
    found = occurrence_at(document, offset)
    if found is None or not isinstance(found.symbol, Label | Classifier):
        raise CobsmithError("only a label or a classifier can be renamed")
    return found


def rename(document: Document, offset: int, name: str, owner: Owner, options: Options) -> Rewrite:
    symbol = renamable_at(document, offset).symbol
    if isinstance(symbol, Label):
        return _rename_label(document, symbol, name.strip())
    assert isinstance(symbol, Classifier)
    if not owner.root.is_file():
        raise CobsmithError("a classifier is changed in files", remedy="save this script first")
    require_settled(owner.root)
    is_species = name.strip().isdecimal()
    new = Classifier.parse(f"{symbol.family} {symbol.genus} {name}" if is_species else name)
    moved = plan_renumbering(owner.root, symbol, new, options.limits, search=options.search).changes
    texts = ((SourceText(before, at.file), after) for at, before, after in moved.texts)
    edits = {before: changed_lines(before, after) for before, after in texts}
    return Rewrite(f"Renumber {symbol} to {new}", edits, tuple(moved.warnings))


def _rename_label(document: Document, label: Label, name: str) -> Rewrite:
    def places(wanted: Label) -> Iterable[Occurrence]:
        return occurrences(wanted, [document], Scope())

    if document.variant.is_classic and not _CLASSIC_LABEL.fullmatch(name):
        game = document.variant.title_of_game
        raise CobsmithError(f'"{name}" is no label in {game}', remedy="write four characters")
    if not document.variant.is_classic and not _LABEL.fullmatch(name):
        raise CobsmithError(
            f'"{name}" is no label', remedy="write one word, starting with a letter"
        )
    taken = next((each.at for each in places(label._replace(name=name)) if each.defines), None)
    if taken and name != label.name:
        at = Location(line=taken.source.position(taken.start).line)
        raise CobsmithError(f'this script already has a subroutine "{name}"', at)
    edits = [TextEdit(each.at.start, each.at.end, name) for each in places(label)]
    return Rewrite(f"Rename {label.name} to {name}", {document.source: edits})
