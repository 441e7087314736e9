import io
import zipfile

import pytest

from cobsmith.addon.breed.contents import bodies_of
from cobsmith.addon.load.open import new_addon, open_addon
from cobsmith.edits.reslot.addon import BreedMove, move_breed
from cobsmith.errors import CobsmithError
from cobsmith.files.transaction import Transaction
from cobsmith.game.detect.practice import make_practice_game
from cobsmith.inputs import compile_source
from cobsmith.operations.reslot.reslot import reslot
from cobsmith.profiles.breeds import Breed, Sex, Species
from cobsmith.profiles.games import Game
from tests.support.breeds import (
    MOSS,
    body_files,
    breed_files,
    egg_agent,
    genome,
    in_game_folders,
    lay_out,
    moss,
    part_sprite,
)
from tests.support.rules import findings
from tests.support.zips import zipped

NORN_D, NORN_X = Breed(Species.NORN, "d"), Breed(Species.NORN, "x")
GEAT_Q = Breed(Species.GEAT, "q")
TO_X = BreedMove(MOSS, NORN_X, 3)


def files_in(path):
    """Of a folder or a zip, by their paths in it."""
    if path.is_dir():
        files = (file for file in path.rglob("*") if file.is_file())
        return {file.relative_to(path).as_posix(): file.read_bytes() for file in files}
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def packed(addon):
    return {asset.name: asset.read() for asset in addon.assets}


def whole(breed, genome_name):
    return body_files(3, breed) | {genome_name: genome(3, breed), "glyph.c16": part_sprite("e")}


@pytest.fixture
def agent(tmp_path):
    return lay_out(tmp_path, {"moss.agents": egg_agent().to_bytes()}) / "moss.agents"


@pytest.fixture
def game(tmp_path):
    return make_practice_game(tmp_path / "game", Game.DS).root


def test_an_egg_agent_moves_and_moves_back(run, agent):
    original = agent.read_bytes()
    said = run("reslot", agent, "--to", "geat-q")
    moved = open_addon(agent)
    assert packed(moved) == whole(GEAT_Q, "q_geat_moss.gen")
    assert moved.agents[0].tags["Genetics File"] == "q_geat_moss*"
    assert [each.name for each in moved.agents[0].dependencies] == list(packed(moved))
    assert findings(moved) == []
    assert agent.with_name("moss.agents.bak").read_bytes() == original
    assert "already alive or exported still asks for slot Norn Y" in said.stderr
    run("reslot", agent, "--to", "norn-y")
    assert packed(open_addon(agent)) == whole(MOSS, "y_norn_moss.gen")


@pytest.mark.parametrize("name", ["moss", "moss.zip"])
@pytest.mark.parametrize(("generation", "to"), [(1, "9"), (1, "ettin-3"), (2, "geat-q"), (3, "x")])
def test_loose_files_move_and_move_back(tmp_path, name, generation, to):
    def download(breed, stem):
        genetics = {f"{stem}.gen": genome(generation, breed), f"{stem}.gno": b"captions"}
        return in_game_folders(body_files(generation, breed) | genetics) | {"read me.txt": b"Hi"}

    before, source = download(moss(generation), "moss"), tmp_path / name
    lay_out(tmp_path, {name: zipped(before)}) if source.suffix else lay_out(source, before)
    result = reslot(source, to)
    after = files_in(source)
    assert after.keys() == download(result.move.new, result.patched[0][:-4]).keys()
    assert after[f"Genetics/{result.patched[0]}"] != before["Genetics/moss.gen"]
    assert files_in(result.backup).items() <= before.items()
    assert files_in(result.backup).keys() >= before.keys() - after.keys() | {"Genetics/moss.gen"}
    reslot(source, moss(generation).code, force=True)
    assert files_in(source) == download(
        moss(generation), "y_norn_moss" if generation == 3 else "moss"
    )


def test_an_egg_agent_moves_with_the_loose_files_beside_it_even_in_nested_zips(tmp_path):
    egg = egg_agent({"moss.gen": genome()}).to_bytes()
    outer = zipped({"moss.agents": egg, "body.zip": zipped(body_files()), "ünï/ç.txt": b"text"})
    reslot(lay_out(tmp_path, {"in.zip": outer}) / "in.zip", "x", tmp_path / "out.zip")
    after = files_in(lay_out(tmp_path / "out", files_in(tmp_path / "out.zip")))
    assert files_in(tmp_path / "out/body.zip") == body_files(3, NORN_X)
    assert open_addon(after["moss.agents"]).asset("x_norn_moss.gen").read() == genome(3, NORN_X)
    assert (after["ünï/ç.txt"], (tmp_path / "in.zip").read_bytes()) == (b"text", outer)


def test_a_zip_keeps_the_bytes_of_names_that_are_not_utf_8(tmp_path):
    data = zipped({f"Mo@s/{name}": data for name, data in breed_files().items()})
    source = lay_out(tmp_path, {"in.zip": data.replace(b"Mo@s/", b"Mo\xdfs/")}) / "in.zip"
    reslot(source, "x")
    assert b"Mo\xdfs/a00x.c16" in source.read_bytes()
    assert zipfile.ZipFile(io.BytesIO(source.read_bytes())).testzip() is None


@pytest.mark.parametrize("options", [[], ["--raw"], ["--as", "source"]])
def test_a_project_or_a_source_builds_the_moved_breed(run, tmp_path, options):
    odd = {"c00y.c16": part_sprite("c") + b"stray bytes"}  # Only the project's cache has these.
    files = breed_files(parts="bc") | odd
    agent = lay_out(tmp_path, {"moss.agents": egg_agent(files).to_bytes()}) / "moss.agents"
    project, copy = tmp_path / "project", tmp_path / "copy"
    run("unpack", agent, "-o", project, *options)
    before = files_in(project)
    reslot(project, "x", copy)
    assert files_in(project) == before
    reslot(project, "x")
    assert files_in(project) == files_in(copy)
    reslot(agent, "x")
    built, expected = compile_source(project).addon, open_addon(agent)
    assert packed(built) == packed(expected)
    assert dict(built.agents[0].tags) == dict(expected.agents[0].tags)


def test_the_copy_of_a_source_file_has_only_what_it_is_built_from(tmp_path):
    files = body_files(parts="a", sexes=[Sex.MALE])
    inlines = "".join(f'inline FILE "{name}" "art/{name}"\n' for name in files)
    lay_out(tmp_path / "art", files)
    lay_out(tmp_path, {"moss.txt": f'"en-GB"\n{inlines}'.encode(), "holiday.jpg": b"private"})
    reslot(tmp_path / "moss.txt", "x", tmp_path / "moved")
    assert sorted(files_in(tmp_path / "moved")) == ["art/a00x.att", "art/a00x.c16", "moss.txt"]
    assert sorted(packed(compile_source(tmp_path / "moved").addon)) == ["a00x.att", "a00x.c16"]
    with pytest.raises(CobsmithError, match="own folder"):
        reslot(tmp_path / "art", "x", tmp_path, force=True)


def test_a_manifest_keeps_its_comments_and_what_it_derives(run, tmp_path):
    project = tmp_path / "moss"
    run("new", project, "--egg", "--genome", lay_out(tmp_path, breed_files()) / "moss.gen")
    lay_out(project / "files", body_files())
    before = (project / "cobsmith.toml").read_text()
    run("reslot", project, "--to", "x")
    assert (project / "cobsmith.toml").read_text() == before.replace('"moss"', '"x_norn_moss"')
    assert findings(compile_source(project).addon) == []


@pytest.mark.parametrize("as_project", [False, True])
@pytest.mark.parametrize("icon", ["a00y", "a00y.c16"])
def test_a_links_icon_follows_and_an_unknown_tag_is_named(run, tmp_path, icon, as_project):
    addon = egg_agent(breed_files(parts="ab"), Web_Icon=icon, Thumbnail="b00y", Title="moss")
    source = lay_out(tmp_path, {addon.path: addon.to_bytes()}) / addon.path
    if as_project:
        run("unpack", source, "-o", source := tmp_path / "project")
    warnings = [
        each.message for each in reslot(source, "x").warnings if "this names" in each.message
    ]
    moved = compile_source(source).addon if as_project else open_addon(source)
    assert moved.agents[0].tags["Web Icon"] == icon.replace("y", "x")
    assert warnings == ['this names "b00y", but the file is now b00x.c16']


def test_a_glyph_is_renamed_only_if_it_is_a_body_file():
    addon = egg_agent(Egg_Glyph_File="a00y.c16", Egg_Gallery_male="a00y", Web_URL="a00y.c16")
    move_breed([addon], TO_X)
    tags = addon.agents[0].tags
    assert (tags["Egg Glyph File"], tags["Egg Gallery male"]) == ("a00x.c16", "a00x")
    assert (tags["Egg Glyph File 2"], tags["Web URL"]) == ("glyph.c16", "a00y.c16")


def test_an_egg_chooses_among_the_same_genomes_afterwards():
    others = {"moss2.gen": genome(3, NORN_D), "fern.gen": genome(3, NORN_D)}
    addon = egg_agent(breed_files() | others)
    moved = move_breed([addon], TO_X)
    names = {name for name in packed(addon) if name.endswith(".gen")}
    assert names == {"x_norn_moss.gen", "x_norn_moss2.gen", "fern.gen"}
    assert [asset.name for asset in moved.patched] == ["x_norn_moss.gen"]


@pytest.mark.parametrize(
    ("pattern", "after", "warns"), [("x*", "norn_x_x*", False), ("*mas", "x_norn_*mas", True)]
)
def test_the_old_pattern_must_not_match_the_new_name(pattern, after, warns):
    addon = egg_agent(body_files() | {"xmas.gen": genome()}, Genetics_File=pattern)
    moved = move_breed([addon], TO_X)
    assert (addon.agents[0].tags["Genetics File"], bool(moved.warnings)) == (after, warns)


def test_scripts_that_name_an_old_file_are_reported_and_left(tmp_path):
    script = 'gene load targ 1 "mo*"\n'
    addon = egg_agent()
    addon.add_agent("Nest").add_script(script)
    (warning,) = move_breed([addon], TO_X).warnings
    assert warning.message == 'this names "mo*", but the file is now x_norn_moss.gen'
    assert addon.agent("Nest").scripts[0].text == script
    lay_out(tmp_path / "loose", breed_files() | {"nest.cos": script.encode()})
    assert reslot(tmp_path / "loose", "x").warnings[0].at.file.endswith("nest.cos")


def test_the_sprites_in_a_cob_move_with_their_dependencies():
    addon = new_addon("c2")
    for name in ("a00y.s16", "b00y.s16"):
        addon.add_asset(name, part_sprite(name[0], 2))
    addon.add_agent("Moss").set_dependencies([("a00y.s16", None), ("tick.wav", None)])
    move_breed([addon], TO_X._replace(generation=2))
    again = open_addon(addon.to_bytes())
    assert [body.breed for body in bodies_of(again)] == [NORN_X]
    assert [each.name for each in again.agents[0].dependencies] == ["a00x.s16", "tick.wav"]


@pytest.mark.parametrize(
    ("files", "options", "words"),
    [
        (breed_files(3, NORN_D), ["--to", "x"], "Norn D (ChiChi) is an official breed"),
        (breed_files(), ["--to", "d"], "slot Norn D is taken by the official breed ChiChi"),
        (breed_files(), ["--to", "y"], "already in slot Norn Y"),
        (breed_files(), ["--to", "7"], 'has no slot "7"'),
        (breed_files(), ["--to", "cat-x"], '"cat-x" is not a slot'),
        (breed_files(), ["--to", "free"], "--game"),
        (breed_files(), ["--to", "x", "--from", "k"], "only in Norn Y"),
        (breed_files() | body_files(3, GEAT_Q), ["--to", "x"], "--from geat-q"),
        (breed_files() | body_files(3, NORN_X), ["--to", "x", "--from", "y"], "such as a00x"),
        (body_files() | {"m.gen": genome(borrowed={2: NORN_X})}, ["--to", "x"], "m.gen borrows"),
        (breed_files() | {"moss.gen": b"hello"}, ["--to", "x"], "this is not a genome"),
        (breed_files() | {"c00y.att": b"junk"}, ["--to", "x"], 'starts with "junk"'),
        ({"readme.txt": b"Hello"}, ["--to", "x"], "there is no breed here"),
    ],
)
def test_a_refusal_names_its_cause_and_writes_nothing(run, tmp_path, files, options, words):
    lay_out(tmp_path / "moss", files)
    before = files_in(tmp_path)
    assert words in run("reslot", tmp_path / "moss", *options, status=2).stderr
    assert files_in(tmp_path) == before


def test_a_dry_run_and_a_failure_leave_everything(run, tmp_path, monkeypatch):
    folder = lay_out(tmp_path / "moss", breed_files())
    assert "a40y.att to a40x.att" in run("reslot", folder, "--to", "x", "--dry-run").stdout

    def refuse(*_):
        raise PermissionError(13, "in use")

    monkeypatch.setattr(Transaction, "rename", refuse)
    run("reslot", folder, "--to", "x", status=2)
    assert files_in(tmp_path) == {f"moss/{name}": data for name, data in breed_files().items()}


def test_an_output_is_not_replaced_unasked(run, agent):
    out = lay_out(agent.parent, {"out.agents": b"mine"}) / "out.agents"
    run("reslot", agent, "--to", "x", "-o", out, status=2)
    assert out.read_bytes() == b"mine"
    run("reslot", agent, "--to", "x", "-o", out, "--force")
    assert [body.breed for body in bodies_of(open_addon(out))] == [NORN_X]


@pytest.mark.parametrize("name", ["moved.zip", "MOVED.AGENTS"])
def test_a_folder_is_not_copied_to_a_folder_with_a_file_name(run, tmp_path, name):
    folder = lay_out(tmp_path / "moss", breed_files())
    said = run("reslot", folder, "--to", "x", "-o", tmp_path / name, status=2)
    assert "is a folder, and this is a file's name" in said.stderr
    assert not (tmp_path / name).exists()


@pytest.mark.parametrize(
    ("source", "name"),
    [("moss.agents", "x.zip"), ("moss.agents", "x"), ("moss.zip", "x.agents"), ("moss.zip", "x")],
)
def test_a_file_is_not_copied_under_the_name_of_another_kind(run, agent, source, name):
    folder = lay_out(agent.parent, {"moss.zip": zipped(breed_files())})
    said = run("reslot", folder / source, "--to", "x", "-o", folder / name, status=2)
    assert "keep the original's extension" in said.stderr
    assert not (folder / name).exists()


def test_body_files_that_move_without_their_genome_get_a_warning(tmp_path):
    result = reslot(lay_out(tmp_path / "moss", body_files()), "x")
    assert "no genome here wears slot Norn Y" in result.warnings[0].message


def test_a_genetic_breed_follows_a_breed_that_moved(tmp_path):
    addon = egg_agent({"moss.gen": genome(borrowed={0: NORN_D})})
    result = reslot(lay_out(tmp_path, {addon.path: addon.to_bytes()}) / addon.path, "x")
    assert result.move == TO_X
    assert "no body file of slot Norn Y" in result.warnings[0].message


def test_the_game_shows_which_slots_are_taken_and_which_is_free(agent, game):
    first, second = (Breed(Species.NORN, slot) for slot in "op")
    fern = egg_agent(breed_files(3, first), "Fern Norn").to_bytes()
    lay_out(game, {"My Agents/fern.agents": fern} | in_game_folders(body_files(3, second)))
    with pytest.raises(CobsmithError, match="slot Norn O is taken by Fern Norn"):
        reslot(agent, "o", game_folder=game)
    assert reslot(agent, "free", game_folder=game).move.new == Breed(Species.NORN, "q")


def test_with_every_norn_slot_taken_the_sprites_become_a_geats(agent, game):
    lay_out(game, {f"Images/a00{slot}.c16": b"" for slot in "opqrstuvwxyz"})
    assert reslot(agent, "free", game_folder=game, dry_run=True).move.new.code == "geat-a"
    with pytest.raises(CobsmithError, match="no free Norn slot"):
        reslot(agent, "norn-free", game_folder=game)
