"""What the parties contend for, as the rules see it.

No clash is defined here. The rules are run, and the remedy of each finding names its claims.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from cobsmith.claims.records import Claim, ClaimKind, Summary
from cobsmith.diagnostics import Location, Severity
from cobsmith.edits.renumber.code import classifier_in_tag
from cobsmith.edits.settle.moves import MoveKind
from cobsmith.files.names import name_key, suffix_of
from cobsmith.game.ledger.records import FileRole
from cobsmith.game.settle.parties import Party
from cobsmith.game.state.open_game import OpenGame
from cobsmith.game.state.world import GameWorld, for_the_player
from cobsmith.profiles.breeds import read_body_name
from cobsmith.profiles.games import Game
from cobsmith.profiles.language_suffix import hyphen_group, is_translation
from cobsmith.rules.checks.name_clashes import duplicate_addon
from cobsmith.rules.clashes import claims_at_stake
from cobsmith.rules.findings import Finding
from cobsmith.rules.registry import is_clash
from cobsmith.rules.runner import check_together


class Contest(NamedTuple):
    """One thing that a party wants, and cannot have as things are."""

    kind: MoveKind | None
    """None where no move would help."""
    name: str
    at: Location
    """Where the party claims it."""
    rivals: list[Party]
    """Empty if the other side is the game's own, or a file that nothing accounts for."""
    finding: Finding


class Arena:
    """The parties of one game, indexed by what they claim."""

    def __init__(self, game: OpenGame, parties: Sequence[Party]) -> None:
        self._game = game
        self._world = _Unclaimed(game, parties)
        self.parties: dict[Party, None] = {}
        """In the order of their coming."""
        self._by_key: dict[str, dict[Party, None]] = defaultdict(dict)
        for party in parties:
            self._add(party)

    def swap(self, old: Party, new: Party) -> None:
        del self.parties[old]
        for claim in old.claims.values():
            self._by_key[claim.key].pop(old, None)
        self._add(new)

    def _add(self, party: Party) -> None:
        self.parties[party] = None
        for claim in party.claims.values():
            self._by_key[claim.key][party] = None

    def is_claimed(self, claim_key: str) -> bool:
        return bool(self._by_key.get(claim_key))

    def in_any_clash(self) -> set[Party]:
        """One pass over all the parties, so that only the few that clash are looked at singly."""
        by_path = _by_path(self.parties)
        places = (at for finding in self._clashes(self.parties) for at in finding.locations)
        return {by_path[at.file] for at in places if at.file in by_path}

    def contests(self, party: Party) -> list[Contest]:
        """The clashes between its own files are included, with the party as its only rival."""
        near = {other: None for claim in party.claims.values() for other in self._by_key[claim.key]}
        by_path, contests = _by_path(near), list[Contest]()
        for finding in self._clashes(near):
            sides = dict.fromkeys(by_path.get(at.file) for at in finding.locations)
            if party in sides:
                rivals = [side for side in sides if side and (side is not party or len(sides) == 1)]
                contests += self._contests_in(finding, party, rivals)
        return contests

    def _clashes(self, parties: Collection[Party]) -> list[Finding]:
        findings = check_together([c for party in parties for c in party.checked], [self._world])
        addons = (party.addon for party in parties if party.addon)
        return [
            finding
            for finding in for_the_player(findings, addons, self._game.installation)
            if is_clash(finding) or is_duplicate(finding)
        ]

    def _contests_in(
        self, finding: Finding, party: Party, rivals: list[Party]
    ) -> Iterator[Contest]:
        claims = [claim for each in claims_at_stake(finding) if (claim := party.claim(*each))]
        for claim in claims:
            yield Contest(*self._move_for(claim, party), claim.at, rivals, finding)
        if not claims:
            own = (at for at in finding.locations if at.file in party.files)
            yield Contest(None, "", next(own, Location(min(party.files))), rivals, finding)

    def _move_for(self, claim: Claim, party: Party) -> tuple[MoveKind | None, str]:
        """The kind of move that gives the claim up, and what that move calls it."""
        generation = self._game.installation.game.profile.generation
        match claim.kind:
            case ClaimKind.SCRIPT:
                return MoveKind.CLASSIFIER, claim.name.rpartition(" ")[0]
            case ClaimKind.OBJECT:
                return MoveKind.CLASSIFIER, claim.name
            case ClaimKind.CATALOGUE_TAG if classifier := classifier_in_tag(claim.name):
                return MoveKind.CLASSIFIER, classifier
            case ClaimKind.CATALOGUE_TAG:
                return MoveKind.TAG, claim.name
            case ClaimKind.AGENT:
                return MoveKind.AGENT, claim.name
            case ClaimKind.BREED_SLOT:
                return MoveKind.SLOT, claim.name.lower().replace(" ", "-")
            case ClaimKind.FILE if body := read_body_name(claim.name, generation):
                return MoveKind.SLOT, body[0].code
            case ClaimKind.FILE:
                return MoveKind.FILE, _untranslated(claim.name)
            case ClaimKind.FILE_STEM if suffix_of(claim.detail) == ".catalogue":
                return MoveKind.FILE, _untranslated(claim.detail)
            case ClaimKind.FILE_STEM:
                return MoveKind.ADDON_FILE, party.checked[0].summary.file_name
        return None, claim.name


def is_duplicate(finding: Finding) -> bool:
    """Whether it is about two versions of an add-on that differ."""
    return finding.rule == duplicate_addon.name and finding.severity is not Severity.NOTE


def _untranslated(name: str) -> str:
    return hyphen_group(name) if suffix_of(name) == ".catalogue" and is_translation(name) else name


def _by_path(parties: Iterable[Party]) -> dict[str | None, Party]:
    return {checked.summary.path: party for party in parties for checked in party.checked}


class _Unclaimed:
    """The files of a game that belong to no party, and that installing would not replace."""

    def __init__(self, game: OpenGame, parties: Sequence[Party]) -> None:
        self._game = game
        self._world = GameWorld(game, with_addons=False)
        olds = (old.path for party in parties for old in party.parcel.olds)
        numbers, names = (
            set(map(game.owners.package_of, olds)),
            {p.parcel.name for p in parties if not p.addon},
        )
        self._put_aside = {
            number
            for number, package in game.owners.packages.items()
            if package.disabled and number not in numbers and package.name not in names
        }
        """The disabled packages that are no party. Their files are in the way all the same."""
        self._upgraded = [
            old for party in parties if not party.parcel.is_installed for old in party.parcel.olds
        ]

    @property
    def games(self) -> frozenset[Game]:
        return self._world.games

    @property
    def has_stock(self) -> bool:
        return self._world.has_stock

    def holding(self, keys: Collection[str]) -> Iterable[Summary]:
        return [each for each in self._world.holding(keys) if self._stays(Path(each.path))]

    def _stays(self, path: Path) -> bool:
        game = self._game
        records = game.owners.current_records_of(path)
        if records and all(number in self._put_aside for number, _ in records):
            return True
        if any(owned.role is FileRole.LOOSE or not owned.was_there for _, owned in records):
            return False  # It is a party's, or is left over from an add-on that has gone.
        if game.scan.stock.is_stock(path):
            return True
        # For a file that was copied in by hand, all there is to go by is who uses it.
        users = [
            each for each in game.scan.addons if self._upgraded and each.addon.needs(path.name)
        ]
        is_packed = name_key(path.name) in game.scan.packers
        return is_packed or not users or any(user not in self._upgraded for user in users)
