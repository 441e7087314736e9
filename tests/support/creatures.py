"""Small creature files that are sound in every way that can be checked outside a game."""

from dataclasses import replace
from functools import cache

from cobsmith.addon.creature.names import CreatureBlock, name_suffix
from cobsmith.addon.load.open import parse_addon
from cobsmith.examples.creature import (
    MONIKER,
    creature_blocks,
    draw_photo,
    example_genome,
    example_history,
)
from cobsmith.formats.archive import C3_VERSION, DS_VERSION, Archive, write_archive
from cobsmith.formats.genome import write_genome
from cobsmith.formats.history import LifeHistory
from cobsmith.formats.pray import Block, PrayFile, write_pray
from cobsmith.formats.tags import TagLists, write_tags
from cobsmith.limits import DEFAULT_LIMITS
from cobsmith.profiles.breeds import Breed, LifeStage, Region, Species

NORN_D = Breed(Species.NORN, "d")


@cache
def photo():
    return draw_photo(LifeStage.BABY)


def blocks_of(root_id="DSEX", *, moniker=MONIKER, genome=None, unborn=(), **changes):
    """Pippin, an adult female norn of slot D. `changes` are fields of her `LifeHistory`."""
    own = replace(example_history(moniker), **changes)
    children = [LifeHistory(child, "", -1, 0, -1, own.events[:1]) for child in unborn]
    genes = write_genome(genome or example_genome(dict.fromkeys(Region, NORN_D)))
    blocks = creature_blocks(
        [own, *children],
        dict.fromkeys([moniker, *unborn], genes),
        {event.photo: photo() for event in own.events if event.photo},
        root_id,
    )
    body = write_archive(Archive(DS_VERSION if name_suffix(root_id) else C3_VERSION, b"opaque"))
    blocks.insert(1, Block.create("CREA", CreatureBlock.BODY.block_name(moniker, root_id), body))
    return blocks


def creature_file(root_id="DSEX", **options):
    return file_of(blocks_of(root_id, **options))


def file_of(blocks):
    return write_pray(PrayFile(list(blocks)))


def without(blocks, block_id):
    return [block for block in blocks if block.id != block_id]


def with_content(blocks, block_id, content):
    return [block.with_content(content) if block.id == block_id else block for block in blocks]


def tag_block(block_id, name, tags):
    numbers = [(tag, value) for tag, value in tags.items() if isinstance(value, int)]
    texts = [(tag, value) for tag, value in tags.items() if isinstance(value, str)]
    return Block.create(block_id, name, write_tags(TagLists(numbers, texts)))


def blueprint_block():
    script = (
        'new: simp 1 1 100 "pick-ups" 1 0 500\n'
        "setv avar targ 50 3\nsetv avar targ 51 8\nsetv avar targ 52 12\nsetv avar targ 53 0\n"
        "setv avar targ 54 3\nsetv avar targ 55 8\nsetv avar targ 56 14\nsetv avar targ 58 0\n"
        'sets avar targ 98 "The \\"Door\\" bell"\n'
    )
    tags = {"Agent Type": 0, "Dependency Count": 0, "Script Count": 1, "Script 1": script}
    picture = {"Agent Animation File": "pick-ups.c16", "Agent Animation Gallery": "pick-ups"}
    return tag_block("AGNT", "doorbell", tags | picture | {"Agent Animation String": "0"})


def creature_in(blocks, limits=DEFAULT_LIMITS):
    (creature,) = parse_addon(file_of(blocks), "pippin.creature", limits).creatures
    return creature
