"""The classifiers and files that a command's arguments name, as the table's references show."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple

from cobsmith.caos.classifier import Classifier
from cobsmith.caos.flow.values import Value
from cobsmith.caos.syntax.pieces import Piece, TokenKind
from cobsmith.caos.syntax.tree import Argument, Call, Token, Variable, integer_of, string_of
from cobsmith.formats.tokens import quoted
from cobsmith.profiles.games import Game, Variant


class FileKind(StrEnum):
    SPRITE = "sprite"
    SOUND = "sound"
    BACKGROUND = "background"
    GENOME = "genome"
    SCRIPT = "script"


_SUFFIXES = {
    FileKind.SPRITE: Game.DS.profile.sprite_suffixes,
    FileKind.SOUND: (".wav",),
    FileKind.BACKGROUND: (".blk",),
    FileKind.GENOME: (".gen",),
    FileKind.SCRIPT: ("",),
}


class ClassifierSite(NamedTuple):
    """Arguments that make up a classifier: three, or one packed number."""

    call: Call
    span: slice
    """Of the call's arguments."""
    assigns: bool
    """Whether an object is being given this classifier."""

    @property
    def nodes(self) -> Sequence[Argument]:
        return self.call.arguments[self.span]

    @property
    def classifier(self) -> Classifier | None:
        """None if any of it is computed."""
        numbers = self.call.integers(self.span.start, self.span.stop - self.span.start)
        if numbers is None:
            return None
        return Classifier.unpack(numbers[0]) if len(numbers) == 1 else Classifier(*numbers)


def classifier_site(call: Call, variant: Variant) -> ClassifierSite | None:
    operands = call.operands
    if variant.is_classic and call.name == "setv" and len(operands) == 2:
        is_packed = isinstance(operands[0], Call) and operands[0].name == "clas"
        return ClassifierSite(call, slice(1, 2), assigns=True) if is_packed else None
    for subject, (first, *_) in call.signature.references:
        if subject in ("classifier", "creates") and len(operands) >= first + 3:
            return ClassifierSite(call, slice(first, first + 3), assigns=subject == "creates")
    return None


class FileSite(NamedTuple):
    node: Argument
    kind: FileKind
    name: str | None
    """None if it is computed."""
    frames: int | None
    """How many frames the command asks of a sprite, if that is written out."""
    first_frame: int | None


def file_sites(call: Call, variant: Variant) -> Iterator[FileSite]:
    for subject, (index, *frame_indexes) in call.signature.references:
        if subject in _SUFFIXES and index < len(call.arguments):
            node, kind = call.arguments[index], FileKind(subject)
            name = _classic_name(node, kind) if variant.is_classic else string_of(node)
            if name != "":
                # A command that is still being typed may end before its first frame.
                given = call.integers(frame_indexes[0], 1) if frame_indexes else None
                first = given[0] if given else None
                yield FileSite(node, kind, name, _frames_needed(call, frame_indexes), first)


def candidate_names(name: str, kind: FileKind, variant: Variant) -> tuple[str, ...]:
    suffixes = _SUFFIXES[kind]
    if kind is FileKind.SPRITE:
        suffixes = variant.game.profile.sprite_suffixes
    elif kind is FileKind.SOUND:
        name = name[:4]
    return tuple(name + suffix for suffix in suffixes)


def _classic_name(node: Argument, kind: FileKind) -> str | None:
    if isinstance(node, Call):
        is_token = node.name == "tokn" and node.arguments
        return _classic_name(node.arguments[0], FileKind.SPRITE) if is_token else None
    if kind is FileKind.GENOME:
        return "" if integer_of(node) == 0 else None  # 0 means that there is no second parent.
    if not isinstance(node, Token):
        return None
    return str(node.value) if node.kind in (TokenKind.BRACKETS, TokenKind.STRING) else node.text


def _frames_needed(call: Call, indexes: list[int]) -> int | None:
    """`indexes` are of the first frame and the frame count. Without a count, one frame is meant."""
    numbers = [call.integers(index, 1) for index in indexes]
    if not numbers or None in numbers:
        return None
    return sum(number[0] for number in numbers if number) + (len(numbers) == 1)


def names_by_variable(call: Call, variant: Variant) -> bool:
    """Whether a variable stands for a number of a classifier or a script, or for a name."""
    variables = {index for index, each in enumerate(call.operands) if isinstance(each, Variable)}
    if not variables or call.name in ("scrx", "addm", "mapd"):
        return bool(variables)
    named = [reference.indexes[0] for reference in call.signature.references]
    if site := classifier_site(call, variant):
        named += range(site.span.start, site.span.stop)
    return not variables.isdisjoint(named)


def resolved_forms(call: Call, visits: Sequence[Sequence[Value]]) -> list[Call]:
    """Copies of `call` with a literal for each variable whose value is known, without repeats.

    `visits` has the values of the arguments for each time that the flow analysis came to the call.
    """
    forms = dict.fromkeys(tuple(map(_literal_text, values)) for values in visits)
    return [_with_literals(call, texts) for texts in forms] or [call]


def _literal_text(value: Value) -> str | None:
    if value.assumed or (value.integer is None and value.text is None):
        return None
    return str(value.integer) if value.text is None else quoted(value.text)


def _with_literals(call: Call, texts: Sequence[str | None]) -> Call:
    arguments = tuple(
        _literal(text, node) if text and isinstance(node, Variable) else node
        for node, text in zip(call.arguments, texts, strict=True)
    )
    return call.with_arguments(arguments)


def _literal(text: str, variable: Variable) -> Token:
    kind = TokenKind.STRING if text[0] == '"' else TokenKind.INTEGER
    return Token(Piece(" ", text, kind), variable.anchor, variable.distance)
