"""A game that has been opened: its ledger, what its folders hold, and the edits planned so far."""

from collections.abc import Iterable
from functools import cached_property

from cobsmith.diagnostics import Diagnostic
from cobsmith.game.installation import Installation
from cobsmith.game.ledger.changeset import ChangeSet
from cobsmith.game.ledger.plan import Plan
from cobsmith.game.ledger.store import Store
from cobsmith.game.ledger.transaction import Proposal, recover
from cobsmith.game.state.ownership import Owners
from cobsmith.game.state.scan import GameScan, InstalledAddOn
from cobsmith.limits import DEFAULT_LIMITS, Limits
from cobsmith.progress import Progress, no_progress


class OpenGame:
    """It only reads. Planners edit `changes` and `owners`, and `plan` gives the outcome."""

    def __init__(self, installation: Installation, limits: Limits, progress: Progress) -> None:
        self.installation = installation
        self.limits = limits
        self.progress = progress
        self.warnings = list(installation.warnings)
        """What the player should know about the game itself, whatever is planned."""
        self.store = Store(installation)
        ledger = self.store.read_ledger()
        self.changes = ChangeSet(installation, limits)
        self.owners = Owners(ledger.packages, self.changes)
        self.owners.follow_the_player()
        self.ledger = ledger._replace(packages=dict(self.owners.packages))

    @cached_property
    def scan(self) -> GameScan:
        """Made when first needed, since it opens every add-on."""
        return GameScan(self.installation, self.limits, self.progress)

    def untouched_addons(self, *, with_disabled: bool = False) -> list[InstalledAddOn]:
        """The add-ons that the planned edits neither replace nor remove."""
        addons = self.scan.all_addons if with_disabled else self.scan.addons
        return [each for each in addons if not self.changes.alters(each.path)]

    def plan(
        self, summary: str, warnings: Iterable[Diagnostic] = (), *, is_undo: bool = False
    ) -> Plan:
        changes, packages = self.changes.differences(), self.owners.packages
        proposal = None
        if changes or is_undo or packages != self.ledger.packages:
            readers = self.changes.readers()
            proposal = Proposal(summary, self.ledger.revision, changes, readers, packages, is_undo)
        return Plan(
            installation=self.installation,
            summary=summary,
            actions=self.changes.actions(),
            proposal=proposal,
            warnings=[*self.warnings, *warnings],
        )


def open_game(
    installation: Installation, limits: Limits = DEFAULT_LIMITS, progress: Progress = no_progress
) -> OpenGame:
    """Finish or reverse any transaction that was cut short, and then read the game."""
    notes = recover(installation)
    game = OpenGame(installation, limits, progress)
    game.warnings += notes
    return game
