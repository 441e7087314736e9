import json

import pytest

from cobsmith.library.world import library_world
from cobsmith.operations.library.add import add
from cobsmith.operations.library.compare import duplicates, free, other_versions
from cobsmith.profiles.games import Game
from tests.support.library import only, toy

COPIES = ["shelf/ball.agents", "shelf/pack.zip/ball.agents"]
NEWER = "shelf/pack.zip/new/ball.agents"


def paths(groups):
    return [[listing.public_path for listing in group] for group in groups]


def test_copies_and_versions_are_told_from_namesakes_and_clashes(shelf):
    toy("Rubber Ball", number=8).save(shelf / "namesake.agents")
    toy("Pump", species=1102, number=9).save(shelf / "clash.agents")
    add([shelf])
    found = duplicates()
    assert (paths(found.copies), paths(found.versions)) == ([COPIES], [[NEWER, *COPIES]])
    assert paths([other_versions(only("new ball").id)]) == [COPIES]
    assert other_versions(only("namesake").id) == []


def test_copies_alone_are_not_versions_and_folders_confine(shelf):
    (shelf / "again.cob").write_bytes((shelf / "drum.cob").read_bytes())
    add([shelf])
    assert (len(duplicates().copies), len(duplicates().versions)) == (2, 1)
    found = duplicates(within=[shelf / "pack.zip"])
    assert (found.copies, paths(found.versions)) == ([], [[NEWER, COPIES[1]]])


def test_the_duplicates_command(run, shelf):
    text = run("library", "duplicates").stdout
    assert "Rubber Ball  2 identical copies" in text
    assert "Rubber Ball  2 versions" in text
    found = json.loads(run("library", "duplicates", "--json").stdout)
    assert [len(found["copies"][0]), len(found["versions"][0])] == [2, 3]


@pytest.mark.parametrize(
    ("game", "group", "options", "gaps"),
    [
        (Game.DS, (2, 21), {}, [(1000, 1101), (1103, 65535)]),
        (Game.C3, (2,), {"first": 100}, [(100, 100), (102, 609), (611, 1101), (1103, 65535)]),
        (Game.DS, (2,), {"length": 103}, [(1103, 65535)]),
        (Game.DS, (2, 2), {}, [(1000, 65535)]),
        (Game.C2, (2, 21), {"first": 102}, [(103, 65535)]),
        (Game.C1, (2, 21), {}, [(1, 102), (104, 255)]),
    ],
)
def test_free_species(shelf, game, group, options, gaps):
    assert free(game, group, **options).gaps == gaps


def test_the_free_command(run, shelf):
    assert "1000 to 1101  (102)" in run("library", "free", 2, 21).stdout
    found = json.loads(run("library", "free", "2 21", "--for", "c1", "--json").stdout)
    assert found["free"][0] == {"first": 1, "last": 102}
    assert "family and a genus" in run("library", "free", "2 21 5", status=2).stderr
    assert "255" in run("library", "free", 2, 999, "--for", "c1", status=2).stderr


def test_the_world_answers_by_key_with_the_collection_gone(shelf):
    shelf.rename(shelf.with_name("unplugged"))
    with library_world() as world:
        held = world.holding(["script:2 21 102 1", "file:aaac.wav", "file:aaad.spr", "agent:No"])
        assert sorted(summary.file_name for summary in held) == ["aaad.spr", "drum.cob"]
        assert world.games == frozenset()


def test_check_finds_a_clash_with_the_library_alone(run, shelf, tmp_path):
    toy("Pump", "c2", species=102, number=9).save(tmp_path / "pump.cob")
    shelf.rename(shelf.with_name("unplugged"))
    run("check", tmp_path / "pump.cob")
    report = json.loads(run("check", tmp_path / "pump.cob", "--library", "--json", status=1).stdout)
    files = {at["file"] for finding in report["findings"] for at in finding["locations"]}
    assert files == {str(tmp_path / "pump.cob"), str(shelf / "drum.cob")}
