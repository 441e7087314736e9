"""Creatures, messages and blueprints as items."""

import subprocess
import sys
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from cobsmith.addon.creature.genome import breeds_needed, parents_of
from cobsmith.addon.creature.history import age_text, moment_of
from cobsmith.addon.load.open import open_addon
from cobsmith.examples.creature import (
    FATHER,
    MONIKER,
    MOTHER,
    appearance_gene,
    example_creature,
    example_genome,
)
from cobsmith.formats.archive import Archive, write_archive
from cobsmith.formats.genome import Gene, GeneFlag, Genome
from cobsmith.formats.history import LifeEvent
from cobsmith.limits import Limits
from cobsmith.profiles.breeds import Breed, LifeStage, Region, Sex, Species, breed_slot
from cobsmith.profiles.games import Game
from cobsmith.remedies import Means, offers
from tests.support.corpus import CORPUS, needs_corpus
from tests.support.creatures import (
    NORN_D,
    blocks_of,
    blueprint_block,
    creature_in,
    file_of,
    tag_block,
    with_content,
    without,
)

CHILD = "004-seed-aaaaa-bbbbb-ccccc-ddddd"
PIECES = {"GLST": "life history", "CREA": "brain and body", "GENE": "genome", "PHOT": "photo"}


@pytest.mark.parametrize(
    ("root_id", "game"),
    [("EXPC", "c3"), ("SFAM", "c3"), ("DSEX", "ds"), ("DFAM", "ds"), ("warp", "ds")],
)
def test_every_kind_of_creature_file(root_id, game):
    creature = creature_in(blocks_of(root_id))
    assert (creature.title, creature.moniker, creature.game) == ("Pippin", MONIKER, game)
    assert (creature.species, creature.sex, creature.variant) == (Species.NORN, Sex.FEMALE, 3)
    assert (creature.age, creature.life_stage) == (timedelta(minutes=75), LifeStage.ADULT)
    assert (creature.generation, creature.parents) == (3, (MOTHER, FATHER))
    assert creature.is_starter == root_id.endswith("FAM")
    assert creature.description.startswith("A made-up norn.")
    assert [str(need) for need in creature.breeds] == ["Norn D"]
    assert [photo.moment.note for photo in creature.photos] == ["Just hatched", "All grown up"]
    assert creature.faults == ()


def test_the_history_outranks_edited_tags():
    creature = creature_in(blocks_of())
    creature.tags.update({"Creature Name": "Other", "Gender": 1, "Genus": 3})
    assert (creature.title, creature.sex, creature.species) == ("Pippin", "female", "norn")


def test_without_a_history_the_tags_and_genome_serve():
    creature = creature_in(without(blocks_of(genus=2), "GLST"))
    assert (creature.title, creature.sex, creature.species) == ("Pippin", "female", "ettin")
    assert (creature.age, creature.life_stage) == (timedelta(minutes=75), LifeStage.ADULT)
    assert (creature.parents, creature.timeline) == ((MOTHER, FATHER), ())


def test_values_out_of_range_are_unknown():
    creature = creature_in(blocks_of(moniker="odd", name="", sex=-1, genus=-1, variant=77))
    assert (creature.sex, creature.species, creature.variant, creature.generation) == (None,) * 4
    assert creature.title == "odd"


def test_a_clone_has_no_parents():
    assert creature_in(blocks_of(events=(LifeEvent(14, first_moniker=MOTHER),))).parents is None
    stale = b"\0" + (b"\0" + b"x" * 31) * 2
    assert parents_of(Genome((Gene(2, 1, body=stale),))) is None


@pytest.mark.parametrize(
    ("event", "text"),
    [
        (LifeEvent(0, first_moniker="a", second_moniker="b"), "Conceived by a and b"),
        (LifeEvent(2, second_moniker="{x}.gen"), "Made from a genome file, {x}.gen"),
        (LifeEvent(4, life_stage=5), "Grew old"),
        (LifeEvent(4, life_stage=9), "Grew older"),
        (LifeEvent(5), "Exported"),
        (LifeEvent(6), "Imported"),
        (LifeEvent(8, first_moniker="c", second_moniker="f"), "Became pregnant with c by f"),
        (LifeEvent(1000), "Event 1000, recorded by an add-on"),
    ],
)
def test_events_in_words(event, text):
    assert moment_of(event).text == text


def test_times_and_ages():
    assert moment_of(LifeEvent(3, unix_time=2**32 - 1)).when.year == 2106
    ages = [age_text(timedelta(seconds=seconds)) for seconds in (0, 59, 61, 11_100)]
    assert ages == ["0 s", "59 s", "1 min", "3 h 05 min"]


@pytest.mark.parametrize("block_id", PIECES)
def test_a_missing_block_is_named(block_id):
    faults = creature_in(without(blocks_of(), block_id)).faults
    assert len(faults) == (2 if block_id == "PHOT" else 1)
    assert f"lacks its {PIECES[block_id]}" in faults[0].message


@pytest.mark.parametrize("block_id", PIECES)
@pytest.mark.parametrize("outer", [False, True])
def test_a_damaged_block_is_named_and_kept(block_id, outer):
    if outer:
        blocks = [replace(b, stored=b"junk") if b.id == block_id else b for b in blocks_of()]
    else:
        blocks = with_content(blocks_of(), block_id, b"junk")
    creature = creature_in(blocks)
    assert f"{PIECES[block_id]} cannot be read" in creature.faults[0].message
    assert creature.faults[0].at.file == "pippin.creature"
    assert creature.title == "Pippin"
    assert creature.addon.to_bytes() == file_of(blocks)


def test_a_history_of_somebody_else_is_a_fault():
    blocks = with_content(blocks_of(), "GLST", blocks_of(moniker=CHILD)[0].read())
    assert f"it is about {CHILD}" in creature_in(blocks).faults[0].message


def test_an_unborn_child_needs_its_genome():
    blocks = blocks_of(unborn=[CHILD])
    assert (creature_in(blocks).unborn, creature_in(blocks).faults) == ((CHILD,), ())
    (fault,) = creature_in([b for b in blocks if not b.name.startswith(CHILD)]).faults
    assert f"{CHILD}.DSEX.genetics" in fault.message


def test_small_bombs_cannot_add_up():
    bomb = write_archive(Archive(39, bytes(900_000)))
    blocks = [
        block
        for number in range(8)
        for block in with_content(blocks_of(moniker=f"00{number}{CHILD[3:]}"), "CREA", bomb)
    ]
    addon = open_addon(file_of(blocks), limits=Limits(inflated_bytes=3_000_000))
    first, *_, last = faults = [creature.faults for creature in addon.creatures]
    assert len(faults) == 8
    assert not first
    assert "inflated-bytes limit" in last[0].message
    assert offers(last[0].remedy, Means.LIMIT)


def looks(*genes, sex=Sex.FEMALE, variant=1):
    genome = Genome((*example_genome({}).genes, *genes))
    return [str(need) for need in breeds_needed(genome, sex, variant)]


HEAD_D = appearance_gene(Region.HEAD, NORN_D)
PLAIN, D_HEAD = ["Norn A"], ["Norn D (head, tail)", "Norn A (body, legs, arms)"]


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({}, D_HEAD),
        ({"flags": GeneFlag.DORMANT}, PLAIN),
        ({"flags": GeneFlag.MALE}, PLAIN),
        ({"flags": GeneFlag.FEMALE}, D_HEAD),
        ({"flags": GeneFlag.MALE | GeneFlag.FEMALE}, D_HEAD),
        ({"variant": 2}, PLAIN),
        ({"variant": 10}, D_HEAD),
        ({"switch_on_stage": 1}, PLAIN),
        ({"body": bytes([6, 29, 4])}, D_HEAD),
        ({"body": bytes([5, 3, 0])}, PLAIN),
        ({"body": bytes([1, 1, 7])}, ["Norn A (head, legs, arms, tail)", "Ettin B (body)"]),
        ({"body": b"\0"}, PLAIN),
    ],
)
def test_which_appearance_genes_count(changes, expected):
    assert looks(replace(HEAD_D, **changes)) == expected


def test_the_last_appearance_gene_wins():
    assert looks(appearance_gene(Region.HEAD, Breed(Species.GEAT, "z")), HEAD_D) == D_HEAD


def test_an_unknown_sex_needs_the_breeds_of_both():
    male_only = replace(HEAD_D, flags=GeneFlag.MALE)
    assert looks(male_only, sex=None, variant=None) == ["Norn A", "Norn D (head, tail)"]


def test_breed_file_names():
    assert Breed(Species.GRENDEL, "d").file_stem("a", Sex.FEMALE, LifeStage.ADULT) == "a54d"
    names = ["A54D.C16", "n06z.att", "a003.spr", "ball.c16", "a84d.c16"]
    assert list(map(breed_slot, names)) == ["Grendel D", "Norn Z", "Norn 3", None, None]


def test_the_example_lacks_only_a_brain():
    (creature,) = open_addon(example_creature()).creatures
    assert ["brain and body" in fault.message for fault in creature.faults] == [True]
    baby, adult = (photo.frame() for photo in creature.photos)
    assert (baby.width, baby.height) == (119, 139)
    assert baby != adult


@pytest.mark.parametrize(
    ("block_id", "tags", "kind", "text"),
    [
        ("MESG", {"Message": "Hello"}, "mail", "Hello"),
        ("IMSG", {"Message": 7}, "mail", ""),
        ("CHAT", {"Chat Message Type": "Message", "Chat Message": "Hi"}, "chat", "Hi"),
        ("CHAT", {"Exiting Chatter Nickname": "bob"}, "chat", "bob left the chat"),
        ("REQU", {"Request Type": "Decline"}, "invitation", "Declines to chat"),
    ],
)
def test_messages(block_id, tags, kind, text):
    (item,) = open_addon(file_of([tag_block(block_id, "m", tags | {"Date Sent": "soon"})])).items
    assert (item.kind, item.text, item.sent) == (kind, text, None)


def test_a_blueprint_is_an_agent_that_knows_its_gadgets():
    (blueprint,) = open_addon(file_of([blueprint_block()])).agents
    assert (blueprint.kind, blueprint.title) == ("blueprint", 'The "Door" bell')
    assert blueprint.gadgets == ((3, 8, 12), (3, 8, 14))
    assert blueprint.games == (Game.C3, Game.DS)


def test_an_agent_that_borrows_the_picture_is_no_blueprint():
    tags = {"Agent Animation Gallery": "pick-ups", "Script 1": 'new: simp 2 21 9 "x" 1 0 5'}
    assert open_addon(file_of([tag_block("AGNT", "toy", tags)])).agents[0].kind == "agent"


def test_a_file_of_agents_loads_no_creature_module(tmp_path):
    path = tmp_path / "toy.agents"
    path.write_bytes(file_of([tag_block("DSAG", "toy", {"Agent Type": 0})]))
    code = (
        "import sys; from cobsmith.cli.main import cli\n"
        "cli(['info', sys.argv[1]], standalone_mode=False)\n"
        "print([m for m in sys.modules for w in ('creature', 'genome', 'blueprint') if w in m])"
    )
    done = subprocess.run([sys.executable, "-c", code, path], capture_output=True, text=True)
    assert done.stdout.splitlines()[-1] == "[]"


@needs_corpus
def test_the_real_creatures_3_export():
    (lilo,) = open_addon(CORPUS / "creatures/lilo.creature").creatures
    assert (lilo.title, lilo.sex, lilo.generation, lilo.faults) == ("lilo", "female", 63, ())
    types = [0, 11, 3, 13, 4, 4, 4, 8, 12, 4, 10, 13, 5, 6, 13, 13, 5]
    assert [moment.event.type for moment in lilo.timeline] == types
    assert lilo.timeline[-1].when == datetime.fromtimestamp(lilo.tags["Exported At Real Time"], UTC)
    assert lilo.age.seconds == lilo.tags["Creature Age In Ticks"] // 20
    assert lilo.parents == parents_of(lilo.genome)
    assert [(p.frame().width, p.frame().height) for p in lilo.photos] == [(119, 139)] * 4
    assert [str(need.breed) for need in lilo.breeds] == ["Norn A", "Norn C"]


@needs_corpus
def test_the_real_docking_station_export():
    (creature,) = open_addon(next(CORPUS.glob("creatures/*.ds.creature"))).creatures
    assert (creature.sex, creature.life_stage, creature.parents) == ("male", LifeStage.BABY, None)
    assert [moment.event.type for moment in creature.timeline] == [2, 3, 13, 13, 5]
    assert creature.timeline[-1].world == creature.tags["Exported From World Name"]
    assert (len(creature.photos), creature.faults, creature.game) == (2, (), Game.DS)
