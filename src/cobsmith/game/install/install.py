"""Planning an install or an upgrade: one package for each add-on, with its loose files."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from cobsmith.addon.load.open import attach_rcb
from cobsmith.claims.lineage import classifiers
from cobsmith.diagnostics import Diagnostic, Location, count, listing
from cobsmith.edits.remover import remover_for_scripts
from cobsmith.files.names import safe_name, split_suffix
from cobsmith.game.detect.config import WORLD_SCRIPTS
from cobsmith.game.doctor.audit import examine_arrival, examine_loose
from cobsmith.game.install.downloads import Candidate, Download, Member, folder_for, is_rcb_of
from cobsmith.game.install.upgrade import PackageBuilder
from cobsmith.game.ledger.plan import SAVED_WORLDS
from cobsmith.game.ledger.records import FileRole, OwnedFile, Package
from cobsmith.game.ledger.transaction import now
from cobsmith.game.paths import locate, name_key
from cobsmith.game.state import filenames as naming
from cobsmith.game.state.ownership import Owners
from cobsmith.game.state.packed_files import (
    agent_names,
    games_for,
    is_creature,
    needs,
    packed_files,
    suits,
)
from cobsmith.game.state.scan import GameScan, InstalledAddOn
from cobsmith.profiles.games import Folder, Game, titles
from cobsmith.rules.runner import Examined


class Installer:
    def __init__(self, owners: Owners, survey: GameScan) -> None:
        self._owners = owners
        self._draft = owners.draft
        self._survey = survey
        self._installation = survey.installation
        self._titles: dict[str, list[str]] = defaultdict(list)
        self.examined: list[Examined] = []
        """What the rules have to say of each new file alone."""

    @property
    def summary(self) -> str:
        """Such as `install Ball and Kite, upgrade Drum`."""
        parts = (f"{verb} {listing(names)}" for verb, names in self._titles.items())
        return ", ".join(parts) or "install"

    def install(self, download: Download, arrivals: Sequence[Candidate]) -> None:
        """`arrivals` are the add-ons of `download`."""
        loose = [m for m in download.loose if not any(is_rcb_of(m, a.member) for a in arrivals)]
        shares: dict[int, list[Member]] = defaultdict(list)
        for member in loose:
            for arrival in _users(member, arrivals):
                shares[id(arrival)].append(member)
        for arrival in arrivals:
            self._install_addon(arrival, shares[id(arrival)])
        if loose and not arrivals:
            self._install_loose_files(download, loose)

    def _install_addon(self, arrival: Candidate, loose: list[Member]) -> None:
        draft, addon = self._draft, arrival.addon
        if not suits(addon, self._installation):
            self._refuse_game(arrival)
        olds = self._old_versions(arrival)
        earlier = dict(draft.packages)
        placer = PackageBuilder(self._owners, self._survey, olds, self._old_packages(arrival, olds))
        target, reason = self._target(arrival, olds)
        placer.place(target, FileRole.ADDON, draft.content("", lambda: addon.source[:]), reason)
        self._place_rcb(placer, arrival, target, olds)
        packed = packed_files(addon, self._installation)
        for member in loose:
            twin = next((p for p in packed if p.name.lower() == member.entry.name.lower()), None)
            if twin and twin.declared and twin.asset.read() == member.entry.read():
                draft.skip(member.shown, f"the game unpacks the same file from {target.name}")
            else:
                self._place_loose(placer, member, arrival.download)
        for file in packed:
            placer.expect(file)
        self._archive_if_needed(placer, arrival, olds)
        if draft.changes(target) and suits(addon, self._installation):
            self.examined.append(examine_arrival(addon))
        name, agents = arrival.member.entry.name, agent_names(addon)
        package = Package(name, agents, arrival.download.name, now(), placer.finish(addon))
        self._conclude(placer, package, earlier, is_upgrade=bool(olds) and draft.changes(target))

    def _install_loose_files(self, download: Download, loose: list[Member]) -> None:
        earlier = dict(self._draft.packages)
        olds = [n for n, p in earlier.items() if p.name == download.name and not p.agents]
        placer = PackageBuilder(self._owners, self._survey, [], olds)
        for member in loose:
            self._place_loose(placer, member, download)
        package = Package(download.name, (), download.name, now(), placer.finish(None))
        self._conclude(placer, package, earlier, is_upgrade=bool(olds))

    def _conclude(
        self,
        placer: PackageBuilder,
        package: Package,
        earlier: dict[int, Package],
        *,
        is_upgrade: bool,
    ) -> None:
        draft = self._draft
        if not any(draft.changes(claim.path) for claim in package.claims):
            self._owners.reset(earlier)
            draft.keep(package.claims[0].path, "it is installed already")
            return
        self._owners.add(package._replace(claims=tuple(filter(_matters, package.claims))))
        self._titles["upgrade" if is_upgrade else "install"].append(package.title)
        if placer.displaced:
            shown = [self._installation.shown(path) for path in placer.displaced]
            draft.refuse(
                f"{count(len(shown), 'different file')} of the same name would be replaced: "
                + listing(shown),
                package.name,
                "with --force it is backed up, and uninstalling puts it back",
            )
        if placer.removed:
            message = f"the new version drops {listing([path.name for path in placer.removed])}"
            draft.warnings.append(Diagnostic(message, Location(package.name), SAVED_WORLDS))

    def _refuse_game(self, arrival: Candidate) -> None:
        game, addon = self._installation.game, arrival.addon
        message = (
            f"this is for {titles(games_for(addon))}, and the game here is {game.profile.title}"
        )
        if game is Game.DS and addon.generation == 3:
            message += ", not docked with it"
        self._draft.refuse(
            message, arrival.member.shown, "name the right game's folder with --game"
        )

    def _old_versions(self, arrival: Candidate) -> list[InstalledAddOn]:
        """An exported creature lives nowhere else, so no other export takes its place."""
        return [
            resident
            for resident in self._survey.versions_of(arrival.summary)
            if self._installation.may_change(resident.path)
            and not self._draft.changes(resident.path)
            and (not is_creature(resident.addon) or _is_same(resident, arrival))
        ]

    def _old_packages(self, arrival: Candidate, olds: list[InstalledAddOn]) -> list[int]:
        """Those of the old versions, and any whose file is gone but whose leftovers are not."""
        numbers = {self._owners.package_of(old.path) for old in olds}
        names = set(agent_names(arrival.addon))
        return [
            number
            for number, package in self._draft.packages.items()
            if number in numbers or (names & set(package.agents) and self._owners.is_gone(package))
        ]

    def _target(self, arrival: Candidate, olds: list[InstalledAddOn]) -> tuple[Path, str]:
        addon, given = arrival.addon, arrival.member.entry.name
        reason = listing(agent_names(addon)) or f"from {arrival.member.shown}"
        for old in olds:
            if _is_same(old, arrival):
                return old.path, reason
        folder = self._installation.write_folder(naming.addon_folder(addon, self._installation))
        name = naming.addon_name(addon, given)
        if name != given:
            reason += f"; renamed from {given} so that the game finds it"
        name = next((o.path.name for o in olds if name_key(o.path.name) == name_key(name)), name)
        leaving = {old.path.name for old in olds if old.path.parent == folder}
        path, why = self._unhidden(folder, name, leaving)
        # Not even --force puts it over a creature, or over an add-on that is installed with it.
        if self._draft.digest(path) and (is_creature(addon) or self._draft.changes(path)):
            path = self._draft.place(folder, naming.free_name(name, self._draft.names(folder)))
            why = f"; renamed, since another file is called {name}"
        return path, reason + why

    def _unhidden(self, folder: Path, name: str, leaving: set[str]) -> tuple[Path, str]:
        """A place for `name` where no hyphen hides it or another file, and any reason for it."""
        if not self._installation.game.is_classic:
            neighbours = [other for other in self._draft.names(folder) if other not in leaving]
            if other := naming.hider(name, neighbours):
                why = f"; renamed, since the game would load only one of {name} and {other}"
                return self._draft.place(folder, naming.free_name(name, neighbours)), why
        return self._draft.place(folder, name), ""

    def _place_rcb(
        self, placer: PackageBuilder, arrival: Candidate, target: Path, olds: list[InstalledAddOn]
    ) -> None:
        draft, addon = self._draft, arrival.addon
        if not addon.takes_rcb or self._installation.game is not Game.C1 or not addon.agents:
            return
        path = draft.place(target.parent, f"{split_suffix(target.name)[0]}.rcb")
        reason, agent = "its remover", addon.agents[0]
        if not agent.removers:
            if draft.digest(path) and not (olds and draft.changes(target)):
                placer.hold(path)
                attach_rcb(addon, path.read_bytes(), str(path))
                return
            scripts = [script for each in addon.agents for script in each.scripts]
            derived = remover_for_scripts(scripts, agent.variant)
            agent.set_remover(derived.text)
            draft.warnings += derived.warnings
            reason = "a remover that cobsmith worked out, since none came with it"
        content = next(iter(addon.companions(target.name).values()))
        placer.place(path, FileRole.ADDON, draft.content("", lambda: content), reason)

    def _place_loose(self, placer: PackageBuilder, member: Member, download: Download) -> None:
        installation, kind = self._installation, folder_for(member, self._installation)
        if kind is None:
            return
        folder = installation.write_folder(kind)
        if kind is Folder.BOOTSTRAP:
            folder = locate(folder, _bootstrap_folder(member, installation.game))
        name = naming.loose_name(member.entry.name, kind, installation)
        path, why = self._draft.place(folder, name), ""
        if kind is Folder.CATALOGUE and not self._draft.digest(path):
            path, why = self._unhidden(folder, name, set())
        content = self._draft.content(name, member.entry.read)
        if self._draft.changes(path) and not self._draft.holds(path, content.stamp):
            self._draft.refuse(
                f"another file that is being installed is called {path.name} too",
                member.shown,
                "install them one at a time; --force leaves this one out",
            )
            self._draft.skip(member.shown, "another file has its name")
            return
        if not self._draft.holds(path, content.stamp):
            entry = member.entry._replace(name=path.name)
            found = examine_loose(entry, installation.game, self._draft.limits)
            self.examined += [found] if found else []
        origin = "a loose file" if download.by_name else f"from {download.name}"
        placer.place(path, FileRole.LOOSE, content, origin + why)

    def _archive_if_needed(
        self, placer: PackageBuilder, arrival: Candidate, olds: list[InstalledAddOn]
    ) -> None:
        """A version with other classifiers cannot remove the objects that the old one made."""
        current = classifiers(arrival.summary)
        for old in olds:
            summary = self._survey.summary(old)
            dropped = sorted(classifiers(summary) - current) if summary else []
            if not dropped:
                continue
            for path in filter(None, (old.rcb, old.path)):
                kept = self._draft.store.archive / path.name
                content = self._draft.content("", path.read_bytes)
                placer.place(kept, FileRole.ARCHIVED, content, "the old version, for eject")
            self._draft.warnings.append(
                Diagnostic(
                    f"the old version made objects with the classifier {listing(dropped)}, "
                    "which the new one does not use and so cannot remove",
                    Location(arrival.member.shown),
                    f'with the world running, remove them with: cobsmith eject "{kept}"',
                )
            )


def _users(member: Member, arrivals: Sequence[Candidate]) -> list[Candidate]:
    """The add-ons that a loose file came for: of the nearest, those that use it, or else all."""
    folders = set(member.place.parents)
    nearness = [len(folders.intersection(a.member.place.parents)) for a in arrivals]
    greatest = max(nearness, default=0)
    near = [a for a, shared in zip(arrivals, nearness, strict=True) if shared == greatest]
    return [arrival for arrival in near if needs(arrival.addon, member.entry.name)] or near


def _is_same(resident: InstalledAddOn, arrival: Candidate) -> bool:
    return resident.addon.source[:] == arrival.addon.source[:]


def _bootstrap_folder(member: Member, game: Game) -> str:
    *_, above, parent = ("", "", *member.place.parts[:-1])
    return safe_name(parent) if above.lower() == "bootstrap" else WORLD_SCRIPTS[game]


def _matters(claim: OwnedFile) -> bool:
    return claim.stamp is not None or claim.before is not None
