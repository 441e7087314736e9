"""Moving a classifier within one text: a script, a catalogue, or a file that quotes scripts.

Only the digits change. A number is followed only where the grammar shows that it is part of a
classifier; what merely looks like the classifier is left alone, and reported as a doubt.
"""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from cobsmith.caos.analysis.arguments import ClassifierSite, classifier_site
from cobsmith.caos.classifier import Classifier
from cobsmith.caos.syntax.parser import parse
from cobsmith.caos.syntax.tree import Argument, Call, Command, Program, Token, TokenKind, integer_of
from cobsmith.formats.catalogue import parse_catalogue
from cobsmith.limits import Limits
from cobsmith.profiles.games import Variant
from cobsmith.sourcetext import TextEdit

# The catalogue tags that the game finds by an object's classifier. A tool tip may add a part.
_HELP_TAG = r"(?:Agent Help|ToolTip) ({})(?: \d+)?"
_PART_NAMES = ("fmly", "gnus", "spcs")
# The ways in which PRAY source, directives and TOML quote a text. Each is tried in turn.
_QUOTED = (
    r'(?s)"""(.*?)"""',
    r"(?s)'''(.*?)'''",
    r'"((?:[^"\\\n]|\\.)*+)"?',
    r'(?s)"((?:[^"\\]|\\.)*+)"?',
    r"'([^'\n]*)'",
)
_ESCAPE = re.compile(r"(?s)\\(.)")


class Doubt(NamedTuple):
    message: str
    offset: int


@dataclass
class Proposal:
    edits: list[TextEdit] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)

    def include(self, inner: "Proposal", offset: int) -> None:
        """Add the proposal for a text that lies at `offset` in this one."""
        self.edits += [TextEdit(a + offset, b + offset, text) for a, b, text in inner.edits]
        self.doubts += [Doubt(message, at + offset) for message, at in inner.doubts]


@dataclass(frozen=True)
class Move:
    old: Classifier
    new: Classifier
    variant: Variant
    limits: Limits

    def in_script(self, text: str) -> Proposal:
        program = parse(text, self.variant, self.limits)
        return _ScriptMove(self, program).propose()

    def in_catalogue(self, text: str) -> Proposal:
        proposal = Proposal()
        for entry in parse_catalogue(text).entries:
            if edit := self.in_tag_name(text[entry.name_start : entry.name_end], entry.name_start):
                proposal.edits.append(edit)
            elif any(self.is_spelt_in(string) for string in (entry.name, *entry.strings)):
                message = f'the catalogue entry "{entry.name}" mentions {self.old}'
                proposal.doubts.append(Doubt(message, entry.name_start))
        return proposal

    def in_tag_name(self, name: str, offset: int) -> TextEdit | None:
        found = re.fullmatch(_HELP_TAG.format(self.old), name)
        return found and TextEdit(offset + found.start(1), offset + found.end(1), str(self.new))

    def in_quotations(self, text: str, scripts: Collection[str]) -> Proposal:
        """For a manifest or a source, where some of the strings are among `scripts`."""
        proposal, wanted, seen = Proposal(), set(map(essence, scripts)), set()
        for quoted in (found for pattern in _QUOTED for found in re.finditer(pattern, text)):
            for code in (quoted[1], _unescaped(quoted[1])):
                if quoted.start(1) not in seen and essence(code) in wanted:
                    seen.add(quoted.start(1))
                    proposal.include(self.in_script(code), quoted.start(1))
        return proposal

    def is_spelt_in(self, text: str) -> bool:
        return bool(re.search(r"(?<!\d){}[ ,]+{}[ ,]+{}(?!\d)".format(*self.old), text))


def essence(code: str) -> str:
    """What stays the same however a script is laid out."""
    return re.sub(r"[\s,]+", "", code)


def _unescaped(quoted: str) -> str:
    """Each escape becomes a space and its character, so that no offset moves."""
    meanings = {"n": "\n", "r": "\r", "t": "\t"}
    return _ESCAPE.sub(lambda found: " " + meanings.get(found[1], found[1]), quoted)


class _ScriptMove:
    def __init__(self, move: Move, program: Program) -> None:
        self._move = move
        self._program = program
        self._proposal = Proposal()
        self._followed: set[Argument] = set()

    def propose(self) -> Proposal:
        for command in self._program.commands:
            if command.condition:
                self._condition(command)
            for call in command.calls():
                self._call(call)
        self._unparsed_mentions()
        return self._proposal

    def _call(self, call: Call) -> None:
        old = self._move.old
        if site := classifier_site(call, self._move.variant):
            self._site(site, call)
        for index, argument in enumerate(call.arguments):
            if isinstance(argument, Token) and argument.kind is TokenKind.STRING:
                self._string(argument, is_code=(call.name, index) == ("caos", 4))
        if call.name == "setv" and call.arguments[1:] and self._is_old(call.arguments[-1]):
            self._doubt(f"this number is kept in a variable, and may stand for {old}", call)

    def _site(self, site: ClassifierSite, call: Call) -> None:
        found, old, new = site.classifier, self._move.old, self._move.new
        if found == old:
            self._replace(site.nodes)
        elif found is None:
            if self._may_be_old(site.nodes):
                self._doubt(f'this "{call.name}" computes a classifier, which may be {old}', call)
        elif found.covers(old) and not found.covers(new):
            self._doubt(f'"{call.name} {found}" takes in {old}, but not {new}', call)

    def _may_be_old(self, nodes: list[Argument]) -> bool:
        parts = zip(map(integer_of, nodes), self._move.old, strict=False)
        return all(number in (None, part) for number, part in parts)

    def _is_old(self, node: Argument) -> bool:
        """Whether a number not yet followed is the old classifier packed, or surely its species."""
        number, old = integer_of(node), self._move.old
        if number is None or node in self._followed:
            return False
        if self._move.variant is Variant.C1:
            return Classifier.unpack(number) == old
        return number == old.species > 255

    def _condition(self, command: Command) -> None:
        tested = dict(_equality_tests(command))
        for node, name in tested.items():
            if name == "clas" and Classifier.unpack(integer_of(node) or 0) == self._move.old:
                self._replace([node])
        matches = [
            [node for node, name in tested.items() if (name, integer_of(node)) == wanted]
            for wanted in zip(_PART_NAMES, self._move.old, strict=True)
        ]
        # With a second species in the condition, the family and genus must stay as they are.
        names = sorted(name for name in tested.values() if name in _PART_NAMES)
        same_genus = self._move.old[:2] == self._move.new[:2]
        if all(matches) and (names == list(_PART_NAMES) or (same_genus and len(matches[2]) == 1)):
            self._replace([nodes[0] for nodes in matches])
            return
        for node in matches[2]:
            self._doubt(f"this tests the species alone, and may mean {self._move.old}", node)

    def _string(self, token: Token, *, is_code: bool) -> None:
        move = self._move
        if edit := move.in_tag_name(token.text[1:-1], token.start + 1):
            self._proposal.edits.append(edit)
        elif is_code and move.is_spelt_in(token.text):
            self._proposal.include(move.in_script(_unescaped(token.text[1:-1])), token.start + 1)
        elif move.is_spelt_in(token.text):
            self._doubt(f"this string mentions {move.old}", token)

    def _unparsed_mentions(self) -> None:
        text, moved = self._program.text, {edit.end for edit in self._proposal.edits}
        for problem in self._program.errors:
            nearby = re.match(r"[^\r\n,]*", text[problem.start : problem.start + 80])
            line = nearby[0] if nearby else ""
            untouched = moved.isdisjoint(range(problem.start, problem.start + len(line) + 1))
            if untouched and self._move.is_spelt_in(line):
                message = f"{self._move.old} is in code that cannot be read: {problem.message}"
                self._proposal.doubts.append(Doubt(message, problem.start))

    def _replace(self, nodes: list[Argument]) -> None:
        numbers = list(self._move.new)
        if len(nodes) == 1:
            packed = self._move.new.packed | (integer_of(nodes[0]) or 0) & 0xFF
            numbers = [packed - 2**32 if packed >= 2**31 else packed]
        self._followed.update(nodes)
        for node, number in zip(nodes, numbers, strict=True):
            if integer_of(node) != number:
                self._proposal.edits.append(TextEdit(node.start, node.end, str(number)))

    def _doubt(self, message: str, node: Argument) -> None:
        self._proposal.doubts.append(Doubt(message, node.start))


def _equality_tests(command: Command) -> Iterator[tuple[Argument, str]]:
    """Each number that a condition compares with a name, and that name."""
    for test in command.condition.comparisons if command.condition else ():
        if len(test.arguments) == 3 and test.operator in ("eq", "ne"):
            for named, number in ((test.left, test.right), (test.right, test.left)):
                if isinstance(named, Call) and integer_of(number) is not None:
                    yield number, named.name
