"""A game folder as the surroundings that the rules compare add-ons against.

Add-ons, start-up scripts and catalogues are read whole. Sprites and sounds run to hundreds of
megabytes, so such a file is read only when a rule asks about its name.
"""

from collections.abc import Collection, Iterable
from functools import cached_property
from pathlib import Path

from cobsmith.addon.addon import AddOn
from cobsmith.addon.breed.eggs import matches
from cobsmith.claims.records import ClaimKind, InPlace, Standing, Summary, names_in
from cobsmith.claims.summary import summarise_loose
from cobsmith.diagnostics import Diagnostic, Location
from cobsmith.errors import CobsmithError
from cobsmith.files.digests import digest_of
from cobsmith.files.names import name_key
from cobsmith.files.walk import Entry, disk_entry
from cobsmith.game.installation import Installation
from cobsmith.game.ledger.records import FileRole
from cobsmith.game.state.analyses import checked_alone
from cobsmith.game.state.filenames import is_hidden
from cobsmith.game.state.open_game import OpenGame, open_game
from cobsmith.game.state.packed_files import is_listed
from cobsmith.limits import DEFAULT_LIMITS, Limits
from cobsmith.profiles.breeds import breed_slot
from cobsmith.profiles.games import Folder, Game
from cobsmith.progress import Progress, no_progress
from cobsmith.rules.findings import Finding
from cobsmith.rules.runner import Checked, check_file
from cobsmith.rules.subjects import File

FEWEST_STOCK_SPRITES = 20
"""Every game comes with many more, for its creatures alone."""

_NOT_LOOSE = (Folder.MAIN, Folder.BOOTSTRAP, Folder.MY_WORLDS, Folder.MY_AGENTS, Folder.OBJECTS)


def game_world(
    installation: Installation, limits: Limits = DEFAULT_LIMITS, progress: Progress = no_progress
) -> "GameWorld":
    return GameWorld(open_game(installation, limits, progress))


class GameWorld:
    """The game, less the files that its planned edits replace or remove."""

    def __init__(
        self, game: OpenGame, *, with_addons: bool = True, with_disabled: bool = False
    ) -> None:
        self._game = game
        self._scan = game.scan
        self._installation = game.installation
        self._with_addons = with_addons
        self._with_disabled = with_disabled
        self._loose: dict[Path, Summary | None] = {}

    @property
    def games(self) -> frozenset[Game]:
        return self._installation.playable

    @property
    def warnings(self) -> list[Diagnostic]:
        """What came up as the game was opened, such as a change that had to be recovered."""
        return self._game.warnings

    @cached_property
    def has_stock(self) -> bool:
        sprites = {name for name, (kind, _) in self._files.items() if kind is Folder.IMAGES}
        return len(sprites.difference(self._scan.packers)) >= FEWEST_STOCK_SPRITES

    def holding(self, keys: Collection[str]) -> Iterable[Summary]:
        names, slots = names_in(keys, ClaimKind.FILE), names_in(keys, ClaimKind.BREED_SLOT)
        genomes = [f"{pattern}.gen" for pattern in names_in(keys, ClaimKind.GENOME)]
        generation = self._installation.game.profile.generation
        files = [
            path
            for name, (kind, path) in self._files.items()
            if kind is Folder.CATALOGUE
            or name in names
            or breed_slot(name, generation) in slots
            or (kind is Folder.GENETICS and any(matches(name, each) for each in genomes))
        ]
        installed = self._game.untouched_addons(with_disabled=self._with_disabled)
        addons = self._scan.summaries(installed) if self._with_addons else []
        loose = map(self._summary, (*self._scan.stock.scripts, *files))
        return [summary for summary in (*addons, *loose) if summary]

    def in_place(self, name: str) -> InPlace | None:
        installation, changes = self._installation, self._game.changes
        packers = self._scan.packers.get(name_key(name), [])
        if packers:
            kind, name = packers[0].packed.folder, packers[0].packed.name
        elif present := self._files.get(name_key(name)):
            kind = present[0]
        elif usual := installation.game.profile.folder_for(name):
            kind = usual
        else:
            return None
        # A world's own copy counts only in that world.
        shared = installation.searched.get(kind, ())
        if not shared:
            return None
        copies = [path for path in self._scan.copies(kind, name) if path.parent in shared]
        for path in (*(changes.spelt(folder / name) for folder in shared[:1]), *copies):
            if digest := changes.digest(path):
                sources = () if changes.alters(path) else self._scan.sources_of(path)
                digests = {digest, *(digest_of(each.packed.asset.read()) for each in sources)}
                return InPlace(installation.shown(path.parent), frozenset(digests))
        return None

    def folder_of(self, addon: Summary) -> str:
        folder = Path(addon.path).parent
        if folder not in self._scan.addon_folders:
            folder = self._installation.write_folder(self._installation.game.profile.addon_folder)
        return str(folder)

    def stock_scripts(self) -> list[Summary]:
        """The start-up scripts that came with the game."""
        summaries = filter(None, map(self._summary, self._scan.stock.scripts))
        return [summary for summary in summaries if summary.standing is Standing.STOCK]

    @cached_property
    def _files(self) -> dict[str, tuple[Folder, Path]]:
        """For each name, the loose file that the game comes to first."""
        found: dict[str, tuple[Folder, Path]] = {}
        for kind, (written_to, *_) in self._installation.searched.items():
            if kind in _NOT_LOOSE:
                continue
            for folder in self._installation.read_folders(kind):
                for path in self._scan.files_in(folder):
                    if not self._game.changes.alters(written_to / path.name):
                        found.setdefault(name_key(path.name), (kind, path))
        return found

    def _summary(self, path: Path) -> Summary | None:
        if path not in self._loose:
            try:
                self._loose[path] = self._summarise(path)
            except (CobsmithError, OSError):
                self._loose[path] = None
        return self._loose[path]

    def _summarise(self, path: Path) -> Summary | None:
        changes, limits = self._game.changes, self._game.limits
        written = [f for _, f in self._game.owners.records_of(path) if not f.was_there]
        installed_loose = any(owned.role is FileRole.LOOSE for owned in written)
        if changes.alters(path) or (not installed_loose and self._stands_for_an_addon(path)):
            return None
        is_owned = any(changes.holds(path, owned.fingerprint) for owned in written)
        stock = not is_owned and not self._is_left_behind(path)
        game = self._installation.game
        return summarise_loose(disk_entry(path, limits), limits, game=game, stock=stock)

    def _stands_for_an_addon(self, path: Path) -> bool:
        """Whether the file was unpacked from an add-on that is here, in any of its versions."""
        alters, unpackers = self._game.changes.alters, self._scan.unpackers(path)
        if any(is_hidden(each.path) and alters(each.path) for each in unpackers):
            return True  # The add-on is being enabled.
        packers = self._scan.packers.get(name_key(path.name), [])
        if all(alters(installed.path) for installed, _ in packers):
            return False
        if unpackers:
            return not all(is_hidden(each.path) for each in unpackers)
        return not self._scan.stock.may_be_stock(path)

    def _is_left_behind(self, path: Path) -> bool:
        """Whether an add-on that the game will not see accounts for the file."""
        return bool(self._scan.unpackers(path)) and not self._scan.stock.may_be_stock(path)


def check_newcomer(addon: AddOn) -> Checked:
    """Without the claim on the add-on's file name, since it is given a name that is free."""
    checked, own_name = checked_alone(addon), (ClaimKind.FILE_STEM, addon.file_name)
    claims = tuple(c for c in checked.summary.claims if (c.kind, c.detail) != own_name)
    return checked._replace(summary=checked.summary._replace(claims=claims))


def check_loose_file(entry: Entry, game: OpenGame) -> Checked | None:
    """Run the rules for a single file. None for a kind of file that no rule is about."""
    summary = summarise_loose(entry, game.limits, game=game.installation.game)
    file = File(entry.name, Location(entry.path), entry.read, (game.installation.game,))
    return None if summary is None else check_file(summary, file)


def for_the_player(
    findings: Iterable[Finding], addons: Iterable[AddOn], installation: Installation
) -> list[Finding]:
    """Drop the findings about agents that this game never lists, and the fixes for authors."""
    agents = [agent for addon in addons for agent in addon.agents]
    listed = {(a.addon.path, a.name) for a in agents if is_listed(a, installation)}
    unlisted = {(agent.addon.path, agent.name) for agent in agents} - listed
    return [
        finding._replace(fixable=False)
        for finding in findings
        if not unlisted or not unlisted.issuperset((at.file, at.block) for at in finding.locations)
    ]
