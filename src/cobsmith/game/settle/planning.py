"""The plans that settle: of an install, and of a game as it is.

Both end in the ordinary installer, so a settled add-on is a package like any other, and its plan is
checked by the same rules.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from cobsmith.diagnostics import Diagnostic, Location, Severity
from cobsmith.edits.reslot.addon import BreedMove, consequences
from cobsmith.edits.settle.moves import MoveKind
from cobsmith.errors import CobsmithError
from cobsmith.game.install.downloads import Gathered
from cobsmith.game.install.install import install
from cobsmith.game.install.parcels import Parcel
from cobsmith.game.ledger.plan import Decisions, Plan, PlannedMove
from cobsmith.game.settle.moving import Moved, Precedents, make_moves, place_of
from cobsmith.game.settle.parties import Party, installed_parties
from cobsmith.game.settle.settler import settle
from cobsmith.game.state.open_game import OpenGame
from cobsmith.game.state.packed_files import suits
from cobsmith.profiles.breeds import Breed
from cobsmith.remedies import Means, by, either

_IN_A_WORLD = (MoveKind.CLASSIFIER, MoveKind.FILE, MoveKind.TAG)


def install_with_moves(
    game: OpenGame,
    gathered: Gathered,
    parcels: Sequence[Parcel],
    decisions: Decisions,
) -> Plan:
    """Another version of a settled add-on always gets its moves."""
    planner = _Planner(game)
    parcels = [planner.repeat_moves(parcel) for parcel in parcels]
    if decisions.settle or decisions.change:
        fitting = (
            p for p in parcels if not p.candidate or suits(p.candidate.addon, game.installation)
        )
        newcomers = [Party(game, parcel) for parcel in fitting]
        parties = [*reversed(newcomers), *installed_parties(game, parcels)]
        movers = planner.movers(parties, newcomers[::-1], decisions)
        parcels = planner.settle(parcels, parties, movers)
    return explained(planner.plan(gathered, parcels), decisions)


def settle_installed(game: OpenGame, picked: Collection[str] = ()) -> Plan:
    """With nothing `picked`, the side that came last moves, or else the side that can."""
    planner, parties = _Planner(game), installed_parties(game, ())
    parcels = planner.settle(
        [], parties, planner.with_files(parties, picked) if picked else parties
    )
    plan = planner.plan(Gathered([], []), parcels)
    # What still clashes was there before, and is no reason to stop.
    return replace(plan, summary=plan.summary if parcels else "settle", clashes=(), findings=())


def settle_returning(game: OpenGame, returning: Collection[Path], decisions: Decisions) -> Plan:
    """Of these disabled add-ons, those that move are enabled too. The others stay hidden."""
    planner, parties = _Planner(game), installed_parties(game, (), returning)
    newcomers = [party for party in parties if any(o.path in returning for o in party.parcel.olds)]
    movers = planner.movers(parties, newcomers, decisions)
    return planner.plan(Gathered([], []), planner.settle([], parties, movers))


def explained(plan: Plan, decisions: Decisions) -> Plan:
    """Settling never leaves a clash without a word, or the player would be told to settle again."""
    if not (decisions.settle and plan.may_settle) or plan.unsettled:
        return plan
    message = "no move was found that ends what is left of the clash"
    reason = Diagnostic(message, remedy="keep one of them", severity=Severity.ERROR)
    return replace(plan, unsettled=[reason])


class _Planner:
    def __init__(self, game: OpenGame) -> None:
        self._game = game
        self._precedents = Precedents(game)
        self._moves: list[PlannedMove] = []
        self._warnings: list[Diagnostic] = []
        self._refusals: list[Diagnostic] = []
        self._unsettled: list[Diagnostic] = []

    def repeat_moves(self, parcel: Parcel) -> Parcel:
        parcel, moves = self._precedents.of(parcel)
        if not moves or parcel.moves:  # An add-on of an exported set comes with its own moves.
            return parcel
        try:
            moved = make_moves(self._game, parcel, moves)
        except CobsmithError as error:
            cause = error.diagnostics[0]
            message = (
                f"{parcel.name} cannot be changed as its installed version was: {cause.message}"
            )
            remedy = either("keep the installed version", by(Means.INSIST, "install it unchanged"))
            self._refusals.append(Diagnostic(message, cause.at, remedy, Severity.ERROR))
            return parcel
        self._moves += (PlannedMove(parcel.name, move, is_repeated=True) for move in moved.made)
        return moved.parcel

    def movers(
        self, parties: Sequence[Party], newcomers: Sequence[Party], decisions: Decisions
    ) -> list[Party]:
        picked = self.with_files(parties, decisions.change)
        return [*picked, *newcomers] if decisions.settle else picked

    def with_files(self, parties: Sequence[Party], files: Collection[str]) -> list[Party]:
        for file in files:
            if not any(file in party.files for party in parties):
                message = "this is the game's own, or no add-on is known to have brought it"
                remedy = "change the other side"
                self._unsettled.append(Diagnostic(message, Location(file), remedy, Severity.ERROR))
        return [party for party in parties if not party.files.isdisjoint(files)]

    def settle(
        self, parcels: Sequence[Parcel], parties: Sequence[Party], movers: Sequence[Party]
    ) -> list[Parcel]:
        """The installed parcels that changed, which make way first, and then the newcomers."""
        settlement = settle(self._game, parties, list(dict.fromkeys(movers)))
        self._unsettled += settlement.unsettled
        for party, moved in settlement.moved.items():
            self._moves += (PlannedMove(party.name, move) for move in moved.made)
            self._warnings += [*moved.warnings, *self._about_worlds(party, moved)]
        changed = {party.parcel: moved.parcel for party, moved in settlement.moved.items()}
        installed = [parcel for parcel in changed.values() if parcel.is_installed]
        return [*installed, *(changed.get(parcel, parcel) for parcel in parcels)]

    def _about_worlds(self, party: Party, moved: Moved) -> Iterator[Diagnostic]:
        """Only what has been in the game can have got into a world."""
        parcel, packages = party.parcel, self._game.owners.packages.values()
        is_renewed = parcel.candidate is None and any(p.name == parcel.name for p in packages)
        if not (parcel.olds or is_renewed):
            return
        if any(move.kind in _IN_A_WORLD for move in moved.made) and party.scripts:
            yield Diagnostic(
                f"{party.name} may be in a saved world already, where its objects keep their old "
                "classifier and go on asking for the old names, which the other add-on now has",
                place_of(parcel),
                "remove it from your worlds before the change, and inject it again afterwards",
            )
        generation = self._game.installation.game.profile.generation
        for move in (move for move in moved.made if move.kind is MoveKind.SLOT):
            slots = BreedMove(Breed.from_code(move.old), Breed.from_code(move.new), generation)
            for note in consequences(slots):
                message = f"{party.name} may be in a saved world already: {note.message}"
                yield Diagnostic(message, place_of(parcel))

    def plan(self, gathered: Gathered, parcels: Sequence[Parcel]) -> Plan:
        plan = install(self._game, gathered, parcels)
        recorded = self._game.ledger.packages
        changed = {p.name for n, p in self._game.owners.packages.items() if p != recorded.get(n)}
        return replace(
            plan,
            moves=[each for each in self._moves if not each.is_repeated or each.addon in changed],
            unsettled=self._unsettled,
            warnings=[*plan.warnings, *dict.fromkeys(self._warnings)],
            refusals=[*self._refusals, *plan.refusals],
        )
