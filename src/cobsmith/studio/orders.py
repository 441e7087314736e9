"""An install as the player has asked for it, with all that they have decided about it since.

Each decision makes a new order, so a plan that is open in another tab keeps its meaning.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from cobsmith.game.installation import Installation
from cobsmith.game.ledger.plan import Plan
from cobsmith.limits import Limits
from cobsmith.operations.game import plan_install


@dataclass(frozen=True)
class Decisions:
    """The arguments of `plan_install` of the same names."""

    leave: tuple[str, ...] = ()
    skip_refused: bool = False
    settle: bool = False
    change: tuple[str, ...] = ()
    instead_of: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return any(vars(self).values())


@dataclass(frozen=True)
class Order:
    game: Installation
    paths: Sequence[Path]
    only: Sequence[str] = ()
    whole: Sequence[Path] = ()
    suited: Sequence[Installation] = ()
    """The player's other games that would take what this game refuses."""
    pages: Mapping[str, str] = field(default_factory=dict)
    """The address of each file that has a page."""
    decisions: Decisions = field(default_factory=Decisions)

    def plan(self, limits: Limits) -> Plan:
        return plan_install(
            self.paths,
            self.game.root,
            self.game.game,
            only=self.only,
            whole=self.whole,
            limits=limits,
            **vars(self.decisions),
        )

    def brings(self, file: str) -> bool:
        return any(map(Path(file).is_relative_to, self.paths))

    def deciding(self, decisions: Decisions) -> "Order":
        return replace(self, decisions=decisions)

    def for_game(self, game: Installation) -> "Order":
        """What was decided for one game does not hold for another."""
        suited = [each for each in self.suited if each.root != game.root]
        return replace(self, game=game, suited=suited, decisions=Decisions())
