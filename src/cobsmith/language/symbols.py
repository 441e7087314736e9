"""The things that a script names, and the places where each is defined and used."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from cobsmith.caos.analysis.arguments import classifier_site
from cobsmith.caos.classifier import ANY_AGENT, Classifier
from cobsmith.caos.commands import ArgumentType
from cobsmith.caos.events import event_of_message
from cobsmith.caos.flow.analysis import first_pass
from cobsmith.caos.flow.trace import Sent
from cobsmith.caos.syntax.tree import Call, Command, ScriptSlice, Token, integer_of, string_of
from cobsmith.language.document import Document, Stretch
from cobsmith.language.scope import Scope
from cobsmith.language.seats import seated


class Label(NamedTuple):
    script: ScriptSlice
    name: str

    def __str__(self) -> str:
        return self.name


class Event(NamedTuple):
    """What a message starts, and what an event script is for."""

    receiver: Classifier
    """With 0 for whatever is not known."""
    number: int


Symbol = Label | Classifier | Event | str
"""A string is a catalogue tag."""


class Occurrence(NamedTuple):
    symbol: Symbol
    at: Stretch
    defines: bool = False


def occurrence_at(document: Document, offset: int) -> Occurrence | None:
    command, script = document.command_at(offset), document.script_at(offset)
    found = _Finder(document).in_command(command, script) if command and script else ()
    return next((each for each in found if each.at.start <= offset <= each.at.end), None)


def definitions(
    document: Document, offset: int, scope: Scope, others: Sequence[Document] = ()
) -> list[Stretch]:
    """`others` are the add-on's other scripts."""
    if (here := occurrence_at(document, offset)) is None:
        return []
    found = list(occurrences(here.symbol, [document, *others], scope))
    defining = [each.at for each in found if each.defines]
    if isinstance(here.symbol, Classifier) and not defining:
        # Nothing here creates such agents, so their scripts are the next best thing.
        scripts = ((d, s) for d in (document, *others) for s in d.program.scripts)
        return [
            Stretch(each.source, script.start, script.body_start)
            for each, script in scripts
            if script.key and script.key.classifier == here.symbol
        ]
    return defining


def references(
    document: Document, offset: int, scope: Scope, others: Sequence[Document] = ()
) -> list[Occurrence]:
    here = occurrence_at(document, offset)
    return list(occurrences(here.symbol, [document, *others], scope)) if here else []


def occurrences(
    symbol: Symbol, documents: Iterable[Document], scope: Scope
) -> Iterator[Occurrence]:
    if isinstance(symbol, str) and (tag := scope.tags.get(symbol)):
        yield Occurrence(symbol, tag.name, defines=True)
    for document in documents:
        finder = _Finder(document)
        for command, script in document.commands():
            found = finder.in_command(command, script)
            yield from (each for each in found if _is_same(each.symbol, symbol))


def _is_same(first: Symbol, second: Symbol) -> bool:
    if isinstance(first, Event) and isinstance(second, Event):
        parts = zip(first.receiver, second.receiver, strict=True)
        return first.number == second.number and all(
            0 in pair or len({*pair}) == 1 for pair in parts
        )
    return first == second


class _Finder:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._receivers = cache(self._follow_messages)

    def in_command(self, command: Command, script: ScriptSlice) -> Iterator[Occurrence]:
        source = self._document.source
        for call in command.calls():
            site = classifier_site(call, self._document.variant)
            if site and (classifier := site.classifier):
                at = Stretch(source, site.nodes[0].start, site.nodes[-1].end)
                yield Occurrence(classifier, at, site.assigns)
        for node, seat in seated(command):
            if not isinstance(node, Token):
                continue
            at, number = Stretch(source, node.start, node.end), integer_of(node)
            if seat.grammar is ArgumentType.LABEL:
                yield Occurrence(Label(script, node.text), at, command.name == "subr")
            elif seat.subject == "tag" and (tag := string_of(node)):
                yield Occurrence(tag, at)
            elif number is not None and seat.names_event:
                is_message = seat.parameter.name.startswith("message")
                event = event_of_message(number) if is_message else number
                receiver = self._receiver(seat.call, script)
                yield Occurrence(Event(receiver, event), at, command.name == "scrp")

    def _receiver(self, call: Call, script: ScriptSlice) -> Classifier:
        if site := classifier_site(call, self._document.variant):
            return site.classifier or ANY_AGENT
        known = self._receivers(script).get(call, set())
        return next(iter(known)) if len(known) == 1 else ANY_AGENT

    def _follow_messages(self, script: ScriptSlice) -> dict[Call, set[Classifier]]:
        receivers: dict[Call, set[Classifier]] = {}
        for sent in first_pass(script, self._document.variant).of(Sent):
            receivers.setdefault(sent.command, set()).add(sent.agent.classifier or ANY_AGENT)
        return receivers
