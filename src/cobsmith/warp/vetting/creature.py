"""Vetting a travelling creature for whatever is known to harm the game that gets it.

Its history says exactly which blocks there must be, so any other block is refused. The brain and
body are a dump of the engine's objects, of which only the wrapper can be checked.
"""

import re
from dataclasses import replace

from cobsmith.addon.creature.names import CreatureBlock, name_suffix
from cobsmith.errors import CobsmithError
from cobsmith.formats.archive import C3_VERSION, DS_VERSION, Archive, read_archive
from cobsmith.formats.genome import GeneKind, read_genome
from cobsmith.formats.history import MONIKER, GenomeList, LifeHistory, read_genome_list
from cobsmith.formats.sprites.header import read_header
from cobsmith.formats.sprites.kinds import SpriteKind
from cobsmith.limits import LimitName, Limits
from cobsmith.warp.blocks import OpenBlock
from cobsmith.warp.creatures import ROOT

_PHOTO_NAME = re.compile(MONIKER.pattern + r"-[0-9]{1,10}")
_LIKE_A_PATH = re.compile(r"[/\\:\0]|\.\.")
_PHOTO_WIDTH, _PHOTO_HEIGHT = 119, 139
_SEXES = (1, 2)
# Norn, grendel and ettin, from 0. The root's tag counts from 1.
_SAFE_GENERA = range(3)
_GEAT = "a geat or an unknown species, which would corrupt a world"


def vet_creature(blocks: list[OpenBlock], limits: Limits) -> tuple[list[OpenBlock], str]:
    """The blocks to pass on, the root last, and the creature's name. Names must be unique."""
    root, glst, crea = (_only_block(blocks, block_id) for block_id in (ROOT, "GLST", "CREA"))
    _check_tags(root.integers(limits))
    # A life has more events, and a genome more genes, than a message may have blocks.
    records = replace(limits, blocks=limits.tags)
    history = _open_archive(glst, limits, "tag_bytes")
    genomes = read_genome_list(history, records)
    _check_histories(genomes)
    _check_names(blocks, genomes)
    body = _open_archive(crea, limits, "block_bytes")
    inflated = sum(len(block.content) for block in blocks) + len(history.body) + len(body.body)
    limits.check("inflated_bytes", inflated, "the creature's inflated size")
    _check_genomes([block for block in blocks if block.id == "GENE"], records)
    for block in blocks:
        if block.id == "PHOT":
            _check_photo(block, limits)
    others = [block for block in blocks if block is not root]
    return [*others, root.with_tags({}, limits)], genomes.histories[0].name


def _only_block(blocks: list[OpenBlock], block_id: str) -> OpenBlock:
    found = [block for block in blocks if block.id == block_id]
    if len(found) != 1:
        raise CobsmithError(f"a creature needs one {block_id} block, and this has {len(found)}")
    return found[0]


def _open_archive(block: OpenBlock, limits: Limits, cap: LimitName) -> Archive:
    archive = read_archive(block.content, limits, cap)
    if not C3_VERSION <= archive.version <= DS_VERSION:
        raise CobsmithError(f"the {block.id} block has the unknown version {archive.version}")
    return archive


def _check_tags(tags: dict[str, int]) -> None:
    if tags.get("Gender") not in _SEXES:
        raise CobsmithError("the creature's Gender is not 1 or 2, which would crash the game")
    if tags.get("Genus", 0) - 1 not in _SAFE_GENERA:
        raise CobsmithError(f"by its Genus the creature is {_GEAT}")


def _check_histories(genomes: GenomeList) -> None:
    if not genomes.monikers:
        raise CobsmithError("the creature's history lists no creature")
    for moniker, history in zip(genomes.monikers, genomes.histories, strict=True):
        if not MONIKER.fullmatch(moniker) or history.moniker != moniker:
            raise CobsmithError(f'the history has the bad moniker "{history.moniker[:60]}"')
        _check_events(history)
    own = genomes.histories[0]
    if own.sex not in _SEXES:
        raise CobsmithError("by its history the creature has no sex, which would crash the game")
    if own.genus not in _SAFE_GENERA:
        raise CobsmithError(f"by its history the creature is {_GEAT}")


def _check_events(history: LifeHistory) -> None:
    """The game makes file names from these."""
    for event in history.events:
        if event.photo and not _PHOTO_NAME.fullmatch(event.photo):
            raise CobsmithError(f'the history has the bad photo name "{event.photo[:60]}"')
        # Not always monikers: here the engine puts the names of genome files, and scripts anything.
        for name in (event.first_moniker, event.second_moniker):
            if _LIKE_A_PATH.search(name):
                raise CobsmithError(f'the history has the bad moniker "{name[:60]}"')


def _check_names(blocks: list[OpenBlock], genomes: GenomeList) -> None:
    def named(block: CreatureBlock, stem: str) -> tuple[str, str]:
        return block.block_id, block.block_name(stem, ROOT)

    def photos(history: LifeHistory) -> set[tuple[str, str]]:
        return {named(CreatureBlock.PHOTO, event.photo) for event in history.events if event.photo}

    own = genomes.monikers[0]
    needed = {
        (ROOT, own + name_suffix(ROOT)),
        named(CreatureBlock.HISTORY, own),
        named(CreatureBlock.BODY, own),
    }
    needed |= {named(CreatureBlock.GENOME, moniker) for moniker in genomes.monikers}
    needed |= photos(genomes.histories[0])
    present = {(block.id, block.name) for block in blocks}
    if strays := present.difference(needed, *map(photos, genomes.histories)):
        block_id, name = min(strays)
        raise CobsmithError(f'the {block_id} block "{name}" does not belong to the creature')
    if missing := needed - present:
        block_id, name = min(missing)
        raise CobsmithError(f'the creature is incomplete: it lacks the {block_id} block "{name}"')


def _check_genomes(blocks: list[OpenBlock], limits: Limits) -> None:
    genes = 0
    for block in blocks:
        genome = read_genome(block.content, limits)
        genes += len(genome.genes)
        limits.check("tags", genes, "the number of genes so far")
        for gene in genome.genes[:1]:
            if gene.kind is GeneKind.GENUS and gene.body and gene.body[0] % 4 not in _SAFE_GENERA:
                raise CobsmithError(f'the genome "{block.name}" is that of {_GEAT}')


def _check_photo(block: OpenBlock, limits: Limits) -> None:
    complaint = f'"{block.name}" is not an S16 photo of {_PHOTO_WIDTH} by {_PHOTO_HEIGHT} pixels'
    try:
        header = read_header(block.content, "photo.s16", limits)
    except CobsmithError:
        raise CobsmithError(complaint) from None
    frames = [(frame.offset, frame.width, frame.height) for frame in header.frames]
    whole = len(block.content) == header.table_end + 2 * _PHOTO_WIDTH * _PHOTO_HEIGHT
    expected = [(header.table_end, _PHOTO_WIDTH, _PHOTO_HEIGHT)]
    if header.kind is not SpriteKind.S16 or frames != expected or not whole:
        raise CobsmithError(complaint)
