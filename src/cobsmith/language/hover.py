"""Help, as plain text, on the word at the caret and on the command that is being typed."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from cobsmith.caos.analysis.arguments import FileKind, candidate_names, classifier_site, file_sites
from cobsmith.caos.classifier import Classifier
from cobsmith.caos.help import help_of, operator_help
from cobsmith.caos.syntax.tree import Call, Token, Variable, integer_of, string_of
from cobsmith.diagnostics import count
from cobsmith.edits.numbering import stock_object
from cobsmith.language.caret import caret_at
from cobsmith.language.directives import directive_on_line
from cobsmith.language.document import Document
from cobsmith.language.holding import holding
from cobsmith.language.scope import Scope, frames_of
from cobsmith.language.seats import Seat, argument_at
from cobsmith.profiles.games import Variant
from cobsmith.profiles.stock import Stock

_MOST_STRINGS = 8


class Hover(NamedTuple):
    start: int
    end: int
    title: str
    """A line of code, such as a command with its parameters."""
    lines: list[str]


class Usage(NamedTuple):
    label: str
    parameters: list[tuple[int, int]]
    """Where each lies in `label`."""
    active: int
    summary: str


def hover(
    document: Document, offset: int, scope: Scope, others: Iterable[Document] = ()
) -> Hover | None:
    """`others` are the add-on's other scripts."""
    if (directive := directive_on_line(document, offset)) is not None:
        start, end, found = directive
        return Hover(start, end, found.usage, [found.summary]) if start <= offset <= end else None
    if (command := document.command_at(offset)) is None:
        return None
    node, seat = argument_at(command, offset) or (command, None)
    start, end = node.start, node.start + len(node.text)
    if offset > end:
        return None
    if isinstance(node, Call):
        title = help_of(node, document.variant).usage
        held = [holding(node, document, others)] if isinstance(node, Variable) else []
        return Hover(start, end, title, [*held, *_about_call(node, document)])
    if seat is None:
        return None
    if seat.is_operator:
        meaning = operator_help(node.text.lower(), document.variant)
        return Hover(start, end, node.text, [meaning]) if meaning else None
    title = f"{seat.before[0].code if seat.before else seat.parameter.name}: {node.text}"
    lines = list(_about_literal(node, seat, document.variant, scope))
    return Hover(start, end, title.removeprefix(": "), lines)


def usage_at(document: Document, offset: int) -> Usage | None:
    """The innermost call that the word at the caret is an argument of."""
    caret = caret_at(document, offset)
    if caret is None or caret.seat is None:
        return None
    found = help_of(caret.seat.call, document.variant)
    spans, start = [], len(found.name) + 1
    for word in found.usage[start:].split():
        spans.append((start, start + len(word)))
        start += len(word) + 1
    return Usage(found.usage, spans, caret.seat.number, found.summary)


def _about_call(call: Call, document: Document) -> Iterator[str]:
    found = help_of(call, document.variant)
    if found.returns and not isinstance(call, Variable):
        yield f"Gives {' or '.join(dict.fromkeys(kind.phrase for kind in found.returns))}."
    yield found.summary
    if found.needs:
        yield f"Needs: {'; '.join(found.needs)}."
    for number, argument in enumerate(call.arguments[: len(found.parameters)]):
        seat = Seat(call, number)
        if isinstance(argument, Token) and (meaning := _meaning(argument, seat, document.variant)):
            yield f"{seat.parameter.name} {argument.text}: {meaning}"


def _meaning(token: Token, seat: Seat, variant: Variant) -> str | None:
    number, legend = integer_of(token), seat.legend(variant)
    return legend.spell(number) if legend and number is not None else None


def _about_literal(token: Token, seat: Seat, variant: Variant, scope: Scope) -> Iterator[str]:
    if meaning := _meaning(token, seat, variant):
        yield meaning
    site = classifier_site(seat.call, variant)
    if site and token in site.nodes and site.classifier:
        yield from _about_classifier(site.classifier, variant)
    for node, kind, name, _, _ in file_sites(seat.call, variant):
        if node is token and name:
            yield _about_file(name, kind, variant, scope)
    if seat.subject == "tag" and (tag := scope.tags.get(string_of(token) or "")):
        yield f"{count(len(tag.strings), 'string')} in {tag.file}"
        yield from (f'{n}: "{string}"' for n, string in enumerate(tag.strings[:_MOST_STRINGS]))


def _about_classifier(classifier: Classifier, variant: Variant) -> Iterator[str]:
    if own := stock_object(classifier, variant):
        yield f"{classifier} is {own}."
    elif classifier.has_wildcard:
        yield f"In {classifier}, 0 matches everything."


def _about_file(name: str, kind: FileKind, variant: Variant, scope: Scope) -> str:
    if (file := scope.file(name, kind, variant)) is None:
        is_stock = Stock.of(variant).file(*candidate_names(name, kind, variant)).is_listed
        return f"This {kind} comes with the game." if is_stock else f"There is no such {kind} here."
    if kind is not FileKind.SPRITE or not (frames := frames_of(file)):
        return file.name
    sizes = {(frame.width, frame.height) for frame in frames}
    width, height = map(max, zip(*sizes, strict=True))
    size = f"{'up to ' if len(sizes) > 1 else ''}{width} by {height} pixels"
    return f"{file.name}: {count(len(frames), 'frame')} of {size}"
