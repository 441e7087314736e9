"""Messages that must never reach a game, each with the words of its refusal."""

import struct
from dataclasses import replace

from cobsmith.examples.creature import MONIKER, example_history
from cobsmith.formats.archive import DS_VERSION, Archive, write_archive
from cobsmith.formats.genome import Gene, Genome, write_genome
from cobsmith.formats.history import GenomeList, LifeEvent, write_genome_list
from cobsmith.formats.pray import Block, read_pray
from cobsmith.formats.tags import TagLists, write_tags
from cobsmith.limits import MIB
from cobsmith.warp.blocks import OpenBlock, pack
from cobsmith.warp.limits import MESSAGE_LIMITS as LIMITS
from tests.support.creatures import blocks_of, file_of, photo, with_content, without
from tests.support.warp_peers import letter

CHILD = "003-baby-aaaaa-bbbbb-ccccc-ddddd"


def blocks():
    return blocks_of("warp")


def mail_block():
    return read_pray(letter()).blocks[0]


def changed(block_id, content):
    return file_of(with_content(blocks(), block_id, content))


def tagged(tags):
    *others, root = map(OpenBlock.of, blocks())
    return pack([*others, root.with_tags(tags, LIMITS)])


def with_history(**changes):
    history = replace(example_history(MONIKER), **changes)
    genomes = GenomeList(DS_VERSION, (history.moniker,), (history,))
    return changed("GLST", write_archive(write_genome_list(genomes)))


def bomb(size):
    return write_archive(Archive(DS_VERSION, bytes(size)))


def smuggled(block_id):
    return lambda: file_of([mail_block(), Block.create(block_id, "ball.c16", b"x")])


SMUGGLED_IDS = ["FILE", "AGNT", "DSAG", "EGGS", "EXPC", "DSEX", "SFAM", "DFAM", "CHUM", "INVI"]

HAZARDS = {
    **{name: (smuggled(name), "may not be sent") for name in (*SMUGGLED_IDS, "mesg", "WARP")},
    "file in a creature": (
        lambda: file_of([*blocks(), Block.create("FILE", "a", b"")]),
        "may not be sent",
    ),
    "not PRAY": (lambda: b"MZ and so on", "does not start with PRAY"),
    "empty": (lambda: b"PRAY", "no blocks"),
    "cut short": (lambda: letter()[:-3], "cut short"),
    "mixed": (lambda: file_of([*blocks(), mail_block()]), "mixes"),
    "named like a file": (lambda: letter(name="ball.c16"), "named like a file"),
    "named like an agent": (lambda: letter(name="Rubber Ball"), "named like a file"),
    "endless name": (
        lambda: file_of([replace(mail_block(), name="x" * 128, after_name=b"")]),
        "has no end",
    ),
    "name twice": (lambda: file_of([mail_block()] * 2), "two blocks are named"),
    "not tags": (lambda: file_of([mail_block().with_content(b"\xff" * 9)]), "cannot fit"),
    "many tags": (
        lambda: file_of([mail_block().with_content(write_tags(TagLists([("", 0)] * 20_000)))]),
        "tags limit",
    ),
    "many blocks": (
        lambda: file_of(replace(mail_block(), name=str(n)) for n in range(1025)),
        "blocks limit",
    ),
    "long mail": (lambda: letter(text="x" * 2 * MIB), "tag-bytes limit"),
    "long root": (lambda: tagged({"Note": "x" * 2 * MIB}), "tag-bytes limit"),
    "bomb": (lambda: file_of([Block.create("MESG", "m", bytes(17 * MIB))]), "block-bytes limit"),
    "bomb that lies": (
        lambda: file_of([replace(Block.create("MESG", "m", bytes(MIB)), size=8)]),
        "inflates to more than",
    ),
    "bomb in the body": (lambda: changed("CREA", bomb(17 * MIB)), "block-bytes limit"),
    "bomb in the history": (lambda: changed("GLST", bomb(3 * MIB)), "tag-bytes limit"),
    "bombs that add up": (lambda: changed("CREA", bomb(16 * MIB - 8)), "inflated-bytes limit"),
    "no root": (lambda: file_of(without(blocks(), "warp")), "needs one warp"),
    "no history": (lambda: file_of(without(blocks(), "GLST")), "needs one GLST"),
    "no body": (lambda: file_of(without(blocks(), "CREA")), "needs one CREA"),
    "no genome": (lambda: file_of(without(blocks(), "GENE")), "lacks the GENE"),
    "no photo": (lambda: file_of(without(blocks(), "PHOT")), "lacks the PHOT"),
    "two creatures": (
        lambda: file_of(blocks() + blocks_of("warp", moniker=CHILD)),
        "needs one warp",
    ),
    "shadowing photo": (
        lambda: file_of([Block.create("PHOT", "ball.c16", photo()), *blocks()]),
        "does not belong",
    ),
    "no sex": (lambda: tagged({"Gender": 3}), "Gender"),
    "sex as text": (lambda: tagged({"Gender": "1"}), "Gender"),
    "no sex in the history": (lambda: with_history(sex=-1), "no sex"),
    "geat": (lambda: tagged({"Genus": 4}), "geat"),
    "geat in the history": (lambda: with_history(genus=3), "geat"),
    "geat in the genome": (
        lambda: changed("GENE", write_genome(Genome((Gene(2, 1, body=b"\7" + bytes(64)),)))),
        "geat",
    ),
    "path as moniker": (lambda: with_history(moniker="../../evil"), "bad moniker"),
    "path in an event": (
        lambda: with_history(events=(LifeEvent(0, first_moniker="..\\evil"),)),
        "bad moniker",
    ),
    "path as photo": (lambda: with_history(events=(LifeEvent(13, photo="../x"),)), "bad photo"),
    "bad genome": (lambda: changed("GENE", b"junk"), "dna3"),
    "bad body": (lambda: changed("CREA", b"junk"), "archives"),
    "future body": (lambda: changed("CREA", write_archive(Archive(40, b""))), "version 40"),
    "photo cut short": (lambda: changed("PHOT", photo()[:-2]), "not an S16 photo"),
    "huge photo": (
        lambda: changed("PHOT", photo()[:10] + struct.pack("<2H", 9999, 9999) + photo()[14:]),
        "not an S16 photo",
    ),
}
