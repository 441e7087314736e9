"""What may be handed to a game, and in what form."""

import re
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cobsmith.errors import CobsmithError
from cobsmith.formats.netbabel.users import User, UserId
from cobsmith.formats.pray import Block, read_pray
from cobsmith.formats.tags import TagLists, read_tags, write_tags
from cobsmith.warp.creatures import as_outgoing, as_returned, is_return_of
from cobsmith.warp.limits import MESSAGE_LIMITS as LIMITS
from cobsmith.warp.mail import stamp_of
from cobsmith.warp.vetting.message import ParcelKind, vet
from tests.support.creatures import blocks_of, creature_file, file_of
from tests.support.warp_hazards import CHILD, HAZARDS, blocks, mail_block, smuggled
from tests.support.warp_peers import letter, substance_of, tags_of, traveller

ANN = User(UserId(7, 1), "ann")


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
    assert (parcel.kind, parcel.title) == (ParcelKind.CREATURE, "Pippin")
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
