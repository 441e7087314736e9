"""A move: something that an add-on claims gets another name or number."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from cobsmith.claims.records import Claim, ClaimKind, Summary
from cobsmith.files.names import name_key


class MoveKind(StrEnum):
    """In the order of making them, since a move may end or start a clash of a later kind."""

    SLOT = "slot"
    """Written like `norn-d`."""
    CLASSIFIER = "classifier"
    FILE = "file"
    """A sprite, sound or other asset. A catalogue takes its translations along."""
    TAG = "tag"
    AGENT = "agent"
    ADDON_FILE = "addon-file"
    """The name of the add-on's own file."""


_NOUNS = {
    MoveKind.SLOT: "breed slot {}",
    MoveKind.CLASSIFIER: "classifier {}",
    MoveKind.FILE: "{}",
    MoveKind.TAG: 'catalogue tag "{}"',
    MoveKind.AGENT: 'agent name "{}"',
    MoveKind.ADDON_FILE: "file name {}",
}


class ClaimMove(NamedTuple):
    kind: MoveKind
    old: str
    new: str

    def __str__(self) -> str:
        new = f'"{self.new}"' if self.kind in (MoveKind.TAG, MoveKind.AGENT) else self.new
        return f"{described(self.kind, self.old)} becomes {new}"


def described(kind: MoveKind, name: str) -> str:
    """Such as `classifier 2 21 1000`."""
    return _NOUNS[kind].format(name)


def before_moves(summary: Summary, moves: Sequence[ClaimMove]) -> Summary:
    """A moved add-on's summary with the names by which its other versions are recognised."""
    for move in reversed(moves):
        if move.kind is MoveKind.ADDON_FILE:
            summary = summary._replace(file_name=move.old)
        else:
            summary = summary._replace(claims=tuple(_before(c, move) for c in summary.claims))
    return summary


def _before(claim: Claim, move: ClaimMove) -> Claim:
    match move.kind, claim.kind:
        case MoveKind.CLASSIFIER, ClaimKind.SCRIPT if claim.name.startswith(f"{move.new} "):
            return claim._replace(name=move.old + claim.name.removeprefix(move.new))
        case (MoveKind.CLASSIFIER, ClaimKind.OBJECT) | (MoveKind.AGENT, ClaimKind.AGENT):
            return claim._replace(name=move.old) if claim.name == move.new else claim
        case MoveKind.FILE, ClaimKind.FILE if name_key(claim.name) == name_key(move.new):
            return claim._replace(name=move.old.lower())
    return claim
