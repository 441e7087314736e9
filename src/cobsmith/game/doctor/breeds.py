"""The breeds that lie loose in a game, for the rules. A packed breed is checked in its add-on."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from cobsmith.claims.records import ClaimKind
from cobsmith.errors import CobsmithError
from cobsmith.files.names import name_key, suffix_of
from cobsmith.files.walk import disk_entry
from cobsmith.game.state.open_game import OpenGame
from cobsmith.game.state.world import check_loose_file
from cobsmith.profiles.breeds import read_body_name
from cobsmith.profiles.games import Folder
from cobsmith.profiles.official_breeds import may_be_official
from cobsmith.rules.runner import Checked


def check_loose_breeds(game: OpenGame) -> list[Checked]:
    """The body files outside the official slots, and the genomes that say which parts they need."""
    generation = game.installation.game.profile.generation
    files = {
        path: found[0]
        for path in _loose_files(game, Folder.IMAGES, Folder.BODY_DATA)
        if (found := read_body_name(path.name, generation))
        and not may_be_official(found[0], generation)
    }
    if not files:
        return []
    from cobsmith.claims.breeds import parts_worn

    breeds = set(files.values())
    genomes = [p for p in _loose_files(game, Folder.GENETICS) if suffix_of(p.name) == ".gen"]
    wearers = (
        genome._replace(questions=[])
        for genome in _checked(genomes, game)
        for claim in genome.summary.of(ClaimKind.GENOME)
        if not breeds.isdisjoint(parts_worn(claim))
    )
    return [*_checked([*files], game), *wearers]


def _loose_files(game: OpenGame, *kinds: Folder) -> Iterator[Path]:
    for folder in (folder for kind in kinds for folder in game.installation.read_folders(kind)):
        files = game.scan.files_in(folder)
        yield from (path for path in files if name_key(path.name) not in game.scan.packers)


def _checked(paths: list[Path], game: OpenGame) -> Iterator[Checked]:
    for path in paths:
        with suppress(CobsmithError, OSError):  # Such a file shows as a gap in its breed.
            yield from filter(None, [check_loose_file(disk_entry(path), game)])
