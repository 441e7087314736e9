"""Sorting what a player has downloaded into add-ons, loose files, and what is left out.

A download is one zip, one folder, or all the files that were named one by one. Whatever is left
out is given a reason, so that the plan accounts for every file.
"""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from cobsmith.addon.addon import AddOn
from cobsmith.addon.load.companions import is_rcb_of, list_files
from cobsmith.addon.load.scan import Found, scan_file
from cobsmith.addon.load.sniff import PROGRAMS, FileType, sniff
from cobsmith.claims.age import Age, age_of
from cobsmith.claims.records import ClaimKind, Summary
from cobsmith.claims.versions import classifiers, plain_names, recency, replaces
from cobsmith.diagnostics import Diagnostic, Severity
from cobsmith.edits.settle.moves import ClaimMove
from cobsmith.errors import CobsmithError, UnextractedError
from cobsmith.files.drop_folders import within_drop
from cobsmith.files.names import suffix_of
from cobsmith.files.walk import Entry, Unreadable
from cobsmith.game.installation import Installation
from cobsmith.game.state.analyses import summary_of
from cobsmith.game.state.packed_files import suits
from cobsmith.limits import DEFAULT_LIMITS, Limits
from cobsmith.profiles.games import Folder, Game, titles
from cobsmith.progress import Progress, tracked
from cobsmith.sources.recognise import is_source

_OPTIONAL = re.compile(
    r"\b(extras?|optional|alternat\w*|old|older|originals?|previous|backups?|sources?|src)\b", re.I
)
_PROGRAMS = {".exe", ".dll", ".com", ".bat", ".cmd", ".scr", ".msi", ".vbs", ".ps1", ".sh", ".jar"}
_READING = {".txt", ".rtf", ".doc", ".docx", ".pdf", ".htm", ".html", ".md", ".nfo", ".url"}


class Member(NamedTuple):
    entry: Entry
    addon: AddOn | None
    place: PurePosixPath
    """Its path within the download."""
    shown: str


@dataclass(eq=False)
class Download:
    name: str
    by_name: bool
    """Whether the player named each file, which overrules guesses about what is wanted."""
    limits: Limits = DEFAULT_LIMITS
    members: list[Member] = field(default_factory=list)
    left_out: dict[str, str] = field(default_factory=dict)
    """Reasons, by the file's name as shown."""
    moves: tuple[ClaimMove, ...] = ()
    """For an add-on of an exported set, the moves that it has had already."""
    original: str | None = None
    """The digest of that add-on's file before the moves."""
    exported_set: str | None = None
    """The name of that set's zip or folder."""

    @property
    def addons(self) -> list[Member]:
        return [member for member in self.members if member.addon and not member.addon.is_remover]

    @property
    def loose(self) -> list[Member]:
        return [member for member in self.members if not member.addon or member.addon.is_remover]

    def leave_out(self, member: Member, reason: str) -> None:
        self.members = [kept for kept in self.members if kept is not member]
        self.left_out[member.shown] = reason

    def leave_out_addon(self, member: Member, reason: str) -> None:
        """Its RCB goes too, and so do the files in its folder if no other add-on is left there."""
        self.leave_out(member, reason)
        folder = member.place.parent
        alone = not any(other.place.is_relative_to(folder) for other in self.addons)
        for loose in self.loose:
            beside = alone and not self.by_name and loose.place.is_relative_to(folder)
            if beside or is_rcb_of(loose.entry.path, member.entry.path):
                self.leave_out(loose, f"it goes with {member.entry.name}")


@dataclass(frozen=True, eq=False)
class Candidate:
    """An add-on that may be installed."""

    download: Download
    member: Member
    addon: AddOn
    summary: Summary

    @property
    def telling_path(self) -> str:
        """Its path as shown, less the name of a drop's folder."""
        return within_drop(self.member.entry.path) or self.member.shown

    @property
    def download_name(self) -> str:
        """Its own name, where the download is only named after the first of several files."""
        entry = self.member.entry
        is_dropped = not entry.members and within_drop(entry.path)
        return entry.name if self.download.by_name or is_dropped else self.download.name

    @property
    def versioned_name(self) -> str:
        """The folders above a file that the player named say nothing of its version."""
        return self.member.entry.name if self.download.by_name else self.telling_path


class Gathered(NamedTuple):
    downloads: list[Download]
    unreadable: list[Unreadable]


def gather(
    paths: Iterable[Path], limits: Limits, progress: Progress, *, strict: bool = True
) -> Gathered:
    """Files that cannot be read are set aside.

    If `strict`, a damaged path that was named is an error, and a file of a kind that cobsmith does
    not open, such as a RAR archive, is merely left out.
    """
    files = [(path, file) for path in dict.fromkeys(paths) for file in list_files([path])]
    downloads: dict[Path | None, Download] = {}
    unreadable = []
    for path, file in tracked(files, progress):
        for found in [file] if isinstance(file, Unreadable) else scan_file(file, limits):
            checked = _checked(found)
            if isinstance(checked, Found):
                _add(checked, path, downloads, limits)
            elif (
                strict
                and checked.is_passed_over
                and not isinstance(checked.error, UnextractedError)
            ):
                _pass_over(checked, path, downloads, limits)
            elif strict and checked.path == str(path):
                raise checked.error
            else:
                unreadable.append(checked)
    return Gathered(list(downloads.values()), unreadable)


def sort_out(download: Download, installation: Installation) -> None:
    """Leave out what this game has no use for, and what the author offers only as an option."""
    projects = [m.place.parent for m in download.loose if m.entry.name == "cobsmith.toml"]
    for member in download.loose:
        if not member.addon and any(map(member.place.is_relative_to, projects)):
            download.leave_out(member, "it is part of a project, which has to be built first")
        elif reason := why_useless(member, download, installation):
            download.leave_out(member, reason)
    if download.by_name:
        return
    if any(member.addon and suits(member.addon, installation) for member in download.addons):
        for member in download.addons:
            if member.addon and not suits(member.addon, installation):
                download.leave_out_addon(member, f"it is for {titles(member.addon.usable_games)}")
    # The whole download may be in a folder with such a name, as in "Old Boot".
    usual = min((len(_optional_folders(m)) for m in download.addons or download.members), default=0)
    for member in download.members:
        if optional := _optional_folders(member)[usual:]:
            reason = f'it is in "{optional[0]}"; to have it, {_install_alone(member)}'
            download.leave_out(member, reason)


def doubts_about_names(download: Download) -> tuple[list[Diagnostic], list[Diagnostic]]:
    """The warnings and the refusals over the members' names that may be garbled.

    An add-on works under any name, but a script asks for a loose file by its true name.
    """
    doubts = [
        (member, doubt) for member in download.members if (doubt := member.entry.name_warning)
    ]
    grave = dict.fromkeys(d for m, d in doubts if not m.addon and not m.entry.name.isascii())
    warnings = dict.fromkeys(doubt for _, doubt in doubts if doubt not in grave)
    return list(warnings), [doubt._replace(severity=Severity.ERROR) for doubt in grave]


def folder_for(member: Member, installation: Installation) -> Folder | None:
    """Where a loose file goes: by its extension, or in the folder that its author has it in."""
    profile = installation.game.profile
    folder = profile.folder_for(member.entry.name)
    if not installation.game.is_classic:
        if suffix_of(member.entry.name) == ".cos":
            return Folder.BOOTSTRAP
        if folder is Folder.IMAGES and member.place.parent.name.lower() == "overlay data":
            return Folder.OVERLAY_DATA
    return folder


def _checked(found: Found | Unreadable) -> Found | Unreadable:
    """Read every block now, so that the game is never the first to meet damage."""
    if isinstance(found, Found) and found.addon:
        try:
            for asset in found.addon.assets:
                asset.read()
        except CobsmithError as error:
            return Unreadable(found.entry.path, error)
    return found


def _add(found: Found, named: Path, downloads: dict[Path | None, Download], limits: Limits) -> None:
    entry = found.entry
    if entry.members:
        top, place = entry.disk_file, PurePosixPath("/".join(entry.members).lstrip("/"))
    elif entry.disk_file != named:
        top, place = named, PurePosixPath(entry.disk_file.relative_to(named).as_posix())
    else:
        top, place = None, PurePosixPath(entry.name)
    name = entry.name if top is None else top.resolve().name
    download = downloads.setdefault(top, Download(name, top is None, limits))
    shown = entry.path if top is None else f"{name}/{place}"
    download.members.append(Member(entry, found.addon, place, shown))


def _pass_over(
    file: Unreadable, named: Path, downloads: dict[Path | None, Download], limits: Limits
) -> None:
    top = None if file.path == str(named) else named
    name = named.name if top is None else top.resolve().name
    place = os.path.relpath(file.path, named).replace(os.sep, "/")
    download = downloads.setdefault(top, Download(name, top is None, limits))
    cause = file.error.diagnostics[0]
    reason = f"{cause.message}: {cause.remedy}" if cause.remedy else cause.message
    download.left_out[file.path if top is None else f"{name}/{place}"] = reason


def _optional_folders(member: Member) -> list[str]:
    return [name for name in member.place.parts[:-1] if _OPTIONAL.search(name.replace("_", " "))]


def why_useless(member: Member, download: Download, installation: Installation) -> str | None:
    suffix, head = suffix_of(member.entry.name), member.entry.head()
    if member.entry.is_link:
        return "it is a symbolic link, and not the file itself"
    file_type = sniff(head, member.entry.name)
    if suffix in _PROGRAMS or file_type in PROGRAMS:
        return "it is a program, and cobsmith never installs or runs one"
    folder = folder_for(member, installation)
    if folder is Folder.BOOTSTRAP:
        return _why_not_bootstrap(member, download)
    if folder is not None:
        return "it is a web page under this name" if file_type is FileType.HTML else None
    if suffix in _READING:
        return "it is for you to read"
    return f"{installation.game.profile.title} has no use for it"


def _why_not_bootstrap(member: Member, download: Download) -> str | None:
    if is_source(member.entry, download.limits):
        return "it is an add-on's source, which has to be built first"
    if download.by_name or "bootstrap" in (part.lower() for part in member.place.parts):
        return None
    return f"it is a script; to have it run in every new world, {_install_alone(member)}"


def _install_alone(member: Member) -> str:
    return "unzip it and install it by itself" if member.entry.members else "install it by itself"


def choose_candidates(
    downloads: Sequence[Download], game: Game, progress: Progress
) -> list[Candidate]:
    """The add-ons of the downloads. Older versions and repeats are marked as left out."""

    def preference(candidate: Candidate) -> tuple[object, ...]:
        member = candidate.member
        modified, depth = member.entry.disk_file.stat().st_mtime, len(member.place.parts)
        return game in candidate.addon.games, recency(candidate.telling_path), modified, -depth

    addons = [(download, member) for download in downloads for member in download.addons]
    candidates = [
        Candidate(download, member, member.addon, summary_of(member.addon))
        for download, member in tracked(addons, progress)
        if member.addon
    ]
    chosen, left_out = _Chosen(), set()
    for candidate in sorted(candidates, key=preference, reverse=True):
        if winner := chosen.replacing(candidate):
            candidate.download.leave_out_addon(candidate.member, _why(winner, candidate))
            left_out.add(id(candidate))
        else:
            chosen.add(candidate)
    return [candidate for candidate in candidates if id(candidate) not in left_out]


class _Chosen:
    """The candidates so far, by what two versions of an add-on have in common."""

    def __init__(self) -> None:
        self._candidates: list[Candidate] = []
        self._sharing: dict[tuple[str, str], list[int]] = defaultdict(list)

    def add(self, candidate: Candidate) -> None:
        for traits in _traits(candidate.summary):
            for trait in traits:
                self._sharing[trait].append(len(self._candidates))
        self._candidates.append(candidate)

    def replacing(self, candidate: Candidate) -> Candidate | None:
        """The first candidate that takes its place."""
        exact, *pair = ([self._sharing[t] for t in traits] for traits in _traits(candidate.summary))
        # A file name or a classifier may be shared by thousands. Both must agree, so try the rarer.
        rarer = min(pair, key=lambda groups: sum(map(len, groups)))
        rivals = (self._candidates[number] for number in sorted(set(chain(*exact, *rarer))))
        return next((rival for rival in rivals if replaces(rival.summary, candidate.summary)), None)


def _traits(summary: Summary) -> list[list[tuple[str, str]]]:
    """Its digest and agents, its plain names, and its classifiers."""
    agents = (("agent", claim.name) for claim in summary.of(ClaimKind.AGENT))
    return [
        [("digest", summary.digest), *agents],
        [("name", name) for name in plain_names(summary)],
        [("classifier", classifier) for classifier in classifiers(summary)],
    ]


def _why(winner: Candidate, loser: Candidate) -> str:
    if loser.summary.digest == winner.summary.digest:
        return f"it is the same as {winner.member.shown}"
    if set(loser.addon.games).isdisjoint(winner.addon.games):
        return f"{winner.member.shown} is the one for this game"
    if age_of(winner.versioned_name, loser.versioned_name) is Age.SAME:
        edition = f"{winner.member.shown} is another edition of the same version"
        return f"{edition}; the game can use only one"
    return f"{winner.member.shown} looks like a newer version of it"
