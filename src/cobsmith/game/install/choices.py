"""Leaving some add-ons out of an install, so that the rest can go ahead.

The downloads are divided into choices, each of which is installed or left out whole. A refusal or
a clash names files, and the files lead back to the choices. Of two newcomers that clash, the first
stays.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from cobsmith.addon.load.companions import is_rcb_of
from cobsmith.addon.load.sniff import ADDON_SUFFIXES
from cobsmith.diagnostics import Diagnostic, Location, Severity
from cobsmith.errors import CobsmithError
from cobsmith.files.names import suffix_of
from cobsmith.files.walk import Unreadable
from cobsmith.game.install.downloads import Download, Gathered, Member
from cobsmith.game.install.selection import users_of
from cobsmith.game.ledger.plan import Choice, Plan
from cobsmith.game.state.open_game import OpenGame
from cobsmith.game.state.world import GameWorld, check_loose_file, check_newcomer
from cobsmith.profiles.games import is_folder_name
from cobsmith.rules.findings import Finding
from cobsmith.rules.registry import is_clash
from cobsmith.rules.runner import check_together

Reasons = dict[str, list[Diagnostic]]
"""Why each choice is left out, by its key."""


@dataclass(eq=False)
class _Share:
    """The files of one choice: an add-on with its loose files, or a folder of loose files."""

    key: str
    name: str
    download: Download
    members: list[Member] = field(default_factory=list)
    users: Sequence[str] = ()
    """For loose files that no add-on names, the keys of the add-ons that they may be meant for."""


class Choices:
    def __init__(self, gathered: Gathered) -> None:
        self._gathered = gathered
        self._damaged = list(gathered.unreadable)
        self._shares = [share for each in gathered.downloads for share in _shares_of(each)]
        self._by_file: dict[str | None, list[_Share]] = defaultdict(list)
        for share in self._shares:
            for file in {file for member in share.members for file in _names_of(member)}:
                self._by_file[file].append(share)

    def listed(self, left: Mapping[str, Sequence[Diagnostic]]) -> list[Choice]:
        shares = [(share.key, share.name) for share in self._shares]
        damaged = [(file.path, file.path) for file in self._damaged]
        return [Choice(key, name, tuple(left.get(key, ()))) for key, name in (*shares, *damaged)]

    def keys_of(self, file: str) -> list[str]:
        """The choices that a file belongs to, unless it is a key itself."""
        keys = [share.key for share in self._by_file.get(file, ())]
        return [file] if file in keys or not keys else keys

    def damaged(self) -> Reasons:
        """The files that cannot be read, and the choices that are incomplete without them."""
        reasons: Reasons = {file.path: file.error.diagnostics for file in self._damaged}
        for file in self._damaged:
            message = f"it goes with {_name_of(file)}, which cannot be read"
            for share in self._shares:
                if _goes_with(share, file):
                    at = Location(share.name)
                    reasons[share.key] = [Diagnostic(message, at, severity=Severity.ERROR)]
        return reasons

    def leave_out(self, keys: Collection[str]) -> None:
        """A loose file stays as long as a choice that it goes with stays."""
        gathered = self._gathered
        gathered.unreadable[:] = [file for file in gathered.unreadable if file.path not in keys]
        gone = {
            share: None
            for share in self._shares
            if share.key in keys or (share.users and all(user in keys for user in share.users))
        }
        for share in gone:
            for member in share.members:
                if not all(user in gone for user in self._by_file[member.entry.path]):
                    continue
                share.download.members = [m for m in share.download.members if m is not member]
                if share.key not in keys:
                    share.download.left_out[member.shown] = "its add-on is left out"

    def refused(self, plan: Plan, game: OpenGame) -> Reasons:
        """The choices that stand in the way of `plan`, which was made for `game`."""
        reasons: Reasons = defaultdict(list)
        for refusal in plan.refusals:
            for share in self._by_file.get(refusal.at.file, ()):
                reasons[share.key].append(refusal)
        clashes: dict[_Share, list[Finding]] = defaultdict(list)
        for clash in plan.clashes:
            for share in {s for file in clash.files for s in self._by_file.get(file, ())}:
                clashes[share].append(clash)
        staying, world = set[_Share](), GameWorld(game)
        for share in filter(clashes.__contains__, self._shares):
            for clash in clashes[share]:
                if self._would_clash(share, clash, staying, game, world):
                    reasons[share.key].append(clash.diagnostic()._replace(message=clash.message))
            if share.key not in reasons:
                staying.add(share)
        return dict(reasons)

    def _would_clash(
        self, share: _Share, clash: Finding, staying: set[_Share], game: OpenGame, world: GameWorld
    ) -> bool:
        """Whether the clash holds between `share`, the game and the choices that are `staying`."""
        files = clash.files
        present = {
            file
            for file in files
            if file not in self._by_file
            or any(other is share or other in staying for other in self._by_file[file])
        }
        if len(present) < 2 or len(files) == 2:
            return len(present) == 2
        # A clash of many sides may name two that agree with each other.
        members = {
            member.entry.path: member
            for file in present
            for other in self._by_file.get(file, ())
            for member in other.members
            if member.entry.path in present
        }
        checked = [
            check_newcomer(member.addon) if member.addon else check_loose_file(member.entry, game)
            for member in members.values()
        ]
        own = {member.entry.path for member in share.members}
        findings = check_together(list(filter(None, checked)), [world])
        return any(
            f.rule == clash.rule and is_clash(f) and own.intersection(f.files) for f in findings
        )


def set_aside_damaged(gathered: Gathered, errors: Mapping[str, CobsmithError]) -> None:
    """`errors` has the members whose damage showed only during planning, by their paths."""
    for download in gathered.downloads:
        download.members = [m for m in download.members if m.entry.path not in errors]
    gathered.unreadable.extend(Unreadable(path, error) for path, error in errors.items())


def _shares_of(download: Download) -> Iterable[_Share]:
    addons = download.addons
    shares = {m.entry.path: _Share(m.entry.path, m.shown, download, [m]) for m in addons}
    strays: dict[PurePosixPath | None, _Share] = {}
    for member in download.loose:
        users = [a for a in addons if is_rcb_of(member.entry.path, a.entry.path)]
        users = users or users_of(member, addons)
        is_named = any(user.addon and user.addon.needs(member.entry.name) for user in users)
        keys = [user.entry.path for user in users]
        if is_named or len(users) == 1:
            for key in keys:
                shares[key].members.append(member)
        else:
            folder = _folder_of(member) if addons else None
            name = _loose_name(member, folder, download)
            share = strays.setdefault(folder, _Share(member.entry.path, name, download, [], keys))
            share.members.append(member)
    return [*shares.values(), *strays.values()]


def _folder_of(member: Member) -> PurePosixPath:
    folder = member.place.parent
    return folder.parent if is_folder_name(folder.name) else folder


def _loose_name(first: Member, folder: PurePosixPath | None, download: Download) -> str:
    if download.by_name:
        return f"{first.shown}, with any other loose files that were named"
    return download.name if folder is None else f"the loose files in {download.name / folder}"


def _names_of(member: Member) -> list[str | None]:
    """How refusals and clashes speak of a member. A doubt about its name speaks of its zip."""
    doubt = member.entry.name_warning
    garbled = doubt and not member.addon and not member.entry.name.isascii()
    return [member.entry.path, member.shown, *([doubt.at.file] if doubt and garbled else [])]


def _name_of(file: Unreadable) -> str:
    return file.path.replace("\\", "/").rpartition("/")[2]


def _goes_with(share: _Share, damaged: Unreadable) -> bool:
    """An add-on goes with a file that it needs, and loose files go with the file beside them."""
    first, name = share.members[0], _name_of(damaged)
    is_near = damaged.path.startswith(first.entry.path[: -len(str(first.place))])
    if first.addon and not first.addon.is_remover:
        wanted = first.addon.needs(name) or is_rcb_of(damaged.path, first.entry.path)
        return wanted and is_near
    if share.users or share.download.by_name or damaged.is_passed_over:
        return False
    if suffix_of(name) in ADDON_SUFFIXES:
        return first.entry.path.startswith(damaged.path.removesuffix(name))
    return is_near and bool(first.entry.members)
