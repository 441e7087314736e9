"""An exported creature of our own making, to show what cobsmith reads from one.

It cannot live in a game: it has no brain-and-body block, which only the engine can write, and its
genome is a few dozen empty genes. `check` therefore calls it incomplete.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from string import ascii_lowercase

import numpy as np
from PIL import Image, ImageDraw

from cobsmith.addon.creature.history import TICKS_PER_SECOND
from cobsmith.addon.creature.names import CreatureBlock, name_suffix
from cobsmith.formats.archive import C3_VERSION, DS_VERSION, write_archive
from cobsmith.formats.genome import Gene, GeneKind, Genome, write_genome
from cobsmith.formats.history import (
    EventType,
    GenomeList,
    LifeEvent,
    LifeHistory,
    write_genome_list,
)
from cobsmith.formats.pray import Block, PrayFile, write_pray
from cobsmith.formats.sprites.codec import encode_sprite
from cobsmith.formats.sprites.kinds import PixelFormat, SpriteKind
from cobsmith.formats.sprites.records import Sprite
from cobsmith.formats.tags import TagLists, write_tags
from cobsmith.images.colours import from_rgba
from cobsmith.profiles.breeds import Breed, LifeStage, Region, Species

FILE_NAME = "Pippin.creature"
MONIKER = "003-fern-ab2cd-ef3gh-jk4mn-pq5rs"
MOTHER = "002-moss-tu6vw-xy7za-bc8de-fg9hj"
FATHER = "001-reed-km2np-qr3st-uv4wx-yz5ab"

_NOTE = "A made-up norn. Her one problem: only a game can give her a brain."
_WORLD = "Willow Pond"
_WORLD_ID = "dock-aaaaa-bbbbb-ccccc-ddddd"
_CONCEIVED_AT = 1_021_370_400
_PHOTO_SIZE = (119, 139)
_GENE_COUNTS = {
    GeneKind.BRAIN_LOBE: 3,
    GeneKind.BRAIN_TRACT: 4,
    GeneKind.ORGAN: 2,
    GeneKind.RECEPTOR: 9,
    GeneKind.REACTION: 7,
    GeneKind.INSTINCT: 5,
}


def example_creature() -> bytes:
    """The bytes of a Docking Station `.creature` file."""
    history = example_history()
    photos = {
        event.photo: draw_photo(LifeStage(event.life_stage))
        for event in history.events
        if event.photo
    }
    looks = {Region.HEAD: Breed(Species.NORN, "d"), Region.TAIL: Breed(Species.NORN, "h")}
    genomes = {MONIKER: write_genome(example_genome(looks))}
    return write_pray(PrayFile(creature_blocks([history], genomes, photos)))


def example_history(moniker: str = MONIKER) -> LifeHistory:
    def at(minute: int, kind: EventType, stage: int, note: str = "") -> LifeEvent:
        ticks = minute * 60 * TICKS_PER_SECOND
        event = LifeEvent(kind, ticks, ticks, _CONCEIVED_AT + minute * 60, stage, note=note)
        return replace(event, world_name=_WORLD, world_id=_WORLD_ID)

    conceived = at(0, EventType.CONCEIVED, -1, _NOTE)
    events = (
        replace(conceived, age_ticks=-1, first_moniker=MOTHER, second_moniker=FATHER),
        replace(at(0, EventType.BORN, 0), first_moniker=MOTHER, second_moniker=FATHER),
        replace(at(2, EventType.PHOTOGRAPHED, 0, "Just hatched"), photo=f"{moniker}-2"),
        at(9, EventType.AGED, 1),
        at(24, EventType.AGED, 2),
        at(41, EventType.AGED, 3),
        at(63, EventType.AGED, 4),
        replace(at(70, EventType.PHOTOGRAPHED, 4, "All grown up"), photo=f"{moniker}-7"),
        at(75, EventType.EXPORTED, 4),
    )
    return LifeHistory(moniker, "Pippin", 2, 0, 3, events, mutations=2, crossovers=11)


def example_genome(looks: Mapping[Region, Breed]) -> Genome:
    parents = b"".join(parent.encode().ljust(32, b"\0") for parent in (MOTHER, FATHER))
    genes = [Gene(*GeneKind.GENUS.numbers, body=b"\0" + parents)]
    genes += [appearance_gene(region, breed) for region, breed in looks.items()]
    for kind, number in _GENE_COUNTS.items():
        genes += [Gene(*kind.numbers, id=n, body=bytes(kind.body_size)) for n in range(number)]
    return Genome(tuple(genes))


def appearance_gene(region: Region, breed: Breed) -> Gene:
    body = (list(Region).index(region), ascii_lowercase.index(breed.slot), breed.species.number)
    return Gene(*GeneKind.APPEARANCE.numbers, body=bytes(body))


def draw_photo(stage: LifeStage) -> bytes:
    """A portrait in a meadow, as an S16 file. The sitter grows with its stage."""
    width, height = _PHOTO_SIZE
    image = Image.new("RGBA", _PHOTO_SIZE, "#a8d8f0")
    draw = ImageDraw.Draw(image)
    draw.ellipse((88, 8, 110, 30), "#fff0a0")
    draw.ellipse((-60, 98, width + 60, 200), "#68a850")
    unit = 2.4 + 0.35 * stage

    def blob(x: float, y: float, across: float, down: float, colour: str) -> None:
        left, top = width / 2 + (x - across) * unit, height - 12 - (y + down) * unit
        draw.ellipse((left, top, left + 2 * across * unit, top + 2 * down * unit), colour)

    blob(0, 7, 5.5, 7, "#b87838")
    blob(0, 6, 3.4, 4.6, "#f0d8a8")
    for side in (-1, 1):
        blob(3.4 * side, 0.6, 2.8, 1.4, "#885020")
        blob(8.5 * side, 21, 3.6, 2, "#885020")
    blob(0, 18.5, 7.5, 6.5, "#c88848")
    blob(0, 15.4, 3.6, 2.3, "#f0d8a8")
    blob(0, 16.4, 0.9, 0.6, "#502810")
    for side in (-1, 1):
        blob(3.1 * side, 19.8, 2.2, 2.5, "#ffffff")
        blob(2.8 * side, 19.5, 1.2, 1.4, "#205888")
    frame = from_rgba(np.asarray(image), PixelFormat.RGB565)
    return encode_sprite(Sprite(SpriteKind.S16, PixelFormat.RGB565, (frame,)))


def creature_blocks(
    histories: Sequence[LifeHistory],
    genomes: Mapping[str, bytes],
    photos: Mapping[str, bytes],
    root_id: str = "DSEX",
) -> list[Block]:
    """Every block but the brain and body, in the engine's order. `histories[0]` is its own."""
    own, suffix = histories[0], name_suffix(root_id)
    monikers = tuple(history.moniker for history in histories)
    listed = GenomeList(DS_VERSION if suffix else C3_VERSION, monikers, tuple(histories))
    contents = {
        CreatureBlock.HISTORY: {own.moniker: write_archive(write_genome_list(listed))},
        CreatureBlock.GENOME: genomes,
        CreatureBlock.PHOTO: photos,
    }
    blocks = [
        Block.create(kind.block_id, kind.block_name(stem, root_id), content)
        for kind, named in contents.items()
        for stem, content in named.items()
    ]
    tags = _summary(own, pregnant=len(histories) > 1)
    return [*blocks, Block.create(root_id, own.moniker + suffix, write_tags(tags))]


def _summary(history: LifeHistory, *, pregnant: bool) -> TagLists:
    last = history.events[-1]
    return TagLists(
        [
            ("Creature Age In Ticks", last.age_ticks),
            ("Creature Life Stage", last.life_stage),
            ("Exported At Real Time", last.unix_time),
            ("Exported At World Time", last.world_tick),
            ("Gender", history.sex),
            ("Genus", history.genus + 1),
            ("Pregnancy Status", int(pregnant)),
            ("Variant", history.variant),
        ],
        [
            ("Creature Name", history.name),
            ("Exported From World Name", last.world_name),
            ("Exported From World UID", last.world_id),
        ],
    )
