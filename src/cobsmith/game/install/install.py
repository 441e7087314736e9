"""Planning an install or an upgrade: one package for each add-on, with its loose files."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from cobsmith.addon.addon import AddOn
from cobsmith.addon.load.companions import rcb_name
from cobsmith.addon.load.open import attach_rcb
from cobsmith.claims.age import Age, age_of
from cobsmith.claims.versions import classifiers
from cobsmith.diagnostics import Diagnostic, Location, Severity, count, listing, listing_in_full
from cobsmith.edits.remover import remover_for_scripts
from cobsmith.edits.settle.moves import ClaimMove, MoveKind
from cobsmith.files.names import locate, name_key, safe_name
from cobsmith.game.install.downloads import (
    Candidate,
    Download,
    Gathered,
    Member,
    doubts_about_names,
    folder_for,
)
from cobsmith.game.install.parcels import Parcel, is_same
from cobsmith.game.install.uninstall import BRING_BACK, SAVED_WORLDS
from cobsmith.game.install.upgrade import PackageBuilder
from cobsmith.game.ledger.plan import Plan
from cobsmith.game.ledger.records import FileRole, OwnedFile, Package
from cobsmith.game.state import filenames
from cobsmith.game.state.hiding import clashes_with_disabled, follow_packages
from cobsmith.game.state.open_game import OpenGame
from cobsmith.game.state.packed_files import packed_files, suits
from cobsmith.game.state.scan import InstalledAddOn
from cobsmith.game.state.world import GameWorld, check_loose_file, check_newcomer, for_the_player
from cobsmith.profiles.games import WORLD_SCRIPTS, Folder, Game, titles
from cobsmith.progress import tracked
from cobsmith.remedies import Means, by, either, joined, offers
from cobsmith.rules.registry import is_clash
from cobsmith.rules.runner import Checked, check_together

_KEEP_BOTH = by(Means.SETTLE, "keep both", claims=[])
_ARCHIVED = "the old version, kept to remove its objects"
# The verb for an add-on of this age, and the words for what it displaces.
_SUCCESSIONS = {
    Age.NEWER: ("upgrade", "the old version"),
    Age.UNKNOWN: ("upgrade", "the old version"),
    Age.OLDER: ("go back to", "the newer version"),
    Age.SAME: ("switch to", "the other edition"),
}


def install(game: OpenGame, gathered: Gathered, parcels: Sequence[Parcel]) -> Plan:
    """`parcels` are what was chosen from the gathered downloads."""
    installer = _Installer(game, parcels)
    for parcel in tracked(parcels, game.progress):
        installer.install(parcel)
    for download in gathered.downloads:
        for shown, reason in download.left_out.items():
            game.changes.skip(shown, reason)
        warnings, refusals = doubts_about_names(download)
        installer.warnings += warnings
        installer.refusals += refusals
    for unreadable in gathered.unreadable:
        game.changes.skip(unreadable.path, "it cannot be read")
        installer.refusals += unreadable.error.diagnostics
    newcomers = [parcel.candidate.addon for parcel in parcels if parcel.candidate]
    follow_packages(game, [*newcomers, *(each.addon for each in game.untouched_addons())])
    findings = check_together(installer.checked, [GameWorld(game)])
    findings = for_the_player(findings, newcomers, game.installation)
    dormant = clashes_with_disabled(game, installer.checked)
    return replace(
        game.plan(installer.summary, [*installer.warnings, *dormant]),
        refusals=installer.refusals,
        clashes=[finding for finding in findings if is_clash(finding)],
        findings=[finding for finding in findings if not is_clash(finding)],
    )


class _Installer:
    def __init__(self, game: OpenGame, parcels: Sequence[Parcel]) -> None:
        self._game = game
        self._parcels = parcels
        self._owners, self._changes, self._scan = game.owners, game.changes, game.scan
        self._installation = game.installation
        self._titles: dict[str, list[str]] = defaultdict(list)
        self._neighbours = cache(lambda folder: filenames.Neighbours(folder, game.changes))
        self._origins: dict[Path, str] = {}
        """The member that each loose file is made from."""
        self.refusals: list[Diagnostic] = []
        self.warnings: list[Diagnostic] = []
        self.checked: list[Checked] = []
        """What the rules have to say of each new file alone."""

    @property
    def summary(self) -> str:
        """Such as `install Ball and Kite, upgrade Drum`."""
        with listing_in_full(False):  # The history keeps the summary as a title.
            parts = [f"{verb} {listing(names)}" for verb, names in self._titles.items()]
        return ", ".join(parts) or "install"

    def install(self, parcel: Parcel) -> None:
        if parcel.candidate:
            self._install_addon(parcel, parcel.candidate)
        else:
            self._install_loose_files(parcel)

    def _install_addon(self, parcel: Parcel, candidate: Candidate) -> None:
        changes, addon = self._changes, candidate.addon
        if not suits(addon, self._installation) and not parcel.is_installed:
            self._refuse_game(candidate)
        olds = [old for old in parcel.olds if not changes.alters(old.path)]
        origin = f"{candidate.download_name}/{candidate.member.entry.name}"
        age = age_of(origin, self._owners.origin_of(olds[0].path)) if olds else Age.UNKNOWN
        earlier = dict(self._owners.packages)
        builder = PackageBuilder(self._game, olds, self._old_packages(candidate, olds))
        target, reason = self._target(candidate, olds)
        content = changes.content(target.name, lambda: addon.source[:])
        builder.place(target, FileRole.ADDON, content, reason)
        self._neighbours(target.parent).add(target.name)
        is_upgrade = bool(olds) and changes.alters(target)
        self._place_rcb(builder, addon, target, is_upgrade=is_upgrade)
        packed = packed_files(addon, self._installation)
        for member in parcel.loose:
            key = name_key(member.entry.name)
            twin = next((file for file in packed if name_key(file.name) == key), None)
            if twin and twin.declared and twin.asset.read() == member.entry.read():
                changes.skip(member.shown, f"the game unpacks the same file from {target.name}")
            else:
                self._place_loose(builder, member, candidate.download)
        for file in packed:
            builder.expect(file)
        self._archive_if_needed(builder, candidate, olds, parcel.moves)
        if changes.alters(target) and suits(addon, self._installation):
            self.checked.append(check_newcomer(addon))
        verb, displaced = _SUCCESSIONS[age]
        builder.give_up(parcel.vacated, self._parcels)
        is_revived = bool(olds) and all(filenames.is_hidden(old.path) for old in olds)
        is_unchanged = is_revived and is_same(olds[0], candidate)
        if parcel.is_installed:
            verb, displaced = "settle", "it has another name now"
        if is_revived:
            verb = "enable" if is_unchanged else f"enable and {verb}"
            displaced = "the disabled copy"
        files = builder.finish(addon, displaced)
        self._record(
            builder,
            parcel,
            files,
            earlier,
            verb if is_upgrade or parcel.is_installed else "install",
        )
        if is_upgrade and age is Age.SAME and not (parcel.is_installed or is_unchanged):
            message = (
                f"this and the installed {olds[0].path.name} are two editions of one version, "
                "and the game can use only one of them"
            )
            self.warnings.append(Diagnostic(message, Location(parcel.name), severity=Severity.NOTE))

    def _install_loose_files(self, parcel: Parcel) -> None:
        earlier = dict(self._owners.packages)
        olds = [n for n, p in earlier.items() if p.name == parcel.name and not p.agents]
        builder = PackageBuilder(self._game, [], olds)
        for member in parcel.loose:
            self._place_loose(builder, member, parcel.download)
        builder.give_up(parcel.vacated, self._parcels)
        files = builder.finish(None)
        verb = "settle" if parcel.is_installed else "upgrade" if olds else "install"
        is_revived = any(earlier[number].disabled for number in olds)
        self._record(builder, parcel, files, earlier, "enable" if is_revived else verb)

    def _record(
        self,
        builder: PackageBuilder,
        parcel: Parcel,
        files: tuple[OwnedFile, ...],
        earlier: dict[int, Package],
        verb: str,
    ) -> None:
        """Add the package, or go back to the `earlier` packages if it changes no file."""
        package, member = parcel.package(files), parcel.first_member
        if verb != "enable" and not any(self._changes.alters(each.path) for each in package.files):
            self._owners.go_back_to(earlier)
            self._changes.keep(package.files[0].path, "it is installed already")
            return
        files = tuple(owned for owned in package.files if owned.fingerprint or owned.before)
        self._owners.add(package._replace(files=files))
        self._titles[verb].append(package.title)
        if shown := [self._installation.shown(path) for path in builder.displaced]:
            files_replaced = count(len(shown), "different file")
            message = f"{files_replaced} of the same name would be replaced: {listing(shown)}"
            insisting = "replace it; it is backed up, and uninstalling puts it back"
            remedy = either(_KEEP_BOTH, by(Means.INSIST, insisting))
            self._refuse(message, self._origins.get(builder.displaced[0], member.shown), remedy)
        if builder.removed:
            message = f"this version drops {listing(path.name for path in builder.removed)}"
            remedy = joined("; ", SAVED_WORLDS, BRING_BACK)
            self.warnings.append(Diagnostic(message, Location(package.name), remedy))

    def _refuse(self, message: str, file: str, remedy: str) -> None:
        self.refusals.append(Diagnostic(message, Location(file), remedy, Severity.ERROR))

    def _refuse_game(self, candidate: Candidate) -> None:
        game, meant = self._installation.game, titles(candidate.addon.usable_games)
        message = f"this is for {meant}, and the game here is {game.profile.title}"
        if game is Game.DS and candidate.addon.generation == 3:
            message += ", not docked with it"
        remedy: str = by(Means.GAME_FOLDER, "name the right game's folder")
        if not game.is_classic and candidate.addon.agents:
            remedy = either(remedy, by(Means.PORT, "port it", target=game))
        self._refuse(message, candidate.member.shown, remedy)

    def _old_packages(self, candidate: Candidate, olds: list[InstalledAddOn]) -> list[int]:
        """The packages of the old versions, including a version whose own file is gone."""
        owners = self._owners
        numbers = (owners.package_of(old.path) for old in olds)
        namesakes = owners.with_agents(candidate.addon.agent_names)
        gone = (number for number in namesakes if owners.is_gone(owners.packages[number]))
        return sorted({*gone, *(number for number in numbers if number is not None)})

    def _target(self, candidate: Candidate, olds: list[InstalledAddOn]) -> tuple[Path, str]:
        addon, given = candidate.addon, candidate.member.entry.name
        reason = listing(addon.agent_names) or f"from {candidate.member.shown}"
        for old in olds:
            if is_same(old, candidate) and not filenames.is_hidden(old.path):
                return old.path, reason
        folder = self._installation.write_folder(filenames.addon_folder(addon, self._installation))
        name = filenames.addon_name(addon, given)
        if name != given:
            reason += f"; renamed from {given} so that the game finds it"
        name = next((o.path.name for o in olds if name_key(o.path.name) == name_key(name)), name)
        leaving = {old.path.name for old in olds if old.path.parent == folder}
        path, why = self._unhidden(folder, name, leaving)
        # Not even force puts it over a creature, or over an add-on that is installed with it.
        if self._changes.digest(path) and (addon.is_creature or self._changes.alters(path)):
            free = self._neighbours(folder).free_name(name)
            path = self._changes.spelt(folder / free)
            why = f"; renamed, since another file is called {name}"
        return path, reason + why

    def _unhidden(self, folder: Path, name: str, leaving: set[str]) -> tuple[Path, str]:
        """A place for `name` where no hyphen hides it or another file, and any reason for it."""
        if not self._installation.game.is_classic:
            neighbours = self._neighbours(folder)
            if other := neighbours.hider(name, leaving):
                why = f"; renamed, since the game would load only one of {name} and {other}"
                return self._changes.spelt(folder / neighbours.free_name(name, leaving)), why
        return self._changes.spelt(folder / name), ""

    def _place_rcb(
        self, builder: PackageBuilder, addon: AddOn, target: Path, *, is_upgrade: bool
    ) -> None:
        changes = self._changes
        if not addon.takes_rcb or self._installation.game is not Game.C1 or not addon.agents:
            return
        path = changes.spelt(target.with_name(rcb_name(target.name)))
        reason, agent = "its remover", addon.agents[0]
        if not agent.removers:
            if changes.digest(path) and not is_upgrade:
                builder.hold(path)
                attach_rcb(addon, path.read_bytes(), str(path))
                return
            scripts = [script for each in addon.agents for script in each.scripts]
            derived = remover_for_scripts(scripts, agent.variant)
            agent.set_remover(derived.text)
            # The rest of their advice is for someone who edits the remover.
            self.warnings += (
                warning if offers(warning.remedy, Means.EJECT) else warning._replace(remedy=None)
                for warning in derived.warnings
            )
            reason = "a remover that cobsmith worked out, since none came with it"
        content = next(iter(addon.companions(target.name).values()))
        builder.place(path, FileRole.ADDON, changes.content(path.name, lambda: content), reason)

    def _place_loose(self, builder: PackageBuilder, member: Member, download: Download) -> None:
        installation, kind = self._installation, folder_for(member, self._installation)
        if kind is None:
            return
        folder = installation.write_folder(kind)
        if kind is Folder.BOOTSTRAP:
            folder = locate(folder, _bootstrap_folder(member, installation.game))
        name = filenames.loose_name(member.entry.name, kind, installation)
        path, why = self._changes.spelt(folder / name), ""
        if kind is Folder.CATALOGUE and not self._changes.digest(path):
            path, why = self._unhidden(folder, name, set())
        content = self._changes.content(name, member.entry.read)
        is_new = not self._changes.holds(path, content.fingerprint)
        if is_new and self._changes.alters(path):
            message = f"another file that is being installed is called {path.name} too"
            remedy = either(
                "install them one at a time", _KEEP_BOTH, by(Means.INSIST, "leave this one out")
            )
            self._refuse(message, member.shown, remedy)
            self._changes.skip(member.shown, "another file has its name")
            return
        entry = member.entry._replace(name=path.name)
        if is_new and (checked := check_loose_file(entry, self._game)):
            self.checked.append(checked)
        origin = "a loose file" if download.by_name else f"from {download.name}"
        builder.place(path, FileRole.LOOSE, content, origin + why)
        self._origins[path] = member.shown
        self._neighbours(folder).add(path.name)

    def _archive_if_needed(
        self,
        builder: PackageBuilder,
        candidate: Candidate,
        olds: list[InstalledAddOn],
        moves: Sequence[ClaimMove],
    ) -> None:
        """A version with other classifiers cannot remove the objects that the old one made.

        A classifier that was moved is a rival's now, whose objects the old remover would take too.
        """
        current = classifiers(candidate.summary)
        current |= {move.old for move in moves if move.kind is MoveKind.CLASSIFIER}
        for old in olds:
            summary = self._scan.summary(old)
            dropped = sorted(classifiers(summary) - current) if summary else []
            if not dropped:
                continue
            for path in filter(None, (old.rcb, old.path)):
                kept = self._game.store.archive / path.name
                content = self._changes.content(path.name, path.read_bytes)
                builder.place(kept, FileRole.ARCHIVED, content, _ARCHIVED)
            self.warnings.append(
                Diagnostic(
                    f"the old version made objects with the classifier {listing(dropped)}, "
                    "which the new one does not use and so cannot remove",
                    Location(candidate.member.shown),
                    by(Means.EJECT, "with the world running, remove them", target=kept),
                )
            )


def _bootstrap_folder(member: Member, game: Game) -> str:
    folder = member.place.parent
    in_bootstrap = folder.parent.name.lower() == "bootstrap"
    return safe_name(folder.name) if in_bootstrap else WORLD_SCRIPTS[game]
