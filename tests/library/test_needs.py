"""What an add-on uses and does not pack, and which entries supply it."""

import csv
import io
import json

import pytest

from cobsmith.library.records import ListingKind
from tests.support.creatures import creature_file
from tests.support.library import only, titles, toy, write, zipped


def needs(listing):
    return {need.name: [each.source_name for each in need.suppliers] for need in listing.needs}


@pytest.fixture
def pump(tmp_path):
    """A pump that needs the sprite and the catalogue tag of a ball, and a sound that is lost.

    It also uses a sprite that comes with the game, and a tag that it can do without.
    """
    addon = toy("Pump", number=1)
    script = 'gall "blnk" 0 sndc "lost" gall "aaaa" 0 outs read "Agent Help 2 21 100" 0\n'
    addon.agents[0].add_script(script + 'doif reaq "Maybe" = 1 outs read "Maybe" 0 endi')
    addon.agents[0].add_dependency("aaaa.s16")
    ball, drum = toy("Ball").to_bytes(), toy("Drum", "c2").to_bytes()
    files = {"pump.agents": addon.to_bytes(), "ball.agents": ball, "copy.agents": ball}
    write(tmp_path / "shelf", files | {"drum.cob": drum})
    return tmp_path / "shelf" / "pump.agents"


def test_files_and_tags_are_supplied_once_and_within_the_generation(pump):
    expected = {"aaaa.s16": ["Ball"], "lost.wav": [], "Agent Help 2 21 100": ["Ball"]}
    assert needs(only("pump")) == expected
    assert needs(only("drum")) == {}
    assert not any(needs(only("pump", within=(pump,))).values())


def test_a_file_that_came_with_a_cob_is_its_only_supplier(tmp_path):
    kite = toy("Kite", "c1")
    files = kite.companions("kite.cob")
    write(tmp_path, {"kite.zip": zipped({"kite.cob": kite.to_bytes(), **files})})
    write(tmp_path, {"sprites.zip": zipped({"aaaa.spr": files["aaaa.spr"]})})
    assert needs(only(kinds=(ListingKind.AGENT,)))["aaaa.spr"] == ["kite.zip"]


def test_a_creature_needs_its_breeds(tmp_path):
    breed = zipped({"a04d.att": b"1 2", "b04d.att": b"1 2"})
    write(tmp_path, {"a.creature": creature_file(name="Pip"), "fallow.zip": breed})
    assert needs(only("pip"))["Norn D"] == ["fallow.zip"]
    assert titles(needs="norn d") == ["Pip"]


def test_the_search_command_shows_needs_and_finds_by_them(run, pump):
    text = run("library", "search", "--needs", "AAAA").stdout
    assert 'Needs aaaa.s16, the catalogue tag "Agent Help 2 21 100" from Ball' in text
    assert "Needs lost.wav from the game, or an add-on that is not in the library" in text
    (found,) = json.loads(run("library", "search", "pump", "--json").stdout)["results"]
    (supplier,) = found["needs"][0]["suppliers"]
    assert supplier["path"].startswith(str(pump.parent))


def test_exports_name_suppliers_by_their_public_paths(run, pump):
    (pump.parent / "copy.agents").unlink()
    run("library", "add")
    addon = json.loads(run("library", "export").stdout)["addons"][-1]
    ball = {"title": "Ball", "path": "shelf/ball.agents"}
    assert addon["needs"][0] == {"kind": "file", "name": "aaaa.s16", "suppliers": [ball]}
    content = run("library", "export", "--format", "csv").stdout_bytes.decode("utf-8-sig")
    row = list(csv.DictReader(io.StringIO(content)))[-1]
    assert row["needs"] == "aaaa.s16 | lost.wav | Agent Help 2 21 100"
    assert row["suppliers"].startswith("aaaa.s16: shelf/ball.agents | ")
    assert "Ball" not in run("library", "export", "--format", "html", "--in", pump).stdout
