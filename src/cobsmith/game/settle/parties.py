"""The parties to a game's clashes: what is about to be installed, and what is there already.

What is installed is made into a parcel too, as if it were being downloaded again. So one installer
puts a changed newcomer and a changed old-timer in place.
"""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path, PurePosixPath

from cobsmith.addon.addon import AddOn
from cobsmith.addon.breed.loose import LooseFiles
from cobsmith.addon.script import Script
from cobsmith.claims.records import Claim, ClaimKind, Summary
from cobsmith.claims.summary import summarise_loose
from cobsmith.edits.settle.titles import script_files
from cobsmith.errors import CobsmithError
from cobsmith.files.walk import disk_entry
from cobsmith.game.install.downloads import Candidate, Download, Member
from cobsmith.game.install.parcels import Parcel
from cobsmith.game.ledger.records import Package
from cobsmith.game.settle.moving import file_names
from cobsmith.game.state import filenames
from cobsmith.game.state.covered import covered_file, covered_originals, needed_by
from cobsmith.game.state.open_game import OpenGame
from cobsmith.game.state.scan import InstalledAddOn
from cobsmith.profiles.language_suffix import hyphen_group
from cobsmith.progress import tracked
from cobsmith.rules.ignoring import ignored_lines, ignored_rules
from cobsmith.rules.runner import Checked


class Party:
    """A parcel with its claims. A move makes a new party."""

    def __init__(self, game: OpenGame, parcel: Parcel) -> None:
        self._game = game
        self.parcel = parcel
        self.addon: AddOn | None = parcel.candidate.addon if parcel.candidate else None
        self.file_names = file_names(parcel)
        members = [parcel.candidate.member] if parcel.candidate else []
        self.files = {member.entry.path for member in (*members, *parcel.loose)}
        """As the findings of an install or of the doctor name them."""

    @property
    def name(self) -> str:
        return self.parcel.olds[0].path.name if self._is_installed_addon else self.parcel.name

    @property
    def _is_installed_addon(self) -> bool:
        return self.parcel.is_installed and self.addon is not None

    @property
    def is_changeable(self) -> bool:
        """False for an add-on of a docked game, and for a creature."""
        in_reach = all(self._game.installation.may_change(old.path) for old in self.parcel.olds)
        return in_reach and not (self.addon and self.addon.is_creature)

    @cached_property
    def scripts(self) -> list[Script]:
        entries = (member.entry for member in self.parcel.loose)
        generation = self._game.installation.game.profile.generation
        loose = LooseFiles(entries, "", self._game.limits, generation)
        own = self.addon.all_scripts if self.addon else ()
        return [*own, *(script for _, script in script_files(loose))]

    @cached_property
    def checked(self) -> list[Checked]:
        """Only what the rules need to compare it with others."""
        checked = [Checked(summary, [], [], frozenset()) for summary in self._loose_summaries()]
        if candidate := self.parcel.candidate:
            scripts = candidate.addon.all_scripts
            rules, lines = ignored_rules(scripts), ignored_lines(scripts)
            checked.insert(0, Checked(self._addon_summary(candidate), [], [], rules, lines))
        return checked

    @cached_property
    def claims(self) -> dict[tuple[ClaimKind, str], Claim]:
        """The first claim of each kind and name, located in a file that the player knows."""
        paths = {self._alias(member): member.entry.path for member in self.parcel.loose}
        claims: dict[tuple[ClaimKind, str], Claim] = {}
        for summary in (checked.summary for checked in self.checked):
            for claim in summary.claims:
                at = claim.at._replace(file=paths.get(summary.path, summary.path))
                claims.setdefault((claim.kind, claim.name), claim._replace(at=at))
        return claims

    def claim(self, kind: ClaimKind, name: str) -> Claim | None:
        return self.claims.get((kind, name))

    def claims_of(self, kind: ClaimKind) -> list[Claim]:
        return [claim for claim in self.claims.values() if claim.kind is kind]

    def _addon_summary(self, candidate: Candidate) -> Summary:
        """Its claim on its own file name is to the name that it has, or will have, in the game."""
        summary, name = candidate.summary, candidate.member.entry.name
        own = (ClaimKind.FILE_STEM, summary.file_name)
        claims = [claim for claim in summary.claims if (claim.kind, claim.detail) != own]
        if self.is_changeable:
            name = filenames.addon_name(candidate.addon, name)
            group = hyphen_group(name) if summary.generation == 3 else name
            claims.append(Claim(ClaimKind.FILE_STEM, group.lower(), detail=name.lower()))
        return summary._replace(file_name=name, claims=tuple(claims))

    def _loose_summaries(self) -> Iterator[Summary]:
        game = self._game
        for member in self.parcel.loose:
            entry = member.entry._replace(path=self._alias(member))
            with suppress(CobsmithError):  # Installing it reports the damage.
                summary = summarise_loose(entry, game.limits, game=game.installation.game)
                generation = game.installation.game.profile.generation
                yield from [summary._replace(generation=generation)] if summary else []

    def _alias(self, member: Member) -> str:
        """Two parties may have one loose file, or two files in one place. The rules go by path."""
        return f"party {id(self)}/{member.place.parent.name} {member.entry.name}"


def installed_parties(
    game: OpenGame, newcomers: Sequence[Parcel], returning: Collection[Path] = ()
) -> list[Party]:
    """What stays beside the newcomers, the latest install first, and then what came by hand.

    A newcomer also makes way for what is disabled, so that the player can have that back.
    Otherwise the only disabled add-ons that count are the `returning`.
    """
    leaving = {old.path for parcel in newcomers for old in parcel.olds}
    renewed = {parcel.name for parcel in newcomers if parcel.candidate is None}
    packages, numbered = game.owners.packages, []
    disabled = _disabled_besides(game, newcomers) if newcomers else returning
    for installed in tracked(game.untouched_addons(with_disabled=True), game.progress):
        if filenames.is_hidden(installed.path) and installed.path not in disabled:
            continue
        if installed.path not in leaving and (summary := game.scan.summary(installed)):
            number = game.owners.package_of(installed.path) or 0
            numbered.append((number, _addon_parcel(game, installed, summary, packages.get(number))))
    for number, package in packages.items():
        is_loose = not (package.addon_file or package.uninstalled)
        counts = package.name not in renewed and (newcomers or not package.disabled)
        if is_loose and counts and (loose := _own_files(game, package)):
            download, moves = _download(game, package.name, package), package.moves
            parcel = Parcel(package.name, download, None, loose, is_installed=True, moves=moves)
            numbered.append((number, parcel))
    numbered.sort(key=lambda each: each[0])
    return [Party(game, parcel) for _, parcel in reversed(numbered)]


def _disabled_besides(game: OpenGame, newcomers: Sequence[Parcel]) -> set[Path]:
    """A newcomer's other versions are no rivals: only one version is ever enabled."""
    summaries = (parcel.candidate.summary for parcel in newcomers if parcel.candidate)
    versions = (v for each in summaries for v in game.scan.versions_of(each, with_disabled=True))
    return {each.path for each in game.scan.disabled} - {version.path for version in versions}


def _addon_parcel(
    game: OpenGame, installed: InstalledAddOn, summary: Summary, package: Package | None
) -> Parcel:
    path, addon = installed.path, installed.addon
    download = _download(game, package.download if package else path.name, package)
    candidate = Candidate(download, _member(game, path, path)._replace(addon=addon), addon, summary)
    if package is None:
        covered = needed_by(addon, covered_originals(game))
        loose = [_member(game, each.path, each.backup) for each in covered]
        return Parcel(path.name, download, candidate, loose, [installed], is_installed=True)
    loose, moves = _own_files(game, package), package.moves
    return Parcel(
        package.name, download, candidate, loose, [installed], True, moves, package.original
    )


def _download(game: OpenGame, name: str, package: Package | None) -> Download:
    exported_set = package.exported_set if package else None
    return Download(name, False, game.limits, exported_set=exported_set)


def _own_files(game: OpenGame, package: Package) -> list[Member]:
    """A file that another package was forced over is read from its backup."""
    members = []
    for owned in package.loose_files:
        path, covered = game.changes.spelt(owned.path), covered_file(game, owned)
        source = covered.backup if covered else path
        if source.is_file():
            members.append(_member(game, path, source))
    return members


def _member(game: OpenGame, path: Path, source: Path) -> Member:
    """The folders above a file say where it goes, as they do in a download."""
    entry = disk_entry(source, game.limits)._replace(path=str(path), name=path.name)
    place = filenames.in_sight(path).parts[-3:]
    return Member(entry, None, PurePosixPath(*place), game.installation.shown(path))
