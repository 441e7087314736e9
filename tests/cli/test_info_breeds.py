import json
import subprocess
import sys

import pytest
from PIL import Image

from cobsmith.addon.breed.contents import bodies_of
from cobsmith.addon.breed.picture import line_up
from cobsmith.inputs import compile_source
from tests.support.breeds import breed_files, egg_agent, genome, in_game_folders, lay_out, part_att
from tests.support.rules import toy
from tests.support.zips import zipped

FILES = {
    n: data for n, data in breed_files(stages=(0, 4)).items() if n not in ("e04y.c16", "a44y.att")
}
TABLE = """\
    Parts         head body legs   arms tail
                  a    b    cdefgh ijkl mn
    Male baby     #    #    ###### #### ##
    Male adult    #    #    ##a### #### ##
    Female baby   #    #    ###### #### ##
    Female adult  s    #    ###### #### ##
"""


@pytest.fixture(params=["moss.agents", "moss.zip", "moss"])
def breed(request, tmp_path):
    forms = {"moss.agents": egg_agent(FILES).to_bytes(), "moss.zip": zipped(in_game_folders(FILES))}
    return (
        lay_out(tmp_path, forms | {f"moss/{n}": data for n, data in FILES.items()}) / request.param
    )


def test_every_form_has_the_same_table_data_and_picture(run, breed, tmp_path):
    assert TABLE in run("info", breed, "--picture", tmp_path / "moss.png").stdout
    expected = line_up(bodies_of(egg_agent(FILES)))
    assert Image.open(tmp_path / "moss.png").tobytes() == expected.pixels.tobytes()
    (file,) = json.loads(run("info", "--json", breed).stdout)["files"]
    (body,), (described,) = file["breeds"], file["genomes"]
    assert (body["slot"], body["ages"][1]["sprites"]) == ("y", "abcdfghijklmn")
    assert (described["name"], described["breeds"][0]["slot"]) == ("moss.gen", "y")


@pytest.mark.parametrize(
    ("generation", "words"), [(1, "Norn 8"), (2, "Creatures 2"), (3, "7 genes")]
)
def test_a_genome(run, tmp_path, generation, words):
    assert words in run("info", lay_out(tmp_path, {"m.gen": genome(generation)}) / "m.gen").stdout


def test_an_att_file(run, tmp_path):
    text = run("info", lay_out(tmp_path, {"leg.att": part_att("c")}) / "leg.att").stdout
    assert "View 15      3 2 3 10\n" in text


@pytest.mark.parametrize("name", ["moss.gen", "c00y.att"])
def test_damage_is_an_error_in_a_named_file_and_a_warning_among_others(run, tmp_path, name):
    lay_out(tmp_path, FILES | {name: b"hello"})
    assert run("info", tmp_path / name, status=2).stdout == ""
    assert name in run("info", tmp_path).stderr


def test_no_picture_is_written_without_a_body(run, tmp_path):
    lay_out(tmp_path, {"m.gen": genome()})
    assert "no picture" in run("info", tmp_path, "--picture", tmp_path / "m.png", status=2).stderr


def test_an_ordinary_agent_loads_no_code_for_breeds(tmp_path):
    toy().save(tmp_path / "toy.agents")
    command = [sys.executable, "-v", "-m", "cobsmith", "info", tmp_path / "toy.agents"]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    loaded = [line.split("'")[1] for line in log.splitlines() if line.startswith("import 'cobs")]
    assert "cobsmith.operations.info" in loaded
    assert [name for name in loaded if "breed" in name or "genome" in name] == []


def test_an_unpacked_att_is_text_that_builds_plainly_however_it_is_saved(run, tmp_path):
    agent = lay_out(tmp_path, {"moss.agents": egg_agent(FILES).to_bytes()}) / "moss.agents"
    run("unpack", agent, "-o", tmp_path / "project", "--raw")
    att = tmp_path / "project/body-data/c00y.att"
    for encoding in ("utf-8-sig", "utf-16"):
        att.write_bytes(part_att("c").decode().encode(encoding))
        assert compile_source(tmp_path / "project").addon.asset("c00y.att").read() == part_att("c")
