"""Moving a classifier within one text: a script or a catalogue.

Only the digits change. A number is followed only where the grammar shows that it is part of a
classifier; what merely looks like the classifier is left alone, with a warning.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from cobsmith.caos.analysis.arguments import ClassifierSite, classifier_site
from cobsmith.caos.classifier import Classifier
from cobsmith.caos.syntax.parser import parse
from cobsmith.caos.syntax.pieces import TokenKind
from cobsmith.caos.syntax.tree import Argument, Call, Command, Program, Token, integer_of
from cobsmith.diagnostics import Diagnostic, Location
from cobsmith.edits.renumber.variables import KnownSite, known_sites
from cobsmith.formats.catalogue import parse_catalogue
from cobsmith.limits import Limits
from cobsmith.profiles.games import Variant
from cobsmith.sourcetext import TextEdit

LEFT_ALONE = "it was left as it is; if it is meant, change it by hand"

# The catalogue tags that the game finds by an object's classifier. A tool tip may add a part.
_HELP_TAG = r"(?:Agent Help|ToolTip) ({})(?: \d+)?"
_PART_NAMES = ("fmly", "gnus", "spcs")
_ESCAPE = re.compile(r"(?s)\\(.)")


def classifier_in_tag(name: str) -> str | None:
    """The classifier of the objects whose help a catalogue tag is, if it is such a tag."""
    found = re.fullmatch(_HELP_TAG.format(r"[0-9]{1,10} [0-9]{1,10} [0-9]{1,10}"), name)
    return found[1] if found else None


@dataclass
class Renumbering:
    """What moving a classifier does to one text."""

    edits: list[TextEdit] = field(default_factory=list)
    warnings: list[Diagnostic] = field(default_factory=list)
    """Each is located by its offset in the text alone."""

    def warn(self, message: str, offset: int) -> None:
        self.warnings.append(Diagnostic(message, Location(offset=offset), LEFT_ALONE))

    def include(self, inner: "Renumbering", offset: int) -> None:
        """Add the renumbering of a text that lies at `offset` in this text."""
        self.edits += [TextEdit(a + offset, b + offset, text) for a, b, text in inner.edits]
        for warning in inner.warnings:
            self.warn(warning.message, offset + (warning.at.offset or 0))


@dataclass(frozen=True)
class Move:
    old: Classifier
    new: Classifier
    variant: Variant
    limits: Limits

    def in_script(self, text: str) -> Renumbering:
        program = parse(text, self.variant, self.limits)
        return _ScriptMove(self, program).run()

    def in_catalogue(self, text: str) -> Renumbering:
        renumbering = Renumbering()
        for entry in parse_catalogue(text).entries:
            if edit := self.in_tag_name(text[entry.name_start : entry.name_end], entry.name_start):
                renumbering.edits.append(edit)
            elif any(self.is_spelt_in(string) for string in (entry.name, *entry.strings)):
                message = f'the catalogue entry "{entry.name}" mentions {self.old}'
                renumbering.warn(message, entry.name_start)
        return renumbering

    def in_tag_name(self, name: str, offset: int) -> TextEdit | None:
        found = re.fullmatch(_HELP_TAG.format(self.old), name)
        return found and TextEdit(offset + found.start(1), offset + found.end(1), str(self.new))

    def is_spelt_in(self, text: str) -> bool:
        return bool(re.search(r"(?<!\d){}[ ,]+{}[ ,]+{}(?!\d)".format(*self.old), text))


def _unescaped(quoted: str) -> str:
    """Each escape becomes a space and its character, so that no offset moves."""
    meanings = {"n": "\n", "r": "\r", "t": "\t"}
    return _ESCAPE.sub(lambda found: " " + meanings.get(found[1], found[1]), quoted)


class _ScriptMove:
    def __init__(self, move: Move, program: Program) -> None:
        self._move = move
        self._program = program
        self._renumbering = Renumbering()
        self._followed: set[Argument] = set()
        self._known: dict[Call, KnownSite] = {}

    def run(self) -> Renumbering:
        for script in self._program.scripts:
            self._known |= known_sites(script, self._move.variant)
        for call, site in self._known.items():
            self._known_site(site, call)
        for command in self._program.commands:
            if command.condition:
                self._condition(command)
            for call in command.calls():
                self._call(call)
        self._unparsed_mentions()
        return self._renumbering

    def _call(self, call: Call) -> None:
        old = self._move.old
        if call not in self._known and (site := classifier_site(call, self._move.variant)):
            self._site(site, call)
        for index, argument in enumerate(call.arguments):
            if isinstance(argument, Token) and argument.kind is TokenKind.STRING:
                self._string(argument, is_code=(call.name, index) == ("caos", 4))
        if call.name == "setv" and call.arguments[1:] and self._is_old(call.arguments[-1]):
            self._warn(f"this number is kept in a variable, and may stand for {old}", call)

    def _site(self, site: ClassifierSite, call: Call) -> None:
        found, old = site.classifier, self._move.old
        if found == old:
            self._replace(site.nodes)
        elif found is None:
            if self._may_be_old(site.nodes):
                self._warn(f'this "{call.name}" computes a classifier, which may be {old}', call)
        else:
            self._wildcard(found, call)

    def _known_site(self, site: KnownSite, call: Call) -> None:
        old = self._move.old
        if site.classifiers == {old} and site.literals:
            self._replace(site.literals)
        elif old in site.classifiers:
            self._warn(f'this "{call.name}" gets {old} from a variable that has other uses', call)
        for found in sorted(site.classifiers - {old}):
            self._wildcard(found, call)

    def _wildcard(self, found: Classifier, call: Call) -> None:
        old, new = self._move.old, self._move.new
        if found.covers(old) and not found.covers(new):
            self._warn(f'"{call.name} {found}" takes in {old}, but not {new}', call)

    def _may_be_old(self, nodes: Sequence[Argument]) -> bool:
        parts = zip(map(integer_of, nodes), self._move.old, strict=False)
        return all(number in (None, part) for number, part in parts)

    def _is_old(self, node: Argument) -> bool:
        """Whether a number not yet followed is the old classifier packed, or surely its species."""
        number, old = integer_of(node), self._move.old
        if number is None or node in self._followed:
            return False
        if self._move.variant is Variant.C1:
            return Classifier.unpack(number) == old
        return number == old.species and number > 255  # A small number could be anything.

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
            self._warn(f"this tests the species alone, and may mean {self._move.old}", node)

    def _string(self, token: Token, *, is_code: bool) -> None:
        move = self._move
        if edit := move.in_tag_name(token.text[1:-1], token.start + 1):
            self._renumbering.edits.append(edit)
        elif is_code and move.is_spelt_in(token.text):
            self._renumbering.include(move.in_script(_unescaped(token.text[1:-1])), token.start + 1)
        elif move.is_spelt_in(token.text):
            self._warn(f"this string mentions {move.old}", token)

    def _unparsed_mentions(self) -> None:
        text, moved = self._program.text, {edit.end for edit in self._renumbering.edits}
        for problem in self._program.errors:
            nearby = re.match(r"[^\r\n,]*", text[problem.start : problem.start + 80])
            line = nearby[0] if nearby else ""
            untouched = moved.isdisjoint(range(problem.start, problem.start + len(line) + 1))
            if untouched and self._move.is_spelt_in(line):
                message = f"{self._move.old} is in code that cannot be read: {problem.message}"
                self._renumbering.warn(message, problem.start)

    def _replace(self, nodes: Sequence[Argument]) -> None:
        numbers = list(self._move.new)
        if len(nodes) == 1:
            packed = self._move.new.packed | (integer_of(nodes[0]) or 0) & 0xFF
            numbers = [packed - 2**32 if packed >= 2**31 else packed]
        self._followed.update(nodes)
        for node, number in zip(nodes, numbers, strict=True):
            if integer_of(node) != number:
                self._renumbering.edits.append(TextEdit(node.start, node.end, str(number)))

    def _warn(self, message: str, node: Argument) -> None:
        self._renumbering.warn(message, node.start)


def _equality_tests(command: Command) -> Iterator[tuple[Argument, str]]:
    """Each number that a condition compares with a name, and that name."""
    for test in command.condition.comparisons if command.condition else ():
        if len(test.arguments) == 3 and test.operator in ("eq", "ne"):
            for named, number in ((test.left, test.right), (test.right, test.left)):
                if isinstance(named, Call) and integer_of(number) is not None:
                    yield number, named.name
