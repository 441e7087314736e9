"""What may be handed to a game, and in what form."""

import re
import struct
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cobsmith.errors import CobsmithError
from cobsmith.examples.creature import MONIKER, example_history
from cobsmith.formats.archive import DS_VERSION, Archive, write_archive
from cobsmith.formats.genome import Gene, Genome, write_genome
from cobsmith.formats.history import GenomeList, LifeEvent, write_genome_list
from cobsmith.formats.netbabel.users import User, UserId
from cobsmith.formats.pray import Block, read_pray
from cobsmith.formats.tags import TagLists, read_tags, write_tags
from cobsmith.limits import MIB
from cobsmith.warp.blocks import OpenBlock, pack
from cobsmith.warp.creatures import as_outgoing, as_returned, is_return_of
from cobsmith.warp.limits import MESSAGE_LIMITS as LIMITS
from cobsmith.warp.mail import stamp_of
from cobsmith.warp.validate.message import Kind, vet
from tests.support.creatures import blocks_of, creature_file, file_of, photo, with_content, without
from tests.support.warp_peers import letter, substance_of, tags_of, traveller

ANN = User(UserId(7, 1), "ann")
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


@pytest.mark.parametrize("name", HAZARDS)
def test_hazard(name):
    make, complaint = HAZARDS[name]
    with pytest.raises(CobsmithError, match=complaint):
        vet(make(), ANN, LIMITS)


@pytest.mark.parametrize("root_id", ["DSEX", "DFAM", "warp"])
@pytest.mark.parametrize("unborn", [(), (CHILD,)], ids=["alone", "pregnant"])
def test_an_export_travels_with_only_its_names_and_tags_changed(root_id, unborn):
    export = creature_file(root_id, unborn=unborn)
    parcel = vet(as_outgoing(export, ANN.id, LIMITS), ANN, LIMITS)
    expected = blocks_of("warp", unborn=unborn)
    assert (parcel.kind, parcel.title) == (Kind.CREATURE, "Pippin")
    assert [(b.id, b.name) for b in read_pray(parcel.pray).blocks] == [
        (b.id, b.name) for b in expected
    ]
    assert substance_of(parcel.pray) == substance_of(file_of(expected))
    assert tags_of(parcel.pray)["Last Network User"] == "7+1"


@pytest.mark.parametrize(
    ("make", "complaint"),
    [
        (lambda: creature_file("EXPC"), "from Creatures 3"),
        (letter, "not an exported creature"),
        (lambda: b"<html>", "not an exported creature"),
        (lambda: file_of(blocks_of() + blocks_of(moniker=CHILD)), "holds 2 creatures"),
    ],
)
def test_what_cannot_be_sent_as_a_creature(make, complaint):
    with pytest.raises(CobsmithError, match=complaint):
        as_outgoing(make(), ANN.id, LIMITS)


def test_a_returned_creature_is_recognised_and_can_set_out_again():
    returned = as_returned(traveller(), ANN.id, LIMITS)
    assert is_return_of(returned, traveller(), LIMITS)
    assert not is_return_of(returned, traveller(moniker=CHILD), LIMITS)
    assert not is_return_of(as_outgoing(returned, ANN.id, LIMITS), traveller(), LIMITS)
    assert not is_return_of(b"junk", traveller(), LIMITS)


@pytest.mark.parametrize("hazard", ["no root", "long root", "two creatures", "no body"])
def test_a_creature_goes_back_whole_whatever_is_wrong_with_its_root(hazard):
    sent = HAZARDS[hazard][0]()
    returned = as_returned(sent, ANN.id, LIMITS)
    assert substance_of(returned) == substance_of(sent)
    assert [b.name for b in read_pray(returned).blocks] == [b.name for b in read_pray(sent).blocks]


def test_only_a_creature_goes_back():
    assert as_returned(smuggled("PHOT")(), ANN.id, LIMITS) is None


def test_a_tag_cannot_hide_behind_a_nul():
    tags = tags_of(vet(letter(**{"Sender UserID\0": "9+1"}), ANN, LIMITS).pray)
    assert [value for name, value in tags.items() if name.startswith("Sender UserID")] == ["7+1"]


def test_stray_bytes_do_not_survive():
    block = Block.create("MESG", "m1", mail_block().read() + b"hidden")
    block = replace(block, stored=block.stored + b"hidden", after_name=b"\0hidden", flags=0xFF)
    pray = vet(file_of([block]) + b"hidden", ANN, LIMITS).pray
    (clean,) = read_pray(pray).blocks
    assert b"hidden" not in pray + clean.read()
    assert clean.flags == 1


def test_a_sender_tag_is_left_with_one_value_however_many_it_had():
    tags = TagLists([("Sender UserID", 9)], [("Sender UserID", "9+1"), ("Sender UserID", "8+1")])
    pray = vet(file_of([mail_block().with_content(write_tags(tags))]), ANN, LIMITS).pray
    assert read_tags(read_pray(pray).blocks[0].read()) == TagLists(
        [], [("Sender Nickname", "ann"), ("Sender UserID", "7+1")]
    )


@pytest.mark.parametrize("name", ["7+120240101120000_message", "720240101120000_message"])
def test_a_letter_keeps_the_name_that_the_game_gave_it(name):
    assert read_pray(vet(letter(name=name), ANN, LIMITS).pray).blocks[0].name == name


@pytest.mark.parametrize("name", ["m1", "", "Ball", "8+120240101120000_message"])
def test_any_other_name_is_replaced_once(name):
    pray = vet(letter(name=name), ANN, LIMITS).pray
    assert re.fullmatch(r"7\+1\d{14}_message", read_pray(pray).blocks[0].name)
    assert vet(pray, ANN, LIMITS).pray == pray


def test_names_within_one_second_differ_and_keep_their_order():
    start = datetime(2024, 12, 31, 23, 59, 59)
    stamps = [stamp_of(start + timedelta(seconds=step / 10)) for step in range(20)]
    assert stamps == sorted(set(stamps))
    assert {len(str(stamp)) for stamp in stamps} == {14}


@given(st.data())
def test_damage_anywhere_is_passed_or_refused_with_our_error(data):
    parts = blocks()
    index = data.draw(st.integers(0, len(parts) - 1))
    content = bytearray(parts[index].read())
    content[data.draw(st.integers(0, min(len(content) - 1, 200)))] = data.draw(st.integers(0, 255))
    parts[index] = parts[index].with_content(bytes(content))
    as_returned(file_of(parts), ANN.id, LIMITS)
    with suppress(CobsmithError):
        assert substance_of(vet(file_of(parts), ANN, LIMITS).pray) == substance_of(file_of(parts))
