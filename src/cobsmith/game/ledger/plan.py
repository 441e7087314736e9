"""What would be done to a game's folders, as it is put to the player beforehand."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from cobsmith.diagnostics import Diagnostic
from cobsmith.edits.settle.moves import ClaimMove
from cobsmith.game.installation import Installation
from cobsmith.game.ledger.transaction import Proposal
from cobsmith.remedies import Means, offers
from cobsmith.rules.findings import Finding


class Verb(StrEnum):
    ADD = "add"
    REPLACE = "replace"
    REMOVE = "remove"
    RESTORE = "restore"
    KEEP = "keep"
    """A file in the game that stays as it is."""
    SKIP = "skip"
    """A file of the download that is left out."""


class Action(NamedTuple):
    verb: Verb
    path: str
    """As shown to the player."""
    reason: str
    target: Path | None = None
    """The file in the game. None for a file that is skipped."""


class Choice(NamedTuple):
    """What a plan takes or leaves out whole, such as an add-on with its loose files."""

    key: str
    """The same each time that the plan is made."""
    name: str
    """As shown to the player."""
    reasons: tuple[Diagnostic, ...] = ()
    """Why it is left out. Empty if it is taken."""


class Decisions(NamedTuple):
    """What the player has decided about a plan's clashes and refusals, to have it made again.

    Files are named as a clash names them. A newcomer is being installed, or being enabled.
    """

    leave: tuple[str, ...] = ()
    """The newcomers that are not wanted, by their files or by the keys of the plan's `choices`."""
    instead_of: tuple[str, ...] = ()
    """The add-ons that make way: an install uninstalls them, and enabling disables them."""
    settle: bool = False
    """Whether each newcomer that clashes is changed, so that both sides work."""
    change: tuple[str, ...] = ()
    """The files of the sides to change in that way, newcomers or not."""
    skip_refused: bool = False
    """Whether an install leaves out whatever would need force."""


UNDECIDED = Decisions()


class PlannedMove(NamedTuple):
    """A change to an add-on that settles a clash."""

    addon: str
    move: ClaimMove
    is_repeated: bool = False
    """Whether it is made because the installed version had it."""


@dataclass(frozen=True, kw_only=True)
class Plan:
    installation: Installation
    summary: str
    """Such as `install Ball`."""
    actions: list[Action]
    proposal: Proposal | None
    """None if there is nothing to do."""
    warnings: Sequence[Diagnostic]
    refusals: Sequence[Diagnostic] = ()
    """Reasons to stop, such as an add-on for another game."""
    clashes: Sequence[Finding] = ()
    findings: Sequence[Finding] = ()
    """Faults that are no reason to stop."""
    choices: Sequence[Choice] = ()
    moves: Sequence[PlannedMove] = ()
    unsettled: Sequence[Diagnostic] = ()
    """Why a side of a clash was not changed. It is the clash that may be a reason to stop."""

    @property
    def left_out(self) -> list[Choice]:
        """What was asked for, and is not part of the plan."""
        return [choice for choice in self.choices if choice.reasons]

    @property
    def may_settle(self) -> bool:
        """Whether settling is a way out of something that stops the plan, or that it leaves out."""
        reasons = (*self.refusals, *(each for choice in self.choices for each in choice.reasons))
        remedies = (*(each.remedy for each in reasons), *(each.remedy for each in self.clashes))
        return any(offers(remedy, Means.SETTLE) for remedy in remedies)

    def followed_by(self, later: "Plan") -> "Plan":
        """As one plan. `later` was made on the same open game, so it has the actions of both."""
        summary = f"{self.summary}, {later.summary}"
        return replace(
            later,
            summary=summary,
            proposal=later.proposal and later.proposal._replace(summary=summary),
            warnings=list(dict.fromkeys([*self.warnings, *later.warnings])),
            refusals=[*self.refusals, *later.refusals],
        )

    @property
    def needs_force(self) -> bool:
        """Whether the actions are carried out only if the player insists."""
        return bool(self.refusals or self.clashes)
