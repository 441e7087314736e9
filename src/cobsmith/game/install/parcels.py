"""What becomes one package: an add-on with its loose files, or a download of loose files alone."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from cobsmith.addon.load.companions import is_rcb_of
from cobsmith.edits.settle.moves import ClaimMove
from cobsmith.game.install.downloads import Candidate, Download, Member
from cobsmith.game.install.selection import users_of
from cobsmith.game.ledger.records import OwnedFile, Package
from cobsmith.game.ledger.transaction import now
from cobsmith.game.state.filenames import is_hidden
from cobsmith.game.state.open_game import OpenGame
from cobsmith.game.state.scan import InstalledAddOn


@dataclass(frozen=True, eq=False)
class Parcel:
    name: str
    """The package's name."""
    download: Download
    candidate: Candidate | None
    loose: Sequence[Member]
    olds: Sequence[InstalledAddOn] = ()
    """The installed versions that it takes the place of."""
    is_installed: bool = False
    """Whether it was made from the game's own copy, and not from a download."""
    moves: tuple[ClaimMove, ...] = ()
    """All that is to be remembered, in the order of making."""
    original: str | None = None
    """The digest of the add-on's file before any move."""
    vacated: frozenset[str] = frozenset()
    """The keys of the file names that the moves have given up."""

    @property
    def first_member(self) -> Member:
        """The file that stands for the parcel in a message."""
        return self.candidate.member if self.candidate else self.loose[0]

    def package(self, files: tuple[OwnedFile, ...]) -> Package:
        agents = self.candidate.addon.agent_names if self.candidate else ()
        return Package(
            self.name,
            agents,
            self.candidate.download_name if self.candidate else self.download.name,
            now(),
            files,
            moves=self.moves,
            original=self.original,
            exported_set=self.download.exported_set,
        )


def parcels_of(
    game: OpenGame, downloads: Sequence[Download], candidates: Sequence[Candidate]
) -> list[Parcel]:
    """`candidates` are the add-ons that were chosen from the downloads."""
    by_download = defaultdict(list)
    for candidate in candidates:
        by_download[candidate.download].append(candidate)
    return [parcel for each in downloads for parcel in _shared_out(game, each, by_download[each])]


def _shared_out(
    game: OpenGame, download: Download, candidates: Sequence[Candidate]
) -> Iterator[Parcel]:
    cobs = [candidate.member.entry.path for candidate in candidates]
    loose = [m for m in download.loose if not any(is_rcb_of(m.entry.path, c) for c in cobs)]
    addons = [candidate.member for candidate in candidates]
    shares: dict[str, list[Member]] = defaultdict(list)
    for member in loose:
        for user in users_of(member, addons):
            shares[user.shown].append(member)
    parcel = partial(Parcel, moves=download.moves, original=download.original)
    for candidate in candidates:
        member, olds = candidate.member, _old_versions(game, candidate)
        yield parcel(member.entry.name, download, candidate, shares[member.shown], olds)
    if loose and not candidates:
        yield parcel(download.name, download, None, loose)


def _old_versions(game: OpenGame, candidate: Candidate) -> list[InstalledAddOn]:
    """An exported creature lives nowhere else, so no other export takes its place.

    Of the disabled versions, which sets may stand for, no more are replaced than must be.
    """
    versions = [
        installed
        for installed in game.scan.versions_of(candidate.summary, with_disabled=True)
        if game.installation.may_change(installed.path)
        and (not installed.addon.is_creature or is_same(installed, candidate))
    ]
    enabled = [each for each in versions if not is_hidden(each.path)]
    same = [each for each in versions if is_hidden(each.path) and is_same(each, candidate)]
    return [*enabled, *same[:1]] or versions[:1]


def is_same(installed: InstalledAddOn, candidate: Candidate) -> bool:
    return installed.addon.source[:] == candidate.addon.source[:]
