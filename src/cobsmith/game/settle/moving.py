"""Making moves on a parcel, and making again the moves that the ledger remembers."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from cobsmith.addon.addon import AddOn
from cobsmith.claims.records import Summary
from cobsmith.claims.summary import summarise
from cobsmith.claims.versions import replaces
from cobsmith.diagnostics import Diagnostic, Location
from cobsmith.edits.settle.moves import ClaimMove, MoveKind, before_moves, described
from cobsmith.edits.settle.side import Side
from cobsmith.errors import CobsmithError
from cobsmith.files.digests import digest_of
from cobsmith.files.names import name_key
from cobsmith.game.install.parcels import Parcel
from cobsmith.game.ledger.records import Package
from cobsmith.game.state import filenames
from cobsmith.game.state.analyses import summary_of
from cobsmith.game.state.open_game import OpenGame
from cobsmith.game.state.scan import InstalledAddOn


class Moved(NamedTuple):
    parcel: Parcel
    made: list[ClaimMove]
    """Without the moves of things that this version lacks."""
    warnings: list[Diagnostic]


def make_moves(game: OpenGame, parcel: Parcel, moves: Sequence[ClaimMove]) -> Moved:
    """A changed copy of `parcel`. Raises with the reason and the place if a move is not safe."""
    candidate, entries = parcel.candidate, (member.entry for member in parcel.loose)
    side = Side(
        candidate.addon if candidate else None, entries, game.installation.game, game.limits
    )
    name = filenames.addon_name(candidate.addon, candidate.member.entry.name) if candidate else ""
    made = []
    for move in moves:
        if move.kind is MoveKind.ADDON_FILE and name_key(name) == name_key(move.old):
            name = move.new
            made.append(move)
        elif move.kind is not MoveKind.ADDON_FILE and _make(side, move, parcel):
            made.append(move)
    addon, files = side.result()
    loose = [member._replace(entry=file) for member, file in zip(parcel.loose, files, strict=True)]
    after = replace(parcel, loose=loose, moves=(*parcel.moves, *moves))
    if candidate and addon:
        member = candidate.member._replace(entry=candidate.member.entry._replace(name=name))
        original = parcel.original or digest_of(candidate.addon.source[:])
        summary = summary_of(addon)
        moved = replace(
            candidate, member=member._replace(addon=addon), addon=addon, summary=summary
        )
        after = replace(after, candidate=moved, original=original)
    vacated = (parcel.vacated | file_names(parcel)) - file_names(after)
    return Moved(replace(after, vacated=vacated), made, side.warnings)


def _make(side: Side, move: ClaimMove, parcel: Parcel) -> bool:
    try:
        return side.make(move)
    except CobsmithError as error:
        cause = error.diagnostics[0]
        at = cause.at if cause.at.file else place_of(parcel)
        message = f"its {described(move.kind, move.old)} cannot be moved, since {cause.message}"
        raise CobsmithError(message, at) from None


def place_of(parcel: Parcel) -> Location:
    return Location(parcel.first_member.entry.path)


def file_names(parcel: Parcel) -> frozenset[str]:
    """The keys of the names of its packed and its loose files."""
    packed = (asset.name for asset in parcel.candidate.addon.assets) if parcel.candidate else ()
    return frozenset(map(name_key, (*packed, *(member.entry.name for member in parcel.loose))))


class Precedents:
    """The settled add-ons of a game, which are recognised by what they were before their moves."""

    def __init__(self, game: OpenGame) -> None:
        self._game = game
        self._packages = {
            n: package for n, package in game.owners.packages.items() if package.moves
        }
        self._settled = list(self._settled_addons()) if self._packages else []

    def _settled_addons(self) -> Iterator[tuple[InstalledAddOn, list[Summary], Package]]:
        scan = self._game.scan
        for installed in scan.all_addons:
            number = self._game.owners.package_of(installed.path)
            if number in self._packages and (summary := scan.summary(installed)):
                package = self._packages[number]
                yield installed, [summary, before_moves(summary, package.moves)], package

    def of(self, parcel: Parcel) -> tuple[Parcel, tuple[ClaimMove, ...]]:
        """The parcel with any settled version among its `olds`, and the moves of that version."""
        if parcel.candidate is None:
            own = (p for p in self._packages.values() if p.name == parcel.name and not p.agents)
            return parcel, next((p.moves for p in own if not p.uninstalled), ())
        for installed, package in self._versions_of(parcel.candidate.summary):
            olds = [installed, *(old for old in parcel.olds if old != installed)]
            return replace(parcel, olds=olds), package.moves
        return parcel, ()

    def knows(self, addon: AddOn) -> bool:
        """Whether some version of `addon` is installed, and was settled."""
        return bool(self._settled) and any(self._versions_of(summarise(addon)))

    def as_installed(self, addon: AddOn) -> tuple[AddOn, list[ClaimMove]]:
        """`addon` with the moves that its installed version has had, and those moves."""
        for _, package in self._versions_of(summarise(addon)):
            side = Side(addon, (), self._game.installation.game, self._game.limits)
            made = [move for move in package.moves if side.make(move)]
            return side.result()[0] or addon, made
        return addon, []

    def _versions_of(self, summary: Summary) -> Iterator[tuple[InstalledAddOn, Package]]:
        for installed, forms, package in self._settled:
            if any(replaces(summary, form) for form in forms):
                yield installed, package
