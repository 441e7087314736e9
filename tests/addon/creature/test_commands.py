"""Creatures in `info` and `unpack`."""

import json

import pytest
from PIL import Image

from cobsmith.addon.load.open import open_addon
from cobsmith.examples.creature import MONIKER, MOTHER
from cobsmith.formats.genome import read_genome
from cobsmith.project.compiling import compile_project
from tests.support.corpus import corpus_files
from tests.support.creatures import (
    blocks_of,
    blueprint_block,
    file_of,
    tag_block,
    with_content,
    without,
)


@pytest.fixture
def save(tmp_path):
    def write(blocks):
        path = tmp_path / "pippin.creature"
        path.write_bytes(file_of(blocks))
        return path

    return write


def lines_of(result):
    return [" ".join(line.split()) for line in result.stdout.splitlines()]


def test_info_tells_who_is_inside(run, save):
    assert {
        "Pippin creature, DSEX",
        "Species norn",
        "Sex female",
        "Age 1 h 15 min, adult",
        "Generation 3",
        f"Mother {MOTHER}",
        "Genome 36 genes, with 3 brain lobes, 2 organs, 7 reactions, 5 instincts",
        "Breed slots Norn D (ChiChi)",
        "Photos 2",
        "2002-05-14 10:09 UTC Became a child, aged 9 min",
        '"Just hatched"',
    } <= set(lines_of(run("info", save(blocks_of()))))


def test_info_names_what_is_missing_and_escapes_the_name(run, save):
    shown = run("info", save(without(blocks_of(name="\x1b[2J"), "GENE"))).stdout
    assert "lacks its genome" in shown
    assert "\\x1b[2J" in shown


def test_info_as_json(run, save):
    (item,) = json.loads(run("info", "--json", save(blocks_of())).stdout)["files"][0]["items"]
    creature = item["creature"]
    assert (creature["name"], creature["age_seconds"]) == ("Pippin", 4500)
    assert creature["parents"]["mother"] == MOTHER
    assert creature["breeds"][0]["slot"] == "d"
    assert creature["genome"]["kinds"]["appearance"] == 5
    assert creature["timeline"][1]["time"] == "2002-05-14T10:00:00+00:00"


def test_info_shows_mail_and_blueprints_as_such(run, save):
    sender = {"Sender Nickname": "ann", "Sender UserID": "7+1", "Date Sent": "20020514100000"}
    mail = tag_block("MESG", "m", sender | {"Subject": "Eggs", "Message": "Want some?"})
    path = save([mail, tag_block("MESG", "other", {"Colour": 3}), blueprint_block()])
    assert {
        "Eggs mail, MESG",
        "From ann (7+1)",
        "Sent 2002-05-14 10:00:00",
        "Text Want some?",
        "Colour 3",
        "doorbell blueprint, AGNT",
        "Gadgets 3 8 12, 3 8 14",
    } <= set(lines_of(run("info", path)))
    items = json.loads(run("info", "--json", path).stdout)["files"][0]["items"]
    assert items[0]["message"]["sent"] == "2002-05-14T10:00:00"


def unpack_and_compare(run, path, folder):
    run("unpack", path, "-o", folder)
    assert compile_project(folder).addon.to_bytes() == path.read_bytes()
    creature = open_addon(path).items[0]
    history = json.loads((folder / f"history/{creature.moniker}.json").read_bytes())
    assert len(history["timeline"]) == len(creature.timeline) > 0
    assert [read_genome(file.read_bytes()) for file in folder.rglob("*.gen")] == [creature.genome]
    sizes = []
    for picture in folder.rglob("*.png"):
        with Image.open(picture) as image:
            sizes.append(image.size)
    assert sizes == [(119, 139)] * len(creature.photos) != []


def test_unpack_gives_history_genome_and_photos(run, save, tmp_path):
    unpack_and_compare(run, save(blocks_of()), tmp_path / "out")


@pytest.mark.parametrize("path", corpus_files("creatures/*"))
def test_real_creatures_unpack_and_rebuild(run, path, tmp_path):
    unpack_and_compare(run, path, tmp_path / "out")


@pytest.mark.parametrize("block_id", ["GLST", "CREA", "GENE", "PHOT"])
def test_a_damaged_creature_still_rebuilds(run, save, tmp_path, block_id):
    path = save(with_content(blocks_of(), block_id, b"junk"))
    assert "cannot be read" in run("unpack", path, "-o", tmp_path / "out").stderr
    assert (tmp_path / f"out/history/{MONIKER}.json").is_file()
    assert compile_project(tmp_path / "out").addon.to_bytes() == path.read_bytes()


def test_a_moniker_cannot_leave_the_project(run, save, tmp_path):
    run("unpack", save(blocks_of(moniker="../../out")), "-o", tmp_path / "a/b")
    assert [path.parent for path in tmp_path.rglob("*.json")] == [tmp_path / "a/b/history"]


def test_a_blueprint_rebuilds(run, save, tmp_path):
    path = save([blueprint_block()])
    run("unpack", path, "-o", tmp_path / "out")
    assert compile_project(tmp_path / "out").addon.to_bytes() == path.read_bytes()
