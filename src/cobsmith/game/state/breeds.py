"""Who holds each breed slot of a game.

A slot is in use if a file of it is in any folder that the game reads, or is still packed in an
add-on: the game unpacks an egg agent's files only when the first of its eggs is made. A disabled
add-on keeps its slot.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from cobsmith.addon.addon import AddOn
from cobsmith.addon.breed.body import Body
from cobsmith.addon.breed.contents import bodies_of, genome_assets, open_genome
from cobsmith.addon.breed.eggs import genome_patterns, matches
from cobsmith.addon.breed.loose import LooseFiles
from cobsmith.addon.creature.genome import breeds_needed
from cobsmith.addon.items import Asset
from cobsmith.codepage import readable
from cobsmith.errors import CobsmithError
from cobsmith.files.names import split_suffix
from cobsmith.files.walk import Entry, disk_entry
from cobsmith.game.state.open_game import OpenGame
from cobsmith.profiles.breeds import SKELETONS, SPECIES, Breed, is_breed_file
from cobsmith.profiles.games import Folder
from cobsmith.profiles.official_breeds import may_be_official, official_breeds

_FOLDERS = (Folder.IMAGES, Folder.BODY_DATA, Folder.GENETICS)


class Slot(NamedTuple):
    breed: Breed
    holders: tuple[str, ...]
    """What its breeds are called, as far as is known. More than one name may be a clash."""
    body: Body[Asset] | None
    """The files that the game draws with, or will unpack. None if it has no file of the slot."""
    official: str
    """The name of the official breed that belongs here, installed or not."""
    is_reserved: bool
    """Whether an official breed may belong here."""

    @property
    def is_free(self) -> bool:
        return self.body is None and not self.is_reserved

    @property
    def title(self) -> str:
        """Who holds it, for a message or a label."""
        unnamed = "loose body files" if self.body else ""
        return ", ".join(self.holders) or self.official or unnamed


def breed_slots(game: OpenGame) -> list[Slot]:
    """Every slot of every species, in order."""
    generation = game.installation.game.profile.generation
    loose = LooseFiles(_entries(game), str(game.installation.root), game.limits, generation)
    bodies: dict[Breed, Body[Asset]] = {}
    holders: defaultdict[Breed, list[str]] = defaultdict(list)
    for body in bodies_of(loose):
        bodies.setdefault(body.breed, body)
        holders[body.breed] += _installed_by(game, body)
    unclaimed = {breed for breed in bodies if not holders[breed]}
    for addon in (installed.addon for installed in game.scan.all_addons):
        if addon.generation != generation:
            continue
        packed = bodies_of(addon)
        eggs = _eggs_by_slot(addon, loose) if packed or unclaimed else {}
        for body in packed:
            bodies.setdefault(body.breed, body)
            holders[body.breed] += eggs.get(body.breed, [addon.file_name])[:1]
        # An egg of a genetic breed wears a stock slot without holding it.
        for breed in unclaimed.intersection(eggs).difference(official_breeds(generation)):
            holders[breed] = holders[breed] or eggs[breed][:1]
    return [
        Slot(
            breed,
            tuple(dict.fromkeys(holders[breed])),
            bodies.get(breed),
            official.name if (official := official_breeds(generation).get(breed)) else "",
            may_be_official(breed, generation),
        )
        for breed in (Breed(s, slot) for s in SPECIES for slot in SKELETONS[generation].slots)
    ]


def _entries(game: OpenGame) -> Iterator[Entry]:
    """A name once: the copy that the game comes to first."""
    paths: dict[str, Path] = {}
    for folder in (f for kind in _FOLDERS for f in game.installation.read_folders(kind)):
        for path in game.scan.files_in(folder):
            if is_breed_file(path.name):
                paths.setdefault(path.name.lower(), path)
    return (disk_entry(path, game.limits) for path in paths.values())


def _installed_by(game: OpenGame, body: Body[Asset]) -> list[str]:
    """The downloads that brought loose files. Files that an add-on packs go by its eggs' name."""
    paths = (Path(asset.location.file or "") for asset in body.files.values())
    loose = (path for path in paths if path.name.lower() not in game.scan.packers)
    numbers = {number for path in loose for number, _ in game.owners.records_of(path)}
    return [game.owners.packages[number].name for number in sorted(numbers)]


def _eggs_by_slot(addon: AddOn, loose: LooseFiles) -> dict[Breed, list[str]]:
    """Each egg leads to its genomes, and a genome to the slots that it wears."""
    found = defaultdict(list)
    for egg in addon.agents:
        for pattern in genome_patterns(egg).values():
            for asset in _matching(addon, pattern) or _matching(loose, pattern):
                with suppress(CobsmithError):  # Damage is for the doctor to report.
                    for need in breeds_needed(open_genome(asset).genome):
                        found[need.breed].append(readable(egg.name).strip())
    return found


def _matching(addon: AddOn, pattern: str) -> list[Asset]:
    return [a for a in genome_assets(addon) if matches(split_suffix(a.name)[0], pattern)]
