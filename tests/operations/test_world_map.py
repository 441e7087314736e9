import json

import pytest
from PIL import Image

from cobsmith.addon.areas import Rectangle
from tests.support.rules import findings, stock, toy, verdicts

CAVE = 'setv va00 addm {} "cave"'
INSIDE, OUTSIDE = "200 5000 800 600", "60000 60000 800 600"


def with_room(numbers, name="cave", species=200, before=""):
    install = f"{before}\n{CAVE.format(numbers)}"
    return toy(name, classifier=f"2 21 {species}", install=install, files={"cave.blk": b""})


def about_rooms(*addons, world=None):
    return [each for each in verdicts(*addons, world=world) if "metaroom" in each]


def mapped(run, *arguments):
    return json.loads(run("map", *arguments, "--json").stdout)


@pytest.fixture
def cave(tmp_path):
    path = tmp_path / "cave.cos"
    path.write_text(CAVE.format(INSIDE) + "\n")
    return path


def test_the_stock_rooms_of_both_games_unless_only_creatures_3_is_meant(run):
    names = [room["name"] for room in mapped(run)["rooms"]]
    assert (len(names), names[0], names[-1]) == (15, "Norn Vivarium", "Comms Room")
    assert len(mapped(run, "--for", "c3")["rooms"]) == 10
    assert "no metarooms" in run("map", "--for", "c2", status=2).stderr


def test_an_addon_adds_its_room(run, cave):
    expected = {"name": "cave", "file": str(cave), "x": 200, "y": 5000, "width": 800, "height": 600}
    assert mapped(run, cave)["rooms"][-1] == expected
    assert run("map", cave).stdout.splitlines()[-2].split() == ["cave", *INSIDE.split(), "cave.cos"]


def test_free_places_avoid_every_room(run, cave):
    answer = mapped(run, cave, "--free", "4000x2000")
    rooms = [Rectangle(r["x"], r["y"], r["width"], r["height"]) for r in answer["rooms"]]
    assert (answer["free"][0], answer["mapd"]) == ({"x": 1100, "y": 4700}, None)
    for place in answer["free"]:
        assert not any(Rectangle(**place, width=4000, height=2000).overlaps(r) for r in rooms)


def test_a_room_that_fits_nowhere_gets_its_mapd(run):
    assert mapped(run, "--free", "9000x9000")["mapd"] == {"width": 10000, "height": 19100}
    assert "mapd 10000 19100" in run("map", "--free", "9000x9000").stdout


def test_a_mapd_in_an_addon_makes_space(run, cave):
    cave.write_text("mapd 30000 30000\n")
    answer = mapped(run, cave, "--free", "9000x9000")
    assert (answer["size"]["width"], answer["mapd"]) == (30000, None)
    assert mapped(run, cave, "--free", "4000x2000")["free"][0] == {"x": 0, "y": 4700}


def test_what_cannot_be_mapped_is_named(run, cave, tmp_path):
    cave.write_text(CAVE.format("mapw 0 800 600") + "\n")
    (tmp_path / "bad.agents").write_bytes(with_room(INSIDE).to_bytes()[:200])
    said = run("map", tmp_path).stderr
    assert "its place is computed" in said
    assert "bad.agents" in said


def test_a_game_shows_its_own_rooms_and_those_of_its_addons(run, tmp_path):
    game = tmp_path / "game"
    for folder in (
        "Images",
        "Sounds",
        "My Agents",
        "Bootstrap/010 Docking Station",
        "Bootstrap/000 Switcher",
    ):
        (game / folder).mkdir(parents=True)
    with_room(INSIDE).save(game / "My Agents" / "cave.agents")
    assert [room["name"] for room in mapped(run, "--game", game, "--for", "ds")["rooms"]][4:] == [
        "Comms Room",
        "cave",
    ]
    (game / "Bootstrap/010 Docking Station/!map.cos").write_text(
        CAVE.format("281 8736 1600 1012") + "\n"
    )
    (game / "Bootstrap/000 Switcher/splash.cos").write_text(CAVE.format("0 0 800 600") + "\n")
    rooms = mapped(run, "--game", game, "--for", "ds")["rooms"]
    assert [(room["name"], room["file"] is None) for room in rooms] == [
        ("Norn Meso", True),
        ("cave", False),
    ]


def test_the_picture_shows_each_kind_of_room_and_replaces_nothing(run, cave, tmp_path):
    path = tmp_path / "map.png"
    run("map", cave, "--free", "800x600", "-o", path)
    with Image.open(path) as picture:
        colours = {colour for _, colour in picture.getcolors(1 << 16)}
    assert {(56, 107, 44), (200, 110, 20), (31, 97, 160)} <= colours
    assert "already exists" in run("map", "-o", path, status=2).stderr
    run("map", "-o", path, "--force")
    assert ".png" in run("map", "-o", tmp_path / "map.jpg", status=2).stderr


@pytest.mark.parametrize(
    ("numbers", "before", "expected"),
    [
        (OUTSIDE, "", ["warning metaroom-off-map"]),
        ("9201 5000 800 600", "", ["warning metaroom-off-map"]),
        ("9200 5000 800 600", "", []),
        (OUTSIDE, "mapd 100000 100000", []),
        (OUTSIDE, "mapd mapw 100000", []),
        (OUTSIDE, "mapd 20000 20000", ["error metaroom-off-map"]),
        ("-10 5000 800 600", "", ["error metaroom-off-map"]),
    ],
)
def test_a_room_off_the_map(numbers, before, expected):
    assert about_rooms(with_room(numbers, before=before)) == expected


def test_another_addon_or_the_game_may_enlarge_the_map(tmp_path):
    assert about_rooms(with_room(OUTSIDE), toy("wide", install="mapd 100000 100000")) == []
    assert (
        about_rooms(with_room(OUTSIDE), world=stock(tmp_path, {"a.cos": "mapd 70000 70000\n"}))
        == []
    )


def test_an_overlap_says_where_there_is_space():
    both = with_room(INSIDE), with_room("300 5100 4000 2000", "hall", 201)
    [overlap] = (each for each in findings(*both) if each.rule == "metaroom-overlap")
    assert "there is space for 800 x 600 at 9200, 0" in overlap.remedy


def test_a_room_on_one_of_the_games_own_unless_that_is_deleted():
    assert about_rooms(with_room("300 8800 800 600")) == ["warning metaroom-overlap"]
    assert about_rooms(with_room("300 8800 800 600", before="delm 11")) == []
    # Only a docked game has a room there.
    assert about_rooms(with_room("0 0 800 600")) == ["note metaroom-overlap"]


def test_info_shows_the_rectangles(run, tmp_path):
    path = tmp_path / "cave.agents"
    with_room(INSIDE).save(path)
    assert "800 x 600 at 200, 5000" in run("info", path).stdout
    [room] = json.loads(run("info", path, "--json").stdout)["files"][0]["agents"][0]["metarooms"]
    assert room == {"x": 200, "y": 5000, "width": 800, "height": 600}
