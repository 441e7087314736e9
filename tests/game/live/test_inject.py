"""`inject` and `eject` for Creatures 3 and Docking Station."""

import codecs
import json

import pytest

from cobsmith.addon.load.open import open_addon
from cobsmith.errors import CobsmithError
from cobsmith.game.detect.practice import make_practice_game
from cobsmith.game.live.address import GameAddress
from cobsmith.operations.inject import Reloader
from cobsmith.profiles.games import Game
from tests.support.corpus import corpus_files
from tests.support.editions import snapshot
from tests.support.engine import tcp
from tests.support.live_agents import CREATE, DERIVED, REMOVER, SCRIPT, saved, toy

INJECTED = ["scrp 2 21 900 1", CREATE]


@pytest.fixture
def game(tmp_path):
    return make_practice_game(tmp_path / "game", Game.DS).root


def test_event_scripts_go_first_and_the_remover_stays_behind(run, route, engine, tmp_path):
    path = saved(toy(scripts=[f"* a toy\n{SCRIPT}rscr\n{REMOVER}"]), tmp_path)
    shown = run("inject", path, *route).stdout
    assert engine.log == INJECTED
    assert shown.startswith("Injected Toy into Docking Station over ")
    assert shown.endswith("(1 event script, 1 install script)\n")


@pytest.mark.parametrize(
    "text",
    [
        SCRIPT.replace("\n", "\r\n"),
        SCRIPT.replace("\n", "\r"),
        codecs.BOM_UTF8 + f"* \N{SNOWMAN}\n{SCRIPT}".encode(),
        SCRIPT.encode("utf-16"),
    ],
)
def test_a_cos_file_however_it_was_saved(run, over_tcp, engine, cos, text):
    run("inject", cos(text), *over_tcp)
    assert engine.log == INJECTED


@pytest.mark.parametrize("ending", ["", "stop", "subr more retn", 'outs "" * a comment'])
def test_output_is_shown_however_the_script_ends(run, route, cos, ending):
    shown = run("inject", cos(f'outs "hello\x1b"\n{ending}\n'), "--for", "ds", *route).stdout
    assert shown.splitlines()[0] == "hello\\x1b"


@pytest.mark.parametrize(
    ("text", "place", "message"),
    [
        ("inst\n\n* why\n  setv va00 1 oops\nslow\n", "4:15", "Invalid command"),
        ('outs "so far"\nsetv va00 1\nboom\n', "3:1", "Invalid targ"),
        ("boom\nstop\n", "1:1", "Invalid targ"),
        ("oops\nscrp 2 21 900 1\n\tinst\n\toops\nendm\n", "4:2", "Invalid command"),
        ("scrp 2 21 900 1\nboom\nendm\ninst\nboom\nsetv va00 1\nboom\n", "5:1", "Invalid targ"),
    ],
)
def test_an_error_points_at_the_line(run, route, cos, text, place, message):
    path = cos(text)
    first, excerpt, _ = run("inject", path, "--for", "ds", *route, status=2).stderr.splitlines()
    assert first.startswith(f"{path}:{place}: error: the game says: ")
    assert first.endswith(message)
    assert excerpt.strip() == text.splitlines()[int(place[0]) - 1].strip()


def test_an_error_in_a_source_points_into_the_source(run, over_tcp, cos):
    path = cos('**CAOS2PRAY\n*# Pray-File "toy.agents"\n*# DS-Name "Toy"\n\ninst\nboom\n')
    assert f"{path}:6:1: error" in run("inject", path, *over_tcp, status=2).stderr


def test_an_error_in_a_project_points_into_its_script(run, over_tcp, tmp_path):
    run("unpack", saved(toy(scripts=["inst\nboom\n"]), tmp_path), "-o", tmp_path / "project")
    assert ".cos:2:1: error" in run("inject", tmp_path / "project", *over_tcp, status=2).stderr


def test_an_error_in_a_compiled_file_names_block_and_line(run, over_tcp, engine, tmp_path):
    path = saved(toy(scripts=["inst\nboom\n", "slow"]), tmp_path)
    assert '"Toy", Script 1, line 2' in run("inject", path, *over_tcp, status=2).stderr
    assert "slow" not in engine.log


def test_an_error_without_a_quotation_names_the_script(run, listen, cos):
    def busy(link, server):
        link.recv(1 << 16)
        link.sendall(b"Script in use")

    said = run("inject", cos(SCRIPT), "--port", listen(busy).port, status=2).stderr
    assert "toy.cos:3:2: error: the game says: Script in use" in said


@pytest.mark.parametrize("bad", ["\N{SNOWMAN}", "\0"])
def test_text_that_cannot_be_sent_stops_everything(run, over_tcp, engine, cos, bad):
    run("inject", cos(f'{SCRIPT}outs "{bad}"'), "--for", "ds", *over_tcp, status=2)
    assert not engine.log


def test_a_comment_that_hides_code_is_pointed_out(run, over_tcp, cos):
    assert "hides all the rest" in run("inject", cos("inst * go\nslow\n"), *over_tcp).stderr


def test_an_absent_game_changes_nothing(run, game, closed_port, tmp_path):
    path, before = saved(toy(files={"toy.wav": b"1"}), tmp_path), snapshot(game)
    said = run("inject", path, "--game", game, "--port", closed_port, status=2).stderr
    assert "no running game was found" in said
    assert "start the game" in said
    assert snapshot(game) == before


@pytest.mark.parametrize(("name", "sent"), [("Docking Station", "slow"), ("Creatures 3", "inst")])
def test_the_running_game_decides_between_the_blocks(run, over_tcp, engine, tmp_path, name, sent):
    addon, engine.name = toy("c3", "Toy C3", scripts=["inst\n"]), name
    addon.add_agent("Toy DS", "ds").set_scripts(["slow\n"])
    run("inject", saved(addon, tmp_path), *over_tcp)
    assert engine.log == [sent]


def test_the_wrong_game(run, over_tcp, engine, tmp_path, game):
    engine.name, path = "Creatures 3", saved(toy(), tmp_path)
    assert "is for Docking Station" in run("inject", path, *over_tcp, status=1).stderr
    assert "is Creatures 3" in run("inject", path, "--game", game, *over_tcp, status=2).stderr
    assert "cannot run it" in run("inject", path, "--for", "c1", *over_tcp, status=2).stderr
    assert not engine.log
    run("inject", path, "--force", *over_tcp)
    assert engine.log == INJECTED


def test_choosing_among_agents(run, over_tcp, engine, tmp_path):
    addon = toy()
    addon.add_agent("Toy (Remove)").set_scripts([REMOVER])
    run("inject", saved(addon, tmp_path), *over_tcp)
    assert engine.log == INJECTED
    addon.add_agent("Ball").set_scripts(["scrp 2 21 901 1\nendm"])
    path = saved(addon, tmp_path)
    assert '"Toy", "Ball"' in run("inject", path, *over_tcp, status=2).stderr
    assert 'mean "Ball"' in run("inject", path, "--agent", "bal", *over_tcp, status=2).stderr
    run("inject", path, "--agent", "ball", "--agent", "Toy", *over_tcp)
    assert engine.log[2:] == ["scrp 2 21 901 1", *INJECTED]


def test_nothing_to_inject(run, over_tcp, cos, tmp_path):
    addon = toy()
    addon.agents[0].set_scripts([])
    assert "no scripts" in run("inject", saved(addon, tmp_path), *over_tcp, status=2).stderr
    assert "no CAOS" in run("inject", cos("* empty\n"), *over_tcp, status=2).stderr


def test_files_go_in_first_and_the_ledger_owns_them(run, over_tcp, engine, game, tmp_path):
    addon, before = toy(files={"Toy.wav": b"1", "toy.catalogue": b"# none"}), snapshot(game)
    addon.add_asset("spare.wav", b"2")
    seen = []
    engine.before_each = lambda: seen.append([path.name for path in (game / "Sounds").iterdir()])
    result = run("inject", saved(addon, tmp_path), "--game", game, *over_tcp)
    assert seen[0] == ["toy.wav"]
    assert not result.stderr
    assert "Toy (injected)" in run("list", "--game", game).stdout
    run("uninstall", "Toy", "--game", game, "--yes")
    assert snapshot(game) == before


def test_only_its_own_files_are_replaced(run, over_tcp, game, tmp_path):
    def inject(content, *options):
        path = saved(toy(files={"toy.wav": content}), tmp_path)
        return run("inject", path, "--game", game, *over_tcp, *options)

    sound, ledger = game / "Sounds/toy.wav", game / ".cobsmith/ledger.json"
    sound.write_bytes(b"stock")
    assert "has a different toy.wav" in inject(b"1").stderr
    assert sound.read_bytes() == b"stock"
    inject(b"1", "--force")
    inject(b"2")
    assert sound.read_bytes() == b"2"
    recorded = json.loads(ledger.read_bytes())
    assert "Copied" not in inject(b"2").stdout
    assert json.loads(ledger.read_bytes()) == recorded
    run("uninstall", "Toy", "--game", game, "--yes")
    assert sound.read_bytes() == b"stock"


def test_a_shared_file_stays_until_its_last_owner_goes(run, over_tcp, game, tmp_path):
    for name in ("Toy", "Ball"):
        path = saved(toy(name=name, files={"toy.wav": b"1"}), tmp_path)
        run("inject", path, "--game", game, *over_tcp)
    for name, left in (("Toy", True), ("Ball", False)):
        run("uninstall", name, "--game", game, "--yes")
        assert (game / "Sounds/toy.wav").exists() == left


def test_an_installed_agent_keeps_its_own_files(run, over_tcp, game, tmp_path):
    path, before = saved(toy(files={"toy.wav": b"1"}), tmp_path), snapshot(game)
    run("install", path, "--game", game, "--yes")
    assert "Copied" in run("inject", path, "--game", game, *over_tcp).stdout
    run("uninstall", "Toy", "--game", game, "--yes")
    assert snapshot(game) == before


def test_a_file_forced_over_another_agents_is_put_back(run, over_tcp, game, tmp_path):
    for name in ("Toy", "Ball"):
        path = saved(toy(name=name, files={"toy.wav": name.encode()}), tmp_path)
        run("inject", path, "--game", game, "--force", *over_tcp)
    run("uninstall", "Ball", "--game", game, "--yes")
    assert (game / "Sounds/toy.wav").read_bytes() == b"Toy"


def test_no_name_leaves_the_game(run, over_tcp, game, tmp_path):
    path = saved(toy(files={"../../out.wav": b"1"}), tmp_path)
    run("inject", path, "--game", game, "--force", *over_tcp)
    assert [file.parent for file in tmp_path.rglob("*out.wav")] == [game / "Sounds"]


def test_the_only_game_on_this_computer_gets_the_files(run, over_tcp, host, tmp_path):
    game = make_practice_game(host.home / ".dockingstation", Game.DS).root
    run("inject", saved(toy(files={"toy.wav": b"1"}), tmp_path), *over_tcp)
    assert (game / "Sounds/toy.wav").read_bytes() == b"1"


def test_without_a_folder_the_game_is_asked(run, route, engine, tmp_path):
    path = saved(toy(files={"toy.wav": b"1"}), tmp_path)
    said = run("inject", path, *route, status=1).stderr
    assert "lacks toy.wav, and its folder is not known" in said
    assert not engine.log
    engine.files.add("toy.wav")
    run("inject", path, *route)
    assert engine.log == INJECTED


def test_a_dependency_that_is_nowhere(run, over_tcp, game, tmp_path):
    path = saved(toy(files={"toy.wav": b"1"}, needs=["stock.c16"]), tmp_path)
    assert "needs stock.c16" in run("inject", path, "--game", game, *over_tcp, status=1).stderr
    assert not (game / "Sounds/toy.wav").exists()
    (game / "Images/stock.c16").write_bytes(b"")
    run("inject", path, "--game", game, *over_tcp)


def test_a_cos_file_brings_the_sprite_beside_it(run, over_tcp, game, cos):
    cos("pixels", "Toy.C16")
    assert "could not be copied" in run("inject", cos(SCRIPT), *over_tcp).stderr
    run("inject", cos(SCRIPT), "--game", game, *over_tcp)
    assert (game / "Images/toy.c16").read_bytes() == b"pixels"


@pytest.mark.parametrize(
    ("options", "sent"),
    [
        ({"remover": REMOVER}, REMOVER),
        ({"remover": "rscr\r\nenum 2 21 900 * all\r\nkill targ next\r\nendm"}, REMOVER[:28]),
        ({"scripts": [f"{SCRIPT}rscr\n{REMOVER}\nendm"]}, REMOVER),
        ({"remover": "newr inst newr"}, "newr inst newr"),
        ({}, DERIVED),
        ({"remover": REMOVER.replace("scrx", "scrp")}, DERIVED),
    ],
)
def test_which_remover_is_used(run, route, engine, tmp_path, options, sent):
    shown = run("eject", saved(toy(**options), tmp_path), *route).stdout
    assert engine.log == [sent]
    assert ("derived" in shown) == (sent == DERIVED)


@pytest.mark.parametrize(
    "borrowing",
    ['new: simp 2 11 3 "food" 1 0 0', "scrp 2 11 3 1\nstop\nendm", "scrp 4 0 0 64\nstop\nendm"],
)
def test_a_derived_remover_spares_what_may_be_stock(run, over_tcp, engine, cos, borrowing):
    assert "is left alone" in run("eject", cos(borrowing), *over_tcp, status=2).stderr
    assert not engine.log
    assert "is left alone" in run("eject", cos(f"{SCRIPT}{borrowing}"), *over_tcp).stderr
    assert engine.log == [DERIVED]


def test_a_derived_remover_spares_what_the_game_sets_up(run, over_tcp, engine, cos, game):
    (game / "Bootstrap/toys.cos").write_text(SCRIPT)
    said = run("eject", cos(SCRIPT), "--game", game, *over_tcp, status=2).stderr
    assert "it is one of the game's own objects" in said
    assert not engine.log


def test_a_derived_remover_kills_an_ornament_without_scripts(run, over_tcp, engine, cos):
    assert not run("eject", cos(CREATE), *over_tcp).stderr
    assert engine.log == ["inst enum 2 21 900 kill targ next"]


def test_ejecting_a_cos_file(run, over_tcp, engine, cos):
    run("eject", cos(f"{SCRIPT}rscr\n{REMOVER}\n"), *over_tcp)
    run("eject", cos(SCRIPT), *over_tcp)
    assert engine.log == [REMOVER, DERIVED]
    assert "toy.cos:3:1" in run("eject", cos("inst\nrscr\nboom"), *over_tcp, status=2).stderr
    assert "eject that" in run("eject", cos("inst"), *over_tcp, status=2).stderr


@pytest.mark.parametrize("words", [["2", "21", "900"], ["2 21 900"], ["2,21,900"]])
def test_ejecting_a_classifier(run, over_tcp, engine, words):
    engine.scriptorium = {"2 21 900 1000": "", "2 21 901 2000": ""}
    run("eject", *words, *over_tcp)
    (sent,) = engine.log
    assert sent.startswith("inst enum 2 21 900 kill targ next")
    assert sent.endswith("scrx 2 21 900 1000")


@pytest.mark.parametrize("classifier", ["2 21 0", "4 1 1", "2 21"])
def test_creatures_and_wildcards_are_never_ejected(run, over_tcp, engine, classifier):
    run("eject", classifier, *over_tcp, status=2)
    assert not engine.log


def test_the_version_that_an_upgrade_kept(run, over_tcp, engine, game, tmp_path):
    for script in (SCRIPT, SCRIPT.replace("900", "901")):
        result = run("install", saved(toy(scripts=[script]), tmp_path), "--game", game, "--yes")
    kept = result.output.partition('cobsmith eject "')[2].partition('"')[0]
    run("eject", kept, *over_tcp)
    assert engine.log == [DERIVED]


def test_reloading_ejects_the_version_before(engine, listen):
    reloader = Reloader(GameAddress(port=listen(tcp(engine)).port))
    reloader.reload(toy())
    reloader.reload(toy(scripts=[SCRIPT.replace("900", "901")], remover="boom"))
    assert engine.log[:5] == [DERIVED, *INJECTED, DERIVED, "scrp 2 21 901 1"]
    assert "Invalid targ" in reloader.reload(toy()).warnings[0].message
    assert engine.log[-2:] == INJECTED


def test_reloading_needs_a_game(closed_port):
    with pytest.raises(CobsmithError, match="no running game"):
        Reloader(GameAddress(port=closed_port)).reload(toy())


@pytest.mark.parametrize("path", corpus_files("pray/**/*.agent*"))
def test_real_agents_arrive_whole(run, over_tcp, engine, path):
    for agent in open_addon(path).agents:
        if agent.game is Game.DS and agent.events:
            run("inject", path, "--agent", agent.name, "--force", *over_tcp)
            assert {str(key) for key in agent.events} <= set(engine.scriptorium)
            run("eject", path, "--agent", agent.name, *over_tcp)
