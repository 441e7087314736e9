"""Porting COBs from end to end. What each command becomes is tested with the translator."""

import re
import tomllib
import zipfile

import pytest

import cobsmith
from cobsmith.caos.classifier import Classifier
from cobsmith.edits.remover import Footprint
from cobsmith.formats.catalogue import read_catalogue
from cobsmith.formats.sprites.codec import read_sprite
from cobsmith.game.detect.practice import make_practice_game
from cobsmith.images.png import frame_to_png
from cobsmith.operations.new import demo
from cobsmith.porting.notes import TODO, Fit
from cobsmith.profiles.games import Game
from tests.support.classic import FIXTURES, SOUND, cob, fixture_cob, saved, scripts_of, stand_in
from tests.support.corpus import corpus_files
from tests.support.player import needs_links
from tests.support.sprites import noise
from tests.support.strict_world import World
from tests.support.zips import zipped

BUN = Classifier(2, 6, 210)
LIFT = ["inst,new: lift lift 3 0,setv clas 50462976,endm"]


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def bun(tmp_path):
    return saved(fixture_cob("c1_food"), tmp_path / "old" / "Bun-v2.cob")


def built(ported):
    """The add-on, once the project has built with no warning and `check` has found no fault."""
    result = cobsmith.build(ported.folder)
    findings = cobsmith.check(ported.folder, ignore=["port-todo"]).findings
    assert [str(each) for each in result.warnings] == []
    assert [str(each.diagnostic()) for each in findings if each.severity != "note"] == []
    for agent in result.addon.agents:
        assert Footprint.of(agent.scripts).left_by(agent.removers) == ({}, {})
    return result.addon


def line_of(ported, note):
    return (ported.folder / note.at.file).read_text("utf-8").splitlines()[note.at.line - 1].strip()


def archive(path, cobs, more=()):
    files = {}
    for name, addon in cobs.items():
        files |= {file.as_posix(): data for file, data in addon.to_files(type(path)(name)).items()}
    path.write_bytes(zipped(files | dict(more)))
    return path


@pytest.mark.parametrize("to", ["ds", "c3"])
@pytest.mark.parametrize("fixture", FIXTURES)
def test_every_kind_of_cob_ports_whole(fixture, to, tmp_path):
    ported = cobsmith.port(saved(fixture_cob(fixture), tmp_path / "old" / "it.cob"), to)
    assert [note for note in ported.notes if note.fit is Fit.TODO] == []
    [agent] = built(ported).agents
    assert (ported.folder.name, agent.game) == (f"it_{to}", to)
    assert set(agent.classifiers) == {new for _, new in ported.classifiers}
    assert {asset.name for asset in agent.addon.assets} == {d.name for d in agent.dependencies}
    used = {use.name for use in agent.scripts[0].facts.files}
    assert used <= {asset.name[:-4] for asset in agent.addon.assets}, "it needs no stock file"
    assert all(line_of(ported, note) for note in ported.notes if note.at.line)
    assert "cobsmith.toml" not in {note.at.file for note in ported.notes}
    world = World(agent.scripts[0].text, to, is_kind=True)
    world.play(10)
    world.remove(agent.remover.text, to)
    assert world.made
    assert world.leftovers == []
    if "food" in fixture:
        assert [key[:2] for key in agent.events if key.event == 12] == [(2, 11)]


def test_the_examples_port_from_their_projects(tmp_path):
    for project in demo(tmp_path / "demo").projects[:2]:
        ported = cobsmith.port(project / "cobsmith.toml")
        assert (ported.complete, ported.folder.name) == (True, f"{project.name}_ds")
        assert [each[:2] for each in built(ported).agents[0].classifiers] == [(2, 21)]


@pytest.mark.parametrize("file", corpus_files("cob/*.cob"))
def test_real_cobs_port_with_stand_ins_for_what_they_lack(file, tmp_path):
    uses = [use for script in cobsmith.open(file).all_scripts for use in script.facts.files]
    for name in {use.candidates[0] for use in uses}:
        (tmp_path / name).write_bytes(stand_in(name))
    ported = cobsmith.port(file, from_game=tmp_path)
    assert ported.complete
    assert len(built(ported).agents) == 1


def test_the_picture_the_words_and_the_author_come_along(tmp_path):
    addon, picture = fixture_cob("c2_food"), noise(9, 7)
    [old] = addon.agents
    old.set_preview(frame_to_png(picture))
    old.description = 'A "pie" \\ café.\r\nTAG "x"'
    old.tags.update({"Author": "A. Baker", "Author URL": "example.org", "Quantity": 5})
    old.tags.update(
        {"Author Email": "baker@example.org", "Comments": "Enjoy!\x1a\nkill norn" + "!" * 2000}
    )
    ported = cobsmith.port(saved(addon, tmp_path / "pie.cob"))

    [agent] = built(ported).agents
    files = {asset.name: asset.read() for asset in agent.addon.assets}
    shown = read_sprite(files[agent.preview.sprite], "x.c16").frames[agent.preview.frames[0]]
    assert shown == picture
    assert agent.description == 'A "pie" \\ café.\nTAG "x"'
    assert (agent.author, agent.tags["Web URL"]) == ("A. Baker", "example.org")
    [catalogue] = (data for name, data in files.items() if name.endswith(".catalogue"))
    [entry] = read_catalogue(catalogue).entries
    assert entry.name == f"Agent Help {agent.classifiers[0]}"
    assert entry.strings == ["Food", f"{agent.description}\nBy A. Baker."]
    assert "* Contact: baker@example.org\n* The author adds: Enjoy! kill norn!" in (
        agent.scripts[0].text
    )
    assert "A. Baker" in ported.reminder
    assert ported.reminder in ported.report.read_text("utf-8")
    [supply] = (note for note in ported.notes if note.rule == "supply")
    assert (supply.fit, line_of(ported, supply)) == (Fit.DROPPED, 'name = "Food"')
    [table] = tomllib.loads((ported.folder / "cobsmith.toml").read_text("utf-8"))["agent"]
    assert table["remover"] == table["dependencies"] == "derive"


@pytest.mark.parametrize("name", ["x\nkill norn\n* cobsmith: ignore", "unknown", "N" * 300, "../é"])
def test_a_strangers_name_stays_a_name(name, tmp_path):
    ported = cobsmith.port(
        saved(cob("c1", {name: scripts_of("c1_food")}), tmp_path / "o" / "b.cob")
    )
    [agent] = built(ported).agents
    assert agent.name == ("b" if name == "unknown" else " ".join(name.split())[:100])
    assert agent.scripts[0].facts.program.commands[0].name in ("inst", "new: simp")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["b_ds", "o"]


def test_a_missing_sprite_is_refused_until_the_old_game_supplies_it(run, tmp_path):
    file = saved(fixture_cob("c1_food", files=False), tmp_path / "old" / "bun.cob")
    refusal = run("port", file, "--to", "ds", status=2).output
    assert "bunn.spr" in refusal
    assert "--from-game" in refusal
    assert not (tmp_path / "bun_ds").exists()
    assert "no such folder" in run("port", file, "--to", "ds", "--from-game", "x", status=2).output

    for name, content in {"IMAGES/BUNN.SPR": stand_in("x.spr"), "Sounds/drop.wav": SOUND}.items():
        (tmp_path / "game" / name).parent.mkdir(parents=True)
        (tmp_path / "game" / name).write_bytes(content)
    ported = cobsmith.port(file, from_game=tmp_path / "game")
    renamed = dict(ported.renamed)
    assert renamed.keys() == {"bunn.spr", "drop.wav"}
    assert ["chwp.wav" in each.message for each in ported.warnings] == [True]
    assert built(ported).asset(renamed["drop.wav"]).read() == SOUND
    [lost] = (note for note in ported.notes if note.rule == "sound")
    assert line_of(ported, lost) == "* Left out: chwp.wav was not supplied."


def test_every_missing_sprite_is_named_at_once(tmp_path):
    scripts = [each.replace("simp vend 2 4", "simp swet 2 4") for each in scripts_of("c1_vendor")]
    file = saved(cob("c1", {"Vendor": scripts}, files=False), tmp_path / "vendor.cob")
    with pytest.raises(cobsmith.CannotPortError) as refusal:
        cobsmith.port(file)
    named = [re.search(r"\w+\.spr", each.message)[0] for each in refusal.value.diagnostics]
    assert sorted(named) == ["swet.spr", "vend.spr"]


def test_a_damaged_sprite_is_refused_and_a_damaged_sound_is_dropped(bun):
    bun.with_name("drop.wav").write_bytes(b"<html>Not found</html>")
    assert dict(cobsmith.port(bun).renamed).keys() == {"bunn.spr"}
    bun.with_name("bunn.spr").write_bytes(stand_in("x.spr")[:50])
    with pytest.raises(cobsmith.CannotPortError, match=r"bunn\.spr: .* cannot be read"):
        cobsmith.port(bun, folder="again")


def test_hand_work_gives_status_1_and_is_reported_until_its_mark_goes(run, tmp_path):
    scripts = [*scripts_of("c2_toy"), "scrp 2 13 41011 5,mvto 4000 700,endm"]
    file = saved(cob("c2", {"Ball": scripts}), tmp_path / "ball.cob")
    printed = run("port", file, "--to", "DS", status=1).output
    assert "still the work of its author" in printed
    script = tmp_path / "ball_ds" / "scripts" / "ball.cos"
    lines = script.read_text().splitlines()
    marks = [number for number, line in enumerate(lines, 1) if TODO in line]
    assert marks
    report = (tmp_path / "ball_ds" / "port-report.txt").read_text("utf-8")
    for number in marks:
        assert f"  scripts/ball.cos:{number}: " in report.partition("\nApproximate")[0]
    assert "port-todo" in run("check", "ball_ds").output
    script.write_text("".join(f"{line}\n" for line in lines if TODO not in line))
    assert "port-todo" not in run("check", "ball_ds").output


def test_install_points_to_porting(run, bun, tmp_path):
    game = make_practice_game(tmp_path / "game", Game.DS).root
    refusal = run("install", bun, "--game", game, status=1).output
    assert "port it with cobsmith port --to ds" in refusal


def test_the_printed_commands_put_the_port_in_the_game(run, bun, tmp_path):
    game = make_practice_game(tmp_path / "game", Game.DS).root
    build, install = re.findall(r"it with: cobsmith (.*)", run("port", bun, "--to", "ds").output)
    run(*build.split())
    run(*install.replace('"', "").split(), "--game", game)
    assert [path.name for path in game.rglob("bun*.agents")] == ["bun_v2.agents"]


def test_a_lift_is_refused_with_the_reason(run, tmp_path):
    file = saved(cob("c1", {"Up": LIFT}), tmp_path / "old" / "up.cob")
    assert "lift" in run("port", file, "--to", "ds", status=2).output
    assert not (tmp_path / "up_ds").exists()


def test_a_port_is_repeatable_and_avoids_the_library(run, bun, tmp_path):
    first, again = cobsmith.port(bun, folder="first"), cobsmith.port(bun, folder="again")
    assert built(first).to_bytes() == built(again).to_bytes()
    assert built(first).file_name == "bun_v2.agents"

    run("library", "add", tmp_path / "first" / "build", bun.parent)
    second = cobsmith.port(bun, folder="second")
    assert second.names == ["Food 2"]
    assert second.classifiers[0][1] != first.classifiers[0][1]
    assert {a.name for a in built(first).assets}.isdisjoint(a.name for a in built(second).assets)
    chosen = cobsmith.port(bun, folder="third", classifiers=dict(first.classifiers))
    assert "library" in chosen.warnings[-1].message


def test_another_picture_gets_another_name_since_the_game_keeps_the_first(bun):
    first = dict(cobsmith.port(bun, folder="first").renamed)
    bun.with_name("bunn.spr").write_bytes(stand_in("bunn.spr", seed=99))
    assert dict(cobsmith.port(bun, folder="recoloured").renamed)["bunn.spr"] != first["bunn.spr"]


def test_the_user_may_choose_the_classifiers(run, tmp_path):
    file = saved(fixture_cob("c2_vendor"), tmp_path / "nuts.cob")
    run("port", file, "--to", "ds", "--classifier", "2 25 41013 = 2,3,500", "--species", "7000")
    assert cobsmith.build("nuts_ds").addon.agents[0].classifiers == ((2, 3, 500), (2, 23, 7000))


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--classifier", "2,6,210"], "OLD=NEW"),
        (["--classifier", "2,6,9=2,11,900"], "it has 2 6 210"),
        (["--classifier", "2,6,210=4,1,900"], "creatures"),
        (["--classifier", "2,6,210=2,11,0"], "0 matches"),
        (["--classifier", "2,6,210=2,11,70000"], "would take"),
        (["--classifier", "2,6,210=2,21,4"], "would replace"),
        (["--species", "0"], "from 1 to 65,535"),
        (["--agent", "Fod"], 'did you mean "Food"'),
        (["--index", "absent.sqlite3"], "no library"),
    ],
)
def test_a_bad_choice_is_explained_and_nothing_is_written(run, bun, flags, cause, tmp_path):
    assert cause in run("port", bun, "--to", "ds", *flags, status=2).output
    assert [path.name for path in tmp_path.iterdir()] == ["old"]


def test_nothing_is_replaced_unasked_and_an_original_never(run, bun, tmp_path):
    run("port", bun, "--to", "ds", "-o", "mine")
    assert "--force" in run("port", bun, "--to", "ds", "-o", "mine", status=2).output
    run("port", bun, "--to", "ds", "-o", "mine", "--species", "900", "--force")
    assert len(cobsmith.build("mine").addon.assets) == 3, "the first port's files are not packed"
    refusal = run("port", "mine", "--to", "c3", "-o", "mine", "--force", status=2).output
    assert "replace its original" in refusal


def test_a_zip_becomes_one_project_and_accounts_for_every_cob(tmp_path):
    install, vend, sweet = scripts_of("c1_vendor")
    cobs = {
        "c1/vendor.cob": cob("c1", {"Vendor": [install, vend]}),
        "c1/sweets.cob": cob("c1", {"Sweets": [sweet]}),
        "c1/up.cob": cob("c1", {"Up": LIFT}),
        "c1/away.cob": cob("c1", {"Away": ["inst,scrx 2 8 212 1,endm"]}),
        "c2/vendor.cob": fixture_cob("c2_vendor"),
    }
    file = archive(tmp_path / "pack.zip", cobs, {"broken.cob": b"cob2agnt\xff"})
    ported = cobsmith.port(file)
    addon = built(ported)
    assert sorted(addon.agent_names) == ["Sweets", "Vendor", "Vendor 2"]
    assert ported.from_games == ["c1", "c2"]
    assert {(note.fit, note.rule) for note in ported.notes if not note.at.line} >= {
        (Fit.TODO, "refused"),
        (Fit.TODO, "unread"),
        (Fit.DROPPED, "left-out"),
    }
    assert set(addon.agent("Sweets").events) < set(addon.agent("Vendor").events)
    assert not [asset for asset in addon.assets if "lift" in asset.name]

    alone = cobsmith.port(file, folder="alone", agents="sweets")
    assert (alone.names, built(alone).file_name) == (["Sweets"], "sweets.agents")
    assert ([old for old, _ in alone.classifiers], alone.renamed) == ([(2, 6, 213)], [])


def test_a_zips_readmes_come_along_but_not_those_of_its_other_cobs(run, tmp_path):
    cobs = {"a/bun.cob": fixture_cob("c1_food"), "b/drum.cob": fixture_cob("c1_toy")}
    texts = {"ReadMe.txt": b"All\xe9", "a/readme.txt": b"Bun", "docs/terms.htm": b"<p>"}
    file = archive(tmp_path / "two.zip", cobs, {**texts, "b/readme.txt": b"2", "drum.txt": b"3"})
    ported = cobsmith.port(file, agents="Food")
    assert {(ported.folder / name).read_bytes() for name in ported.readmes} == {*texts.values()}
    assert len(built(ported).assets) == 3, "they are not packed"
    assert "  readmes/terms.htm" in run("port", file, "--to", "c3").output


def test_the_authors_readme_goes_into_the_release(bun):
    bun.with_name("bun.txt").write_bytes(b"Caf\xe9")
    release = cobsmith.build(cobsmith.port(bun).folder, release=True).files[-1]
    with zipfile.ZipFile(release) as opened:
        assert opened.read("readmes/bun.txt") == b"Caf\xe9"
        assert b"readmes folder" in opened.read("readme.txt")


@needs_links
def test_a_link_among_the_readmes_takes_no_private_file_into_the_release(bun):
    folder, diary = cobsmith.port(bun).folder, bun.with_name("diary.txt")
    diary.write_text("Private")
    (folder / "readmes").mkdir()
    (folder / "readmes/terms.txt").symlink_to(diary)
    with pytest.raises(cobsmith.CobsmithError, match="leads out of the project"):
        cobsmith.build(folder, release=True)


def test_a_text_beside_a_cob_comes_along_only_if_it_is_about_that_cob(bun):
    for name in ("bun.txt", "README.TXT", "diary.txt"):
        bun.with_name(name).write_text(name)
    assert cobsmith.port(bun).readmes == ["readmes/README.TXT", "readmes/bun.txt"]
    saved(fixture_cob("c1_toy"), bun.with_name("drum.cob"))
    assert cobsmith.port(bun, folder="crowded").readmes == ["readmes/bun.txt"]


def test_a_cob_is_not_held_up_by_the_missing_sprite_of_its_neighbour(tmp_path):
    cobs = {"bun.cob": fixture_cob("c1_food"), "drum.cob": fixture_cob("c1_toy", files=False)}
    ported = cobsmith.port(archive(tmp_path / "two.zip", cobs), species=500)
    assert (built(ported).agent_names, ported.classifiers) == (("Food",), [(BUN, (2, 11, 500))])
    [refused] = (note for note in ported.notes if note.fit is Fit.TODO)
    assert "Toy is not ported: the scripts use the sprite drum.spr" in refused.message


def test_two_cobs_that_mean_different_things_by_one_classifier_are_kept_apart(tmp_path):
    older = [script for script in scripts_of("c1_food") if "210 4," not in script]
    cobs = {"v1/bun.cob": cob("c1", {"Bun": older}), "v2/bun.cob": fixture_cob("c1_food")}
    cobs["v1/bun.cob"].add_asset("bunn.spr", stand_in("x.spr", frames=3))
    ported = cobsmith.port(archive(tmp_path / "buns.zip", cobs))
    assert [old for old, _ in ported.classifiers] == [BUN, BUN]
    agents = built(ported).agents
    assert len({agent.classifiers for agent in agents}) == 2
    assert [4 in {key.event for key in agent.events} for agent in agents] == [False, True]
    assert len(dict(map(reversed, ported.renamed))) == 2


def test_the_scenery_of_two_cobs_is_removed_apart(tmp_path):
    scripts = ["inst,new: scen tree 2 1 100,mvto 3000 700,endm"]
    cobs = {f"{name}.cob": cob("c1", {name: scripts}) for name in ("Oak", "Elm")}
    oak, elm = built(cobsmith.port(archive(tmp_path / "trees.zip", cobs))).agents
    assert oak.remover.text != elm.remover.text


def test_a_c2_cob_may_hold_several_agents(tmp_path):
    agents = {"Pie": scripts_of("c2_food"), "Ball": scripts_of("c2_toy")}
    pie, ball = built(cobsmith.port(saved(cob("c2", agents), tmp_path / "two.cob"))).agents
    assert pie.preview.frames != ball.preview.frames
    assert not [each for each in pie.dependencies if "ball" in each.name]


def test_install_scripts_that_differ_in_more_than_a_place_become_agents(tmp_path):
    install, *events = scripts_of("c1_food")
    installs = [install, install.replace("2960", "100"), install.replace("bunn 3 0", "bunn 3 3")]
    addon = cob("c1", {"Bun": [*events, *installs]})
    ported = cobsmith.port(saved(addon, tmp_path / "old" / "bun.cob"))
    assert built(ported).agent_names == ("Bun", "Bun 2")
    assert "install-scripts" in {note.rule for note in ported.notes}


def test_an_rcb_gives_way_to_a_derived_remover(tmp_path):
    addon = fixture_cob("c1_food")
    addon.agents[0].set_remover("inst,enum 2 6 210,snde drop,kill targ,next,endm")
    file = saved(addon, tmp_path / "old" / "bun.cob")
    ported = cobsmith.port(file)
    built(ported)
    assert ["snde" in note.message for note in ported.notes if note.rule == "remover"] == [True]
    with pytest.raises(cobsmith.CobsmithError, match="port its COB"):
        cobsmith.port(file.with_suffix(".rcb"), folder="remover")
