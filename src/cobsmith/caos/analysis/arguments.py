"""Which arguments of which commands hold a classifier or the name of a file."""

from collections.abc import Iterator
from enum import StrEnum
from functools import cache
from typing import NamedTuple

from cobsmith.caos.classifier import Classifier
from cobsmith.caos.syntax.tree import (
    Call,
    Token,
    TokenKind,
    integer_of,
    string_of,
)
from cobsmith.profiles.games import Variant

SOUND_COMMANDS = ("snde", "sndc", "sndl", "sndq")
_NEW_OBJECT = ("new: simp", "new: comp", "new: vhcl")


def _each(names: str, index: int) -> dict[str, int]:
    return dict.fromkeys(names.split(", "), index)


# The index of the family. The genus and the species follow it.
_CLASSIC_CLASSIFIERS = {
    **_each("scrp, scrx, enum, esee, etch, escn, rtar, star, totl, cls2", 0),
    **_each("dde: scrp, dde: gids spcs", 0),
}
_MODERN_CLASSIFIERS = {
    **dict.fromkeys(_NEW_OBJECT, 0),
    **_each("scrp, scrx, enum, esee, etch, epas, rtar, star, ttar, totl", 0),
    **_each("sorc, sorq, gids spcs, cacl, cati, dpas, gpas, wild", 0),
    **_each("ncls, pcls", 1),
}


class FileKind(StrEnum):
    SPRITE = "sprite"
    SOUND = "sound"
    BACKGROUND = "background"
    GENOME = "genome"
    SCRIPT = "script"


class ClassifierSite(NamedTuple):
    """Arguments that make up a classifier: three, or one packed number."""

    nodes: list[Call | Token]
    assigns: bool
    """Whether an object is being given this classifier."""

    @property
    def classifier(self) -> Classifier | None:
        """None if any of it is computed."""
        numbers = [number for number in map(integer_of, self.nodes) if number is not None]
        if len(numbers) < len(self.nodes):
            return None
        return Classifier.unpack(numbers[0]) if len(numbers) == 1 else Classifier(*numbers)


def classifier_site(call: Call, variant: Variant) -> ClassifierSite | None:
    arguments = call.arguments
    if variant.is_classic and call.name == "setv" and len(arguments) == 2:
        is_packed = isinstance(arguments[0], Call) and arguments[0].name == "clas"
        return ClassifierSite(arguments[1:], assigns=True) if is_packed else None
    index = (_CLASSIC_CLASSIFIERS if variant.is_classic else _MODERN_CLASSIFIERS).get(call.name)
    if index is None or len(arguments) < index + 3:
        return None
    return ClassifierSite(arguments[index : index + 3], call.name in (*_NEW_OBJECT, "cls2"))


class _FileArgument(NamedTuple):
    argument: int
    kind: FileKind
    first_frame: int | None = None
    frame_count: int | None = None
    """The indexes of the arguments that hold these. Without a count, one frame is meant."""


def _sprite(argument: int, first: int | None = None, count: int | None = None) -> _FileArgument:
    return _FileArgument(argument, FileKind.SPRITE, first, count)


_SOUND = (_FileArgument(0, FileKind.SOUND),)
_CLASSIC_FILES: dict[str, tuple[_FileArgument, ...]] = {
    **dict.fromkeys((*SOUND_COMMANDS, "plds", "sndv"), _SOUND),
    **dict.fromkeys((*_NEW_OBJECT, "new: lift", "new: scen"), (_sprite(0, 2, 1),)),
    **dict.fromkeys(("new: cbtn", "new: bkbd"), (_sprite(0, 2, 1),)),
    **dict.fromkeys(("new: cbub", "new: rain", "sys: conv"), (_sprite(0),)),
    "new: gene": (_FileArgument(0, FileKind.GENOME), _FileArgument(1, FileKind.GENOME)),
}
_MODERN_FILES: dict[str, tuple[_FileArgument, ...]] = {
    **dict.fromkeys(SOUND_COMMANDS, _SOUND),
    **dict.fromkeys(_NEW_OBJECT, (_sprite(3, 5, 4),)),
    **dict.fromkeys(("pat: dull", "pat: cmra", "pat: grph"), (_sprite(1, 2),)),
    "pat: butt": (_sprite(1, 2, 3),),
    "pat: text": (_sprite(1, 2), _sprite(7)),
    "pat: fixd": (_sprite(1, 2), _sprite(6)),
    "gall": (_sprite(0, 1),),
    "new: crag": (_sprite(5),),
    "addm": (_FileArgument(4, FileKind.BACKGROUND),),
    **dict.fromkeys(("addb", "bkgd"), (_FileArgument(1, FileKind.BACKGROUND),)),
    "gene load": (_FileArgument(2, FileKind.GENOME),),
    "ject": (_FileArgument(0, FileKind.SCRIPT),),
}
_SUFFIXES = {
    FileKind.SPRITE: (".c16", ".s16"),
    FileKind.SOUND: (".wav",),
    FileKind.BACKGROUND: (".blk",),
    FileKind.GENOME: (".gen",),
    FileKind.SCRIPT: ("",),
}
_CLASSIC_SPRITE_SUFFIXES = {Variant.C1: (".spr",), Variant.C2: (".s16",)}


@cache
def names_of_interest(variant: Variant) -> frozenset[str]:
    """The names for which `classifier_site` or `file_sites` may find something."""
    if variant.is_classic:
        return frozenset({"setv", *_CLASSIC_CLASSIFIERS, *_CLASSIC_FILES})
    return frozenset({*_MODERN_CLASSIFIERS, *_MODERN_FILES})


class FileSite(NamedTuple):
    node: Call | Token
    kind: FileKind
    name: str | None
    """None if it is computed."""
    frames: int | None


def file_sites(call: Call, variant: Variant) -> Iterator[FileSite]:
    for where in (_CLASSIC_FILES if variant.is_classic else _MODERN_FILES).get(call.name, ()):
        if where.argument < len(call.arguments):  # `bkgd` is also a value, with one argument.
            node = call.arguments[where.argument]
            name = _classic_name(node, where.kind) if variant.is_classic else string_of(node)
            if name != "":
                yield FileSite(node, where.kind, name, _frames_needed(call, where))


def candidate_names(name: str, kind: FileKind, variant: Variant) -> tuple[str, ...]:
    suffixes = _SUFFIXES[kind]
    if kind is FileKind.SPRITE:
        suffixes = _CLASSIC_SPRITE_SUFFIXES.get(variant, suffixes)
    elif kind is FileKind.SOUND:
        name = name[:4]
    return tuple(name + suffix for suffix in suffixes)


def _classic_name(node: Call | Token, kind: FileKind) -> str | None:
    if isinstance(node, Call):
        is_token = node.name == "tokn" and node.arguments
        return _classic_name(node.arguments[0], FileKind.SPRITE) if is_token else None
    if kind is FileKind.GENOME:
        return "" if integer_of(node) == 0 else None  # 0 means that there is no second parent.
    return str(node.value) if node.kind in (TokenKind.BRACKETS, TokenKind.STRING) else node.text


def _frames_needed(call: Call, where: _FileArgument) -> int | None:
    if where.first_frame is None:
        return None
    first = call.integers(where.first_frame, 1)
    count = [1] if where.frame_count is None else call.integers(where.frame_count, 1)
    return first[0] + count[0] if first and count else None
