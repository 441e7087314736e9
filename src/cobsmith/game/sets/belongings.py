"""The loose files in a game that an add-on cannot do without on another computer.

The ledger knows the files that came with a package. For what was copied in by hand, all there is
to go by is what the add-on names, and which slots its genomes wear.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from cobsmith.addon.addon import AddOn
from cobsmith.addon.breed.contents import genome_assets, open_genome
from cobsmith.addon.breed.eggs import genome_patterns, matches
from cobsmith.addon.breed.loose import LooseFiles
from cobsmith.addon.creature.genome import breeds_needed
from cobsmith.errors import CobsmithError
from cobsmith.files.names import name_key, split_suffix, suffix_of
from cobsmith.files.walk import disk_entry
from cobsmith.game.installation import PRACTICE_SCRIPT
from cobsmith.game.state.open_game import OpenGame
from cobsmith.game.state.ownership import needed_names
from cobsmith.profiles.breeds import Breed, read_body_name
from cobsmith.profiles.games import Folder
from cobsmith.profiles.official_breeds import may_be_official
from cobsmith.profiles.stock import Stock

_KINDS = (
    Folder.IMAGES,
    Folder.OVERLAY_DATA,
    Folder.BACKGROUNDS,
    Folder.SOUNDS,
    Folder.CATALOGUE,
    Folder.BODY_DATA,
    Folder.GENETICS,
)


class Belongings:
    def __init__(self, game: OpenGame) -> None:
        self._game = game
        self._generation = game.installation.game.profile.generation

    def of(self, addon: AddOn) -> list[Path]:
        """What the add-on uses, and does not pack or take from the game."""
        patterns = [each for agent in addon.agents for each in genome_patterns(agent).values()]
        named = [self._files[key] for key in sorted(needed_names([addon])) if key in self._files]
        laid = [
            p for p in self._genomes if any(matches(split_suffix(p.name)[0], e) for e in patterns)
        ]
        used = [path for path in (*named, *laid) if not self._is_stock(path)]
        worn = self._slots_worn(addon) | self._slots_worn(self._as_addon(used))
        packed = {name_key(asset.name) for asset in addon.assets}
        files = (*used, *(path for breed in sorted(worn) for path in self._bodies.get(breed, ())))
        return [path for path in dict.fromkeys(files) if name_key(path.name) not in packed]

    def breeds_besides(self, accounted_for: set[Path]) -> Iterator[tuple[Breed, list[Path]]]:
        """The breeds that were copied in with no egg agent, each with its files."""
        for breed, body in self._bodies.items():
            if files := [path for path in body if self._is_stray(path, accounted_for)]:
                # Creatures 1 and 2 keep the genome of every living creature in the same folder.
                genomes = self._genomes if self._generation == 3 else []
                files += (
                    path
                    for path in genomes
                    if self._is_stray(path, accounted_for)
                    and breed in self._slots_worn(self._as_addon([path]))
                )
                yield breed, files

    def stray_scripts(self) -> list[Path]:
        """The start-up scripts that no package brought, and that are not known to be stock."""
        game, stock = self._game, Stock((self._game.installation.game,))
        return [
            path
            for path in game.scan.stock.scripts
            if game.installation.may_change(path) and not game.owners.records_of(path)
            if not stock.file(path.name).is_listed and path.name != PRACTICE_SCRIPT
        ]

    @cached_property
    def _files(self) -> dict[str, Path]:
        """For each name, the file in the game's own folders that the game comes to first."""
        installation, found = self._game.installation, dict[str, Path]()
        for folder in (folder for kind in _KINDS for folder in installation.read_folders(kind)):
            files = self._game.scan.files_in(folder)
            for path in files if files and installation.may_change(files[0]) else ():
                found.setdefault(name_key(path.name), path)
        return found

    @cached_property
    def _genomes(self) -> list[Path]:
        return [path for path in self._files.values() if suffix_of(path.name) == ".gen"]

    @cached_property
    def _bodies(self) -> dict[Breed, list[Path]]:
        bodies = defaultdict(list)
        for path in self._files.values():
            named = read_body_name(path.name, self._generation)
            if named and not may_be_official(named[0], self._generation):
                bodies[named[0]].append(path)
        return bodies

    def _is_stock(self, path: Path) -> bool:
        listed = Stock((self._game.installation.game,)).file(path.name).is_listed
        return listed or self._game.scan.stock.is_stock(path)

    def _is_stray(self, path: Path, accounted_for: set[Path]) -> bool:
        game = self._game
        return not (
            path in accounted_for or game.owners.records_of(path) or game.scan.unpackers(path)
        )

    def _as_addon(self, paths: Iterable[Path]) -> AddOn:
        game = self._game
        genomes = (disk_entry(p, game.limits) for p in paths if suffix_of(p.name) == ".gen")
        return LooseFiles(genomes, str(game.installation.root), game.limits, self._generation)

    def _slots_worn(self, addon: AddOn) -> set[Breed]:
        worn = set[Breed]()
        for asset in genome_assets(addon):
            with suppress(CobsmithError):  # Damage is for the doctor to report.
                worn.update(need.breed for need in breeds_needed(open_genome(asset).genome))
        return worn
