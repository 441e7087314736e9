import json
import re
import threading
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import pytest

from cobsmith.game.detect.practice import make_practice_game
from cobsmith.operations.build.build import build
from cobsmith.operations.new import new_egg
from cobsmith.profiles.games import Game
from cobsmith.studio import scanner
from tests.support.corpus import CORPUS, needs_corpus
from tests.support.engine import tcp
from tests.support.studio_client import words
from tests.support.studio_samples import snapshot, toy, zipped


def test_dropped_files_and_opened_folders_outlast_the_studio(launch, shelf, game):
    toy("Kite").save(shelf / "kite.agents")
    first = launch()
    first.drop({"ball.agents": toy("Ball").to_bytes()})
    first.act("/folders", path=str(shelf))
    first.act("/game", path=str(game))
    second = launch()
    assert len(second.cards()) == 2
    assert str(game) in second.read("/game")
    second.act("/folders/close", path=str(shelf))
    assert len(launch().cards()) == 1
    assert (shelf / "kite.agents").exists()


def test_a_drop_never_replaces_an_earlier_one(launch):
    client = launch()
    for name in ("Ball", "Ball", "Kite"):
        client.drop({"toy.agents": toy(name).to_bytes()})
    assert len(client.cards()) == 2
    draft = client.edit(client.card("Ball"))
    client.act(f"{draft}/type", what="name", text="Bell")
    client.act(f"{draft}/save", replace=True)
    client.drop({"toy.agents": toy("Ball").to_bytes()})
    assert client.card("Bell") != client.card("Ball")


def test_a_drop_with_no_addon_says_so(launch):
    client = launch()
    client.drop({"readme.txt": b"Hello"})
    assert "No add-on was found" in client.read("/")


def test_a_scan_shows_progress_and_can_be_stopped(launch, shelf, monkeypatch):
    client, started = launch(), threading.Event()

    def endless(paths, *, progress, **_):
        while True:
            progress(3, 10)
            started.set()
            threading.Event().wait(0.01)

    monkeypatch.setattr(scanner, "add", endless)
    client.post("/folders", json={"path": str(shelf)})
    started.wait()
    assert client.get("/scan").json() == {"running": True, "done": 3, "total": 10}
    client.act("/scan/stop")
    assert not client.get("/scan").json()["running"]
    assert "Stopped after 3 files" in client.read("/")


def test_the_gallery_is_paged_and_filtered(launch, shelf):
    for number in range(50):
        toy(f"Toy {number}", species=900 + number).save(shelf / f"toy{number}.agents")
    toy("Top", "c1", 90).save(shelf / "top.cob")
    client = launch(shelf)
    assert len(set(client.cards())) == 51
    assert client.cards(game="c1") == [client.card("top")]
    assert client.cards(kind="creature") == []
    assert client.card("2 21 907") == client.card("toy7.agents")


def test_an_addons_page_has_findings_at_their_lines_and_other_users_of_its_class(launch, shelf):
    ball = toy("Ball")
    ball.agents[0].add_script("inst\nbogus 1\n")
    ball.save(shelf / "ball.agents")
    toy("Kite").save(shelf / "kite.agents")
    client = launch(shelf)
    text = client.read(client.card("Ball"))
    assert 'inst bogus 1 Problem "bogus" is not a command' in text
    assert "2 21 900 also used by Kite" in text


def test_a_cob_shows_its_supply(launch, shelf):
    top = toy("Top", "c2")
    top.agents[0].tags.update({"Quantity": 7, "Expiry Date": "2031-02-03", "Author": "A Maker"})
    top.save(shelf / "top.cob")
    client = launch(shelf)
    text = client.read(client.card("Top"))
    assert "Author A Maker" in text
    assert "Quantity 7 Expires 2031-02-03" in text


def test_the_downloaded_project_builds_the_same_file(launch, shelf, tmp_path):
    (file,) = toy("Ball").save(shelf / "ball.agents")
    client = launch(shelf)
    ZipFile(BytesIO(client.get(f"{client.card('Ball')}/project").content)).extractall(tmp_path)
    assert build(tmp_path / "ball").path.read_bytes() == file.read_bytes()


def test_one_addon_of_a_zip_is_installed_with_its_own_files(launch, tmp_path):
    root = make_practice_game(tmp_path / "c1", Game.C1).root
    top, before = toy("Top", "c1", 90), snapshot(root)
    files = {"top.cob": top.to_bytes(), **top.companions("top.cob"), "Sounds/boom.wav": b"RIFF"}
    files |= {"other.cob": toy("Other", "c1", 91).to_bytes(), "else.wav": b"RIFF"}
    client = launch(game=root)
    client.drop({"pack.zip": zipped(files)})
    client.agree(client.act(f"{client.card('top.cob')}/install"))
    assert snapshot(root).keys() - before.keys() == {"top.cob", "top.rcb", "Sounds/boom.wav"}
    assert client.read("/").count("Installed") == 1
    client.agree(client.act("/game/uninstall", root=str(root), name=str(root / "top.cob")))
    assert snapshot(root) == before
    assert "Installed" not in client.read("/")


def test_installing_needs_a_game_that_suits(launch, shelf, game):
    toy("Top", "c1", 90).save(shelf / "top.cob")
    client = launch(shelf, game=game)
    assert "this is for creatures 1" in client.refusal(f"{client.card('Top')}/install").lower()


def test_a_plan_is_carried_out_once_and_a_clash_needs_consent(launch, shelf, game):
    toy("Old").save(game / "My Agents" / "old.agents")
    toy("New", pose=2).save(shelf / "new.agents")
    client = launch(shelf, game=game)
    plan = re.search(r"/plans/\w+", client.act(f"{client.card('New')}/install")["dialog"])[0]
    assert "reasons not to" in client.refusal(plan)
    assert "has been used" in client.refusal(plan, force=True)
    assert not (game / "My Agents" / "new.agents").exists()


def test_inject_and_eject_reach_the_running_game(launch, shelf, game, engine, listen):
    toy("Ball").save(shelf / "ball.agents")
    client = launch(shelf, game=game)
    ball = client.card("Ball")
    absent = client.refusal(f"{ball}/inject")
    assert "start the game" in absent.lower()
    assert "--" not in absent
    (game / "port").write_text(str(listen(tcp(engine)).port))
    assert client.act(f"{ball}/inject")["notice"] == "Injected Ball."
    assert "scrp 2 21 900 1" in engine.log
    client.act(f"{ball}/eject")
    assert "scrx 2 21 900 1" in engine.log


def test_the_demo_has_a_clash_a_fix_a_comparison_and_a_creature(launch):
    client = launch(demo=True)
    assert re.search(
        r"bath_duck.agents \S+ Loses Keep this one clockwork_robot.agents \S+ Wins",
        client.read("/game"),
    )
    root = client.studio.home.games[0].root
    offer = client.act("/game/repair", root=str(root))
    assert "Add My Agents/humming_top.agents" in words(offer["dialog"])
    client.agree(offer)
    assert (root / "My Agents" / "humming_top.agents").exists()
    compare = re.search(r'href="([^"]+/compare/\w+)"', client.get(client.card("freshly")).text)[1]
    assert "8 frames changed" in client.read(compare)
    pippin = client.card("Pippin")
    for part in ("Mother 002-moss", "Norn D , ChiChi head", "Became a child", "Just hatched"):
        assert part in client.read(pippin)
    assert client.get(f"{pippin}/creatures/0/photos/1").content.startswith(b"\x89PNG")


def test_the_demo_leaves_the_users_library_and_games_alone(launch, game, private_home):
    client = launch(demo=True)
    assert "practice games" in client.refusal("/game", path=str(game))
    assert "cannot run" in client.refusal(f"{client.card('Bath Duck')}/inject")
    example = client.edit(client.card("Bath Duck"))
    assert "no file of its own" in client.refusal(f"{example}/save", replace=True)
    client.drop({"kite.agents": toy("Kite").to_bytes()})
    kept = sorted(Path(name).suffix for name in snapshot(private_home))
    assert kept == [".agents", ".sqlite3"]  # The drop and the draft.
    assert launch(demo=True).card("Kite")
    real = launch()
    assert real.cards() == []
    assert "Bath Duck" not in real.read("/drafts")


def test_an_egg_can_be_seen_and_edited(launch, shelf, tmp_path):
    build(new_egg(tmp_path / "Fern Norn").folder, shelf)
    client = launch(shelf)
    (egg,) = client.cards(kind="egg")
    assert "the egg layers" in client.read(egg)
    assert client.get(f"{egg}/agents/0/frames/0").content.startswith(b"\x89PNG")
    assert "Genetics File" in client.read(client.edit(egg))


@pytest.mark.parametrize("odd", ["", "\0", "\ud800", "x" * 5000, "../..", '"', "-1"], ids=range(7))
def test_odd_values_are_answered_without_a_failure(launch, shelf, odd):
    toy("Ball").save(shelf / "ball.agents")
    client = launch(shelf)
    draft = client.edit(client.card("Ball"))
    query = odd.encode(errors="replace").decode()
    replies = [client.get("/", params={name: query}) for name in ("q", "game", "kind", "after")]
    replies += [client.get("/folders", params={"path": query})]
    replies += [client.put(f"/drops/{client.act('/drops')['drop']}", params={"name": query})]
    names = ["name", "text", "tag", "root", "drop"]
    values = dict.fromkeys(names, odd) | {"game": "c1", "path": f"{shelf}/none/{odd}x"}
    edits = [(f"{draft}/type", what) for what in ("name", "script", "add-field", "dependencies")]
    others = ["/folders", "/folders/close", "/game", "/game/undo", "/drafts", f"{draft}/save"]
    for address, what in [*edits, *((address, "") for address in others)]:
        body, headers = json.dumps(values | {"what": what}), {"Content-Type": "application/json"}
        replies.append(client.post(address, content=body, headers=headers))
    assert [reply.url.path for reply in replies if reply.status_code >= 500] == []


@needs_corpus
def test_every_real_addon_has_a_page(launch):
    client = launch(
        *(CORPUS / name for name in ("pray", "cob", "creatures", "messages", "damaged"))
    )
    cards = client.cards()
    assert len(cards) > 60
    for address in cards:
        assert client.get(address).status_code == 200


def test_a_dropped_rar_is_told_what_to_do(launch):
    client = launch()
    client.drop({"toys.rar": b"Rar!\x1a\x07\x00"})
    assert re.search("(?i)RAR archive.* extract it first", client.read("/"))


def test_the_demos_creature_explains_its_problem(launch):
    assert re.search("one problem: .* brain.* 1 problem", launch(demo=True).read("/", q="Pippin"))
