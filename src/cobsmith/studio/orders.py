"""A change as the player has asked for it, with all that they have decided about it since.

Each decision makes a new order, so a plan that is open in another tab keeps its meaning.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import ClassVar, Self

from cobsmith.game.installation import Installation
from cobsmith.game.ledger.plan import UNDECIDED, Decisions, Plan
from cobsmith.game.state.filenames import is_hidden
from cobsmith.limits import Limits
from cobsmith.operations.game import plan_install
from cobsmith.operations.sets import plan_enable, plan_use_set
from cobsmith.progress import Progress


@dataclass(frozen=True)
class Order(ABC):
    verb: ClassVar[str]
    """On the button that carries the plan out."""
    installs: ClassVar[bool] = False
    """Whether its newcomers are downloads. Otherwise they are disabled add-ons."""

    game: Installation
    decisions: Decisions = field(default=UNDECIDED, kw_only=True)
    suited: Sequence[Installation] = field(default=(), kw_only=True)
    """The player's other games that would take what this game refuses."""
    pages: Mapping[str, str] = field(default_factory=dict, kw_only=True)
    """The address of each downloaded file that has a page."""

    @abstractmethod
    def plan(self, limits: Limits, progress: Progress) -> Plan: ...

    def brings(self, file: str) -> bool:
        """Whether the file is a newcomer's."""
        return is_hidden(Path(file))

    @property
    def has_decisions(self) -> bool:
        return self.decisions != UNDECIDED

    def deciding(self, decisions: Decisions) -> Self:
        return replace(self, decisions=decisions)

    def for_game(self, game: Installation) -> Self:
        """What was decided for one game does not hold for another."""
        suited = [each for each in self.suited if each.root != game.root]
        return replace(self, game=game, suited=suited, decisions=UNDECIDED)


@dataclass(frozen=True)
class InstallOrder(Order):
    verb = "Install"
    installs = True

    paths: Sequence[Path]
    only: Sequence[str] = ()
    whole: Sequence[Path] = ()

    def plan(self, limits: Limits, progress: Progress) -> Plan:
        return plan_install(
            self.paths,
            self.game.root,
            self.game.game,
            only=self.only,
            whole=self.whole,
            decisions=self.decisions,
            limits=limits,
            progress=progress,
        )

    def brings(self, file: str) -> bool:
        return any(map(Path(file).is_relative_to, self.paths))


@dataclass(frozen=True)
class EnableOrder(Order):
    verb = "Enable"

    name: str

    def plan(self, limits: Limits, progress: Progress) -> Plan:
        root, game = self.game.root, self.game.game
        return plan_enable(
            [self.name], root, game, decisions=self.decisions, limits=limits, progress=progress
        )


@dataclass(frozen=True)
class SetOrder(Order):
    verb = "Switch"

    name: str

    def plan(self, limits: Limits, progress: Progress) -> Plan:
        root, game = self.game.root, self.game.game
        return plan_use_set(
            self.name, root, game, decisions=self.decisions, limits=limits, progress=progress
        )
