"""Breeds and genomes, which `info` loads only for a file or a folder that has them."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from cobsmith.addon.addon import AddOn
from cobsmith.addon.breed.body import Age, Body
from cobsmith.addon.breed.contents import GenomeFile, bodies_of, open_att, sound_genomes
from cobsmith.addon.breed.to_json import describe_body, describe_genome
from cobsmith.addon.creature.genome import breeds_needed, species_of, summarise_genome
from cobsmith.addon.items import Asset
from cobsmith.cli.info.creatures import Row, genome_text
from cobsmith.errors import CobsmithError
from cobsmith.files.names import suffix_of
from cobsmith.profiles.breeds import ATT, Region
from cobsmith.profiles.games import games_of, titles
from cobsmith.profiles.official_breeds import official_breeds

_MARKS = {(True, True): "#", (True, False): "s", (False, True): "a", (False, False): "."}
_KEY = "# sprite and ATT, s sprite alone, a ATT alone, . neither"


class Section(NamedTuple):
    title: str
    kind: str
    rows: list[Row]
    body: Body[Asset] | None = None


def sections(addon: AddOn) -> Iterator[Section]:
    if len(addon.assets) == 1 and suffix_of(addon.assets[0].name) == ATT:
        with suppress(CobsmithError):  # The operation has reported it.
            yield Section(addon.assets[0].name, "ATT file", list(_att_rows(addon.assets[0])))
        return
    for body in bodies_of(addon):
        yield Section(str(body.breed), "breed", list(_body_rows(body)), body)
    for file in sound_genomes(addon):
        yield Section(file.asset.name, "genome", list(_genome_rows(file)))


def details(addon: AddOn) -> dict[str, Any]:
    return {
        "breeds": [describe_body(body) for body in bodies_of(addon)],
        "genomes": [describe_genome(file) for file in sound_genomes(addon)],
    }


def _body_rows(body: Body[Asset]) -> Iterator[Row]:
    yield "Game", titles(games_of(body.generation))
    if official := official_breeds(body.generation).get(body.breed):
        yield "Slot of", f"the official breed {official.name}"
    yield "Parts", _columns({region: region.title for region in Region})
    yield " ", _columns({region: region.value for region in Region})
    for age in body.ages:
        marks = {r: "".join(_mark(body, part, age) for part in r.value) for r in Region}
        yield str(age).capitalize(), _columns(marks)
    yield "Key", _KEY


def _columns(cells: dict[Region, str]) -> str:
    """With no-break spaces, so that a narrow terminal keeps the table."""
    padded = (cells[r].ljust(max(len(r.title), len(r.value))) for r in Region)
    return " ".join(padded).replace(" ", "\xa0")


def _mark(body: Body[Asset], part: str, age: Age) -> str:
    return _MARKS[body.has(part, age), body.has(part, age, is_att=True)]


def _genome_rows(file: GenomeFile) -> Iterator[Row]:
    genome = file.genome
    yield "Game", titles(games_of(genome.version))
    yield "Species", species_of(genome)
    yield "Genome", genome_text(summarise_genome(genome))
    yield "Breed slots", ", ".join(need.title(genome.version) for need in breeds_needed(genome))


def _att_rows(asset: Asset) -> Iterator[Row]:
    att = open_att(asset)
    for number, row in enumerate(att.rows):
        yield f"View {number}", " ".join(map(str, row))
    yield "Unread", att.stop and f'all from "{att.stop}" on'
