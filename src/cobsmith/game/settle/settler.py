"""Taking one party after another out of its clashes.

A party moves one kind of thing at a time, and the rules are then run again. That is how a move that
starts a clash is followed by the move that ends it: a renumbered help tag makes a catalogue differ
from a rival's copy, so the catalogue is renamed too. A party gets clear of all its clashes, or else
stays as it was.
"""

from collections.abc import Sequence
from typing import NamedTuple

from cobsmith.claims.records import ClaimKind
from cobsmith.diagnostics import Diagnostic, Severity
from cobsmith.edits.settle.moves import ClaimMove, MoveKind, described
from cobsmith.errors import CobsmithError
from cobsmith.files.names import name_key
from cobsmith.game.settle.contests import Arena, Contest, is_duplicate
from cobsmith.game.settle.moving import Moved, make_moves
from cobsmith.game.settle.objections import Objections
from cobsmith.game.settle.parties import Party
from cobsmith.game.settle.vacancies import Vacancies
from cobsmith.game.state.open_game import OpenGame
from cobsmith.profiles.breeds import read_body_name
from cobsmith.progress import tracked

_MOST_ROUNDS = 3 * len(MoveKind)


class Settlement(NamedTuple):
    moved: dict[Party, Moved]
    """By the party as it was."""
    unsettled: list[Diagnostic]
    """For each party that is still in a clash, why it was not changed."""


def settle(game: OpenGame, parties: Sequence[Party], movers: Sequence[Party]) -> Settlement:
    """Each of the `movers` in turn gets out of the way, if it is still in a clash by then."""
    settler = _Settler(game, parties)
    clashing = settler.arena.in_any_clash()
    moved, refused = {}, {}
    for party in tracked([mover for mover in movers if mover in clashing], game.progress):
        try:
            if outcome := settler.clear(party):
                moved[party] = outcome
        except CobsmithError as error:
            refused[party] = _refusal(party.name, error)
    return Settlement(moved, [why for party, why in refused.items() if settler.contests(party)])


def _refusal(name: str, error: CobsmithError) -> Diagnostic:
    cause = error.diagnostics[0]
    message = f"{name} cannot be changed to settle its clash: {cause.message}"
    return Diagnostic(message, cause.at, "keep one of them", Severity.ERROR)


class _Settler:
    def __init__(self, game: OpenGame, parties: Sequence[Party]) -> None:
        self._game = game
        self.arena = Arena(game, parties)
        self._objections = Objections(game, self.arena)
        self._vacancies = Vacancies(game, self.arena)
        self._places: dict[object, str] = {}
        """Where some content has gone, so that another party's copy of it goes there too."""

    def contests(self, party: Party) -> list[Contest]:
        """With others. Installing puts up with a second version, such as a docked game's."""
        return [
            contest
            for contest in self.arena.contests(party)
            if contest.rivals != [party]
            and (party.parcel.is_installed or not is_duplicate(contest.finding))
        ]

    def clear(self, party: Party) -> Moved | None:
        """None if it has nothing to settle."""
        current, made, warnings = party, list[ClaimMove](), list[Diagnostic]()
        inner = self._inner_clashes(party)
        try:
            for _ in range(_MOST_ROUNDS):
                if not (contests := self._first_kind(self.contests(current))):
                    break
                warnings += (w for each in contests for w in self._objections.hear(current, each))
                step = make_moves(self._game, current.parcel, self._moves(current, contests))
                if not step.made:
                    break
                made, warnings = [*made, *step.made], [*warnings, *step.warnings]
                previous, current = current, Party(self._game, step.parcel)
                self.arena.swap(previous, current)
            self._require_clear(current, inner)
        except CobsmithError:
            self.arena.swap(current, party)
            raise
        return Moved(current.parcel, made, warnings) if made else None

    def _inner_clashes(self, party: Party) -> set[str]:
        return {each.finding.rule for each in self.arena.contests(party) if each.rivals == [party]}

    def _require_clear(self, party: Party, inner: set[str]) -> None:
        """`inner` are the rules by which its own files clashed before any move."""
        is_new = self._inner_clashes(party) - inner
        within = [each for each in self.arena.contests(party) if each.finding.rule in is_new]
        for contest in (*self.contests(party), *within):
            thing = described(contest.kind, contest.name) if contest.kind else contest.name
            raise CobsmithError(f"no move was found that ends the clash over {thing}", contest.at)

    def _first_kind(self, contests: list[Contest]) -> list[Contest]:
        """A contest that no move can end comes before all others."""
        kinds = {contest.kind for contest in contests}
        first = next((kind for kind in (None, *MoveKind) if kind in kinds), None)
        merged: dict[str, Contest] = {}
        for contest in (each for each in contests if each.kind is first):
            known = merged.get(contest.name, contest)
            rivals = list(dict.fromkeys([*known.rivals, *contest.rivals]))
            merged[contest.name] = known._replace(rivals=rivals)
        return list(merged.values())

    def _moves(self, party: Party, contests: list[Contest]) -> list[ClaimMove]:
        moves = []
        for kind, old, *_ in contests:
            assert kind
            content = kind, old, self._content(party, kind, old)
            if self._places.get(content) in (None, *(move.new for move in party.parcel.moves)):
                self._places[content] = self._vacancies.take(kind, old, party)
            moves.append(ClaimMove(kind, old, self._places[content]))
        return moves

    def _content(self, party: Party, kind: MoveKind, name: str) -> object:
        """Equal for two parties that can share what `name` becomes, as two eggs share a breed."""
        files = party.claims_of(ClaimKind.FILE)
        if kind is MoveKind.SLOT:
            files = [f for f in files if (body := read_body_name(f.name)) and body[0].code == name]
        elif kind is MoveKind.FILE:
            files = [file for file in files if name_key(file.name) == name_key(name)]
        else:
            files = []
        return frozenset((file.name, file.digest) for file in files) or party
