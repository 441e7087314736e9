"""`cobsmith check` over files, folders, zips and sources."""

import json
import zipfile
from collections import Counter

import pytest

from cobsmith.errors import CobsmithError
from cobsmith.game.detect.practice import make_practice_game
from cobsmith.operations.check.check import check
from cobsmith.profiles.games import Folder, Game
from tests.support.breeds import part_att
from tests.support.corpus import CORPUS, needs_corpus
from tests.support.rules import cos, other, remover, spr, sprite, toy


def save(folder, *addons):
    folder.mkdir(parents=True, exist_ok=True)
    return [addon.save(folder / addon.file_name)[0] for addon in addons]


def rules(*paths, **options):
    return [f"{found.severity} {found.rule}" for found in check(paths, **options).findings]


def test_a_clean_folder(run, tmp_path):
    save(tmp_path, toy(), toy("ball", game="c1"), toy("kite", game="c2"))
    (tmp_path / "readme.txt").write_text("Have fun.")
    output = run("check", tmp_path).stdout
    assert "Scriptorium, Creatures 1: 1 script, 27 B; a world holds 2,000" in output
    assert output.endswith("Checked 3 add-ons and 1 other file: nothing found.\n")


def test_only_errors_give_status_1(run, tmp_path):
    (path,) = save(tmp_path, toy(remove=None))
    assert "warning remover-missing" in run("check", path).stdout
    save(tmp_path, toy("plant", event=2))
    assert "error classifier-clash" in run("check", tmp_path, status=1).stdout


def test_json(run, tmp_path):
    (path,) = save(tmp_path, toy(body="posee 1"))
    (found,) = json.loads(run("check", path, "--json", status=1).stdout)["findings"]
    assert (found["rule"], found["severity"]) == ("caos-syntax", "error")
    assert {"file": str(path), "block": "toy", "line": 4}.items() <= found["locations"][0].items()


def test_markdown_is_safe_to_paste(run, tmp_path):
    name = "[a](http://b.example) <i>\x1b`"
    save(tmp_path / "private", *(toy(name, look="toyy", file_name=f"{n}.agents") for n in "ab"))
    output = run("check", tmp_path, "--markdown").stdout
    assert r"\[a\](http\://b.example) \<i\>\\x1b\`" in output
    assert "  - `a.agents`\n" in output
    assert "private" not in output


def test_a_long_report_is_cut_short_unless_a_rule_is_selected(run, tmp_path):
    save(tmp_path, *(toy(f"t{n:03}", classifier=f"2 21 {n + 99}", remove=None) for n in range(200)))
    brief = run("check", tmp_path).stdout
    assert len(brief.splitlines()) < 25
    assert "and 195 more; --select remover-missing" in brief
    full = run("check", tmp_path, "--select", "remover-missing").stdout
    assert full.count("there is no remove script") == 200


def test_select_and_ignore(run, tmp_path):
    (path,) = save(tmp_path, toy(body="posee 1", remove=None))
    assert rules(path, select=["remover-missing,expired"]) == ["warning remover-missing"]
    assert rules(path, ignore="remover-missing") == ["error caos-syntax"]
    run("check", path, "--ignore", "caos-syntax", status=0)
    assert (
        'did you mean "caos-syntax"'
        in run("check", path, "--ignore", "caos-sintax", status=2).stderr
    )


@pytest.mark.parametrize("name", ["hidden-by-name", "stale-file"])
def test_explain(run, name):
    output = run("check", "--explain", name).stdout
    assert output.startswith(f"{name} error")
    assert "In the game: " in output


def test_a_damaged_file_does_not_stop_the_rest(tmp_path):
    good, bad = save(tmp_path, toy(remove=None), other())
    bad.write_bytes(bad.read_bytes()[:200])
    (tmp_path / "page.cob").write_text("<html>Not found</html>")
    assert rules(tmp_path) == ["error damaged-file"] * 2 + ["warning remover-missing"]
    assert rules(bad, good) == ["error damaged-file", "warning remover-missing"]


def test_what_cannot_be_checked_at_all(run, tmp_path):
    (tmp_path / "readme.txt").write_text("Have fun.")
    assert "gone.agents" in run("check", tmp_path, tmp_path / "gone.agents", status=2).stderr
    assert "nothing here" in run("check", tmp_path / "readme.txt", status=2).stderr
    run("check", status=2)
    with pytest.raises(CobsmithError, match="not a game"):
        check(tmp_path, game="c4")


def test_zips_and_the_files_beside_a_c1_cob(tmp_path):
    for name, colour in (("ball", 1), ("kite", 2)):
        addon = toy(name, game="c1", classifier=f"2 21 {colour}", look="same")
        with zipfile.ZipFile(tmp_path / f"{name}.zip", "w") as archive:
            archive.writestr(f"{name}.cob", addon.to_bytes())
            archive.writestr(f"{name}.rcb", addon.rcb.to_bytes())
            archive.writestr("Images/same.spr", spr(colour=colour))
            archive.writestr("Sounds/ding.wav", bytes([colour]))
    assert rules(tmp_path / "ball.zip") == []
    (found,) = check(tmp_path).findings
    assert (found.rule, found.severity) == ("file-clash", "error")
    assert "same.spr and ding.wav" in found.message


def test_loose_breeds(tmp_path):
    for name, colour in (("fuzzy", 1), ("spiky", 2)):
        for folder, file in (
            ("Images", "a04d.c16"),
            ("Images", "b04d.c16"),
            ("Body Data", "a04d.att"),
        ):
            (tmp_path / name / folder).mkdir(parents=True, exist_ok=True)
            content = part_att("a") if folder == "Body Data" else sprite(192, colour)
            (tmp_path / name / folder / file).write_bytes(content)
    assert rules(tmp_path / "fuzzy") == []
    assert rules(tmp_path) == ["error breed-slot-clash"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_loose_script_however_it_was_saved(tmp_path, encoding):
    path = tmp_path / "toy.cos"
    path.write_text("* café\n" + cos(look="blnk", body="alph 1 1"), encoding, newline="\r\n")
    assert rules(path) == []
    (found,) = check(path, game="C3").findings
    assert (found.rule, str(found.locations[0])) == ("wrong-game", f"{path}:5:1")


def test_loose_files_clash_with_addons(tmp_path):
    save(tmp_path, toy(files={"toy.catalogue": b'TAG "help" "one"'}))
    (tmp_path / "patch.cos").write_text("scrp 2 21 200 1\npose 0\nendm\n")
    (tmp_path / "more.catalogue").write_text('TAG "help" "two" three')
    expected = ["error catalogue-clash", "error catalogue-syntax", "error script-clash"]
    assert rules(tmp_path) == expected


def test_a_project_is_one_addon_with_places_in_its_files(run, tmp_path):
    (path,) = save(tmp_path / "given", toy(body="posee 1", remove=None))
    project = tmp_path / "work" / "toy"
    run("unpack", path, "-o", project)
    run("build", project)
    report = check(project.parent)
    assert (report.addons, report.other_files) == (1, 0)
    assert str(report.findings[0].locations[0]) == f"{project / 'scripts' / 'toy.cos'}:4:1"

    manifest = project / "cobsmith.toml"
    manifest.write_text('ignore = ["caos-syntax", "remover-mising"]\n' + manifest.read_text())
    assert rules(project) == ["warning remover-missing", "warning source-mistake"]
    manifest.write_text("version = ")
    assert rules(project) == ["error source-mistake"]


def test_a_source_does_not_clash_with_what_it_builds(run, tmp_path):
    source = tmp_path / "toy.cos"
    source.write_text(f'*# DS-Name "toy"\n*# Attach toyy.c16\n{cos()}rscr\n{remover()}\n')
    (tmp_path / "toyy.c16").write_bytes(sprite())
    run("build", source)
    assert rules(tmp_path) == []
    (tmp_path / "toyy.c16").unlink()
    assert rules(source) == ["error source-mistake"]
    assert rules(tmp_path) == ["warning source-mistake"]


def test_a_comment_in_a_c1_source_turns_a_rule_off(run, tmp_path):
    (path,) = save(tmp_path, toy(game="c1", body="rndv var0 1 1"))
    run("unpack", path, "-o", tmp_path / "toy")
    assert "warning suspicious-code" in rules(tmp_path / "toy")
    script = next((tmp_path / "toy" / "scripts").iterdir())
    script.write_text("* cobsmith: ignore suspicious-code\n" + script.read_text())
    assert "warning suspicious-code" not in rules(tmp_path / "toy")


def test_against_a_game_folder(run, tmp_path):
    game = make_practice_game(tmp_path / "game", Game.DS)
    bootstrap = game.write_folder(Folder.BOOTSTRAP) / "010 Docking Station"
    bootstrap.mkdir(parents=True, exist_ok=True)
    (bootstrap / "weed.cos").write_text("scrp 2 4 201 1\nendm\n")
    save(game.write_folder(Folder.MY_AGENTS), toy())
    new = save(tmp_path / "new", toy("kite", event=2), other(remove=None))
    expected = ["error classifier-clash", "warning remover-missing", "warning stock-override"]
    assert rules(*new, game_folder=game.root) == expected
    assert rules(game.write_folder(Folder.MY_AGENTS), game_folder=game.root) == []


def test_against_the_library_without_its_files(run, tmp_path):
    (old,) = save(tmp_path / "collection", toy())
    run("library", "add", old.parent)
    assert rules(old, library=True) == []
    old.unlink()
    (new,) = save(tmp_path, toy("kite", event=2))
    assert "toy.agents" in run("check", new, "--library", status=1).stdout


@pytest.mark.parametrize(
    "words", [["demo"], *(["new", "--for", game] for game in Game), ["new", "--for", "ds", "--egg"]]
)
def test_the_examples_and_starter_projects_are_clean(run, tmp_path, words):
    run(*words, tmp_path / "mine")
    report = check(tmp_path / "mine")
    assert report.addons > 0
    assert report.findings == []


@needs_corpus
def test_the_errors_in_the_corpus_are_the_known_ones():
    errors = [found for found in check(CORPUS).findings if found.severity == "error"]
    assert Counter(found.rule for found in errors) == {
        "breed-incomplete": 1,  # The sprites of one male baby.
        "caos-syntax": 1,  # A remove script ends in a scrx with three numbers.
        "damaged-file": 1,
        "dependency-count": 1,  # The Creatures 3 block of the rubber ball.
        "file-clash": 2,  # These two and the next: updates that go by a new agent name.
        "script-clash": 2,
    }


def test_the_loose_files_of_two_versions_do_not_clash(tmp_path):
    for colour, folder in enumerate(("old", "new")):
        save(
            tmp_path / folder,
            toy(game="c1", body=f"pose {colour}", files={"toyy.spr": spr(colour=colour)}),
        )
    assert rules(tmp_path) == ["warning duplicate-addon"]


def test_scrp_for_scrx_in_a_loose_script_is_one_finding(tmp_path):
    remove = remover().replace(" scrx", "\nscrp")
    (tmp_path / "toy.cos").write_text(f"{cos(look='blnk')}rscr\n{remove}\n")
    assert rules(tmp_path) == ["error remover-incomplete"]


def bare_game(folder, bootstrap="Bootstrap"):
    (folder / bootstrap).mkdir(parents=True)
    (folder / bootstrap / "own.cos").write_text("scrp 2 21 200 1\nendm\nscrp 2 8 1 9\nendm\n")
    return folder


def test_the_load_counts_the_stock_scripts_that_stay(run, tmp_path):
    (path,) = save(tmp_path, toy())
    words = ("check", path, "--game", bare_game(tmp_path / "game"), "--select", "stock-override")
    assert "with the game's own, 2 scripts" in run(*words).stdout
    (load,) = json.loads(run(*words, "--json").stdout)["scriptorium"]
    assert (load["scripts"], load["stock_scripts"]) == (1, 1)


def test_a_nameless_game_is_that_of_the_addons_if_they_agree(tmp_path):
    game = bare_game(tmp_path / "game")
    paths = save(tmp_path, toy(), other(game="c2"))
    assert "warning stock-override" in rules(paths[0], game_folder=game)
    with pytest.raises(CobsmithError, match="which game"):
        check(paths, game_folder=game)


def test_an_addon_that_the_game_does_not_list_is_not_passed_in_silence(tmp_path):
    game = bare_game(tmp_path / "game", "Bootstrap/010 Docking Station")
    c3, c2, ds = save(tmp_path, toy(game="c3"), other(game="c2"), other("weed"))
    assert {"warning wrong-game", "warning stock-override"} <= {*rules(c3, game_folder=game)}
    assert rules(c2, game_folder=game) == ["warning wrong-game"]
    assert rules(ds, game_folder=game) == []
