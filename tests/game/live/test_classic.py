"""Creatures 1 and 2: the Injector's rules, over OLE against a fake of pywin32."""

import json
import shutil
import sys
import threading
import time
from datetime import date
from pathlib import Path

import pytest

from cobsmith.addon.load.open import open_addon
from cobsmith.files.home import data_folder
from cobsmith.game.detect.practice import make_practice_game
from cobsmith.profiles.games import Game
from tests.support.corpus import corpus_files
from tests.support.engine import read_tcp_request
from tests.support.live_agents import EVENT, INSTALLS, saved, toy
from tests.support.ole import ComError

ALTERNATIVES = [f"inst,setv var0 {number},endm" for number in range(3)]
DERIVED = "inst,enum 2 13 90,kill targ,next,scrx 2 13 90 1,endm"


@pytest.mark.parametrize(("game", "name"), [("c1", "SFC.OLE"), ("c2", "SFC2.OLE")])
def test_scripts_are_scheduled_as_stored(run, ole, tmp_path, game, name):
    path = saved(toy(game), tmp_path)
    for command, words in (("inject", "Sent Toy to"), ("eject", "Sent the remover of Toy to")):
        result = run(command, path)
        assert result.stdout.startswith(f"{words} Creatures {game[1]} over OLE")
        assert result.stderr.count("does not say whether a script worked") == 1
    assert ole.scheduled == [EVENT, INSTALLS[game], DERIVED]
    assert set(ole.classes) == {name}


def test_a_game_that_is_not_running_is_not_started(run, ole, tmp_path):
    del ole.programs["Creatures.exe"]
    said = run("inject", saved(toy("c1"), tmp_path), status=2).stderr
    assert "Creatures.exe is not running" in said
    assert not ole.classes


def test_ole_failures(run, ole, tmp_path, monkeypatch):
    def fail():
        raise ComError

    path, dialog = saved(toy("c1"), tmp_path), threading.Event()
    ole.on_fire = dialog.wait
    assert "did not answer" in run("inject", path, "--timeout", 0.05, status=2).stderr
    dialog.set()
    ole.on_fire = fail
    assert "RPC server" in run("inject", path, status=2).stderr
    ole.programs["Creatures.exe"] = "unregistered"
    assert "administrator" in run("inject", path, status=2).stderr
    monkeypatch.setitem(sys.modules, "pythoncom", None)
    assert "needs pywin32" in run("inject", path, status=2).stderr


@pytest.mark.parametrize("game", ["c1", "c2"])
def test_expiry(run, ole, tmp_path, game):
    path = saved(toy(game, tags={"Expiry Date": "1999-12-31"}), tmp_path)
    assert "expired after 1999-12-31" in run("inject", path, status=1).stderr
    assert not ole.classes
    run("inject", path, "--force")
    run("inject", saved(toy(game, tags={"Expiry Date": str(date.today())}), tmp_path))
    assert len(ole.scheduled) == 4


def test_alternatives_go_one_at_a_time_from_the_last(run, ole, tmp_path):
    path = saved(toy("c1", scripts=ALTERNATIVES, tags={"Quantity": 3, "Sprinkle": 0}), tmp_path)
    results = [run("inject", path) for _ in range(4)]
    assert ole.scheduled == [ALTERNATIVES[index] for index in (2, 1, 0, 0)]
    assert "2 left" in results[0].stdout
    assert ["none left" in result.stderr for result in results] == [False, False, False, True]


def test_sprinkling_sends_them_all(run, ole, tmp_path):
    path = saved(toy("c1", scripts=ALTERNATIVES, tags={"Quantity": 3, "Sprinkle": 1}), tmp_path)
    assert "0 left" in run("inject", path).stdout
    assert ole.scheduled == ALTERNATIVES


def test_creatures_2_runs_out_until_it_is_ejected(run, ole, tmp_path):
    path = saved(toy("c2", tags={"Quantity": 1}), tmp_path)
    original = path.read_bytes()
    run("inject", path)
    assert "none left" in run("inject", path, status=1).stderr
    run("eject", path)
    run("inject", path)
    assert path.read_bytes() == original


def test_the_counts_have_a_format_and_a_later_one_is_kept(run, ole, tmp_path):
    path = saved(toy("c2", tags={"Quantity": 1}), tmp_path)
    counts = data_folder() / "injections.json"
    run("inject", path)
    document = json.loads(counts.read_text())
    assert (document["format"], [use["times"] for use in document["uses"].values()]) == (1, [1])
    counts.write_text(later := json.dumps(document | {"format": 2}))
    run("inject", path)
    assert counts.read_text() == later


def test_the_counts_of_format_1_still_count(run, ole, private_home):
    sample = Path(__file__).parents[1] / "samples" / "injections-1"
    shutil.copy(sample / "injections.json", private_home)
    run("inject", sample / "toy.cob")
    assert "none left" in run("inject", sample / "toy.cob", status=1).stderr


def test_the_reuse_interval(run, ole, tmp_path, monkeypatch):
    path = saved(toy("c2", tags={"Reuse Interval": 60, "Last Used": 1000}), tmp_path)
    for now, status in ((1060, 1), (1061, 0), (1100, 1), (1122, 0)):
        monkeypatch.setattr(time, "time", lambda now=now: now)
        run("inject", path, status=status)


@pytest.mark.parametrize("content", ["", "[1]", '{"a": 1}', '{"a": ["x", 1]}'])
def test_damaged_counts_start_anew(run, ole, tmp_path, private_home, content):
    (private_home / "injections.json").write_text(content)
    assert "1 left" in run("inject", saved(toy("c2", tags={"Quantity": 2}), tmp_path)).stdout


def test_counts_that_cannot_be_saved_do_not_fail_the_injection(run, ole, tmp_path, private_home):
    (private_home / "injections.json").mkdir()
    assert "Sent" in run("inject", saved(toy("c2", tags={"Quantity": 2}), tmp_path)).stdout


def test_a_script_about_the_norn_needs_one_selected(run, ole, tmp_path):
    path = saved(toy("c1", scripts=["inst,targ norn,endm"]), tmp_path)
    run("inject", path)
    ole.norn = "0"
    assert "needs a creature" in run("inject", path, status=1).stderr
    assert len(ole.scheduled) == 1
    run("inject", saved(toy("c1", scripts=["inst,dde: puts [a norn],endm"]), tmp_path))


def test_bad_caos_is_kept_from_the_game(run, ole, cos):
    path = cos("inst\n* why\n  sevt var0 1\nendm\n")
    assert f"{path}:3:3: error" in run("inject", path, "--for", "c1", status=1).stderr
    assert not ole.scheduled


def test_a_cos_file_is_sent_in_stored_form(run, ole, cos):
    text = (
        "iscr\ninst\nsetv var0 0\nendm\nscrp 2 13 90 1\n  setv obv0 1\nendm\nrscr\nscrx 2 13 90 1"
    )
    run("inject", cos(text), "--for", "c1")
    run("eject", cos(text), "--for", "c1")
    assert ole.scheduled == [EVENT, ALTERNATIVES[0], "scrx 2 13 90 1,endm"]


def test_the_rcb_is_the_remover(run, ole, tmp_path):
    path = saved(toy("c1", remover="inst,scrx 2 13 90 1,endm"), tmp_path)
    run("eject", path)
    run("eject", path.with_suffix(".rcb"))
    assert ole.scheduled == ["inst,scrx 2 13 90 1,endm"] * 2


def test_a_remover_that_could_crash_the_game_is_replaced(run, ole, tmp_path):
    said = run("eject", saved(toy("c2", remover="inst,kil targ,endm"), tmp_path)).stderr
    assert "remover was not used" in said
    assert ole.scheduled == [DERIVED]


def test_ejecting_a_classifier(run, ole):
    run("eject", "2 13 90", "--for", "c2")
    assert ole.scheduled[0].startswith("inst,enum 2 13 90,kill targ,next,scrx 2 13 90 ")


@pytest.mark.parametrize(("game", "name"), [("c1", "toy_.spr"), ("c2", "toy_.s16")])
def test_sprites_go_in_first(run, ole, tmp_path, game, name):
    folder = make_practice_game(tmp_path / "game", Game(game)).root
    path = saved(toy(game, files={name: b"pixels"}), tmp_path)
    assert "folder is not known" in run("inject", path, status=int(game == "c2")).stderr
    run("inject", path, "--game", folder)
    assert (folder / "Images" / name).read_bytes() == b"pixels"


def test_openc2e_takes_them_over_tcp(run, listen, tmp_path):
    server = listen(read_tcp_request)
    run("inject", saved(toy("c1"), tmp_path), "--port", server.port)
    assert server.received[1:] == [EVENT, INSTALLS["c1"]]


@pytest.mark.parametrize("path", corpus_files("cob/**/*.cob"))
def test_real_cobs_are_sent_as_stored(run, ole, path):
    agent = open_addon(path).agents[0]
    run("inject", path, "--agent", agent.name, "--force")
    assert ole.scheduled == [script.text for script in agent.injection_after(0)] != []
