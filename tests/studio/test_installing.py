"""The page's plan is the command's, and it goes to the game that the player means."""

import json
import re
from pathlib import Path
from typing import NamedTuple

import pytest

from cobsmith.cli.game import plan_json
from cobsmith.game.detect.practice import make_practice_game
from cobsmith.profiles.games import Game
from tests.support import editions
from tests.support.player import BLUE, c1_sprite, catalogue, sprite, toy, write, zipped
from tests.support.studio_client import page_of, words
from tests.support.studio_samples import snapshot

BALL, KITE = toy(uses="ball"), toy(name="Kite", species=101, uses="kite")
LOOSE = {"ball.agents": BALL, "ball.s16": sprite(), "boing.wav": b"RIFF", "readme.txt": b"Enjoy"}
LAID_OUT = {"My Agents/ball.agents": BALL, "Images/ball.s16": sprite(), "Sounds/b.wav": b"RIFF"}
PACK = {"ball.agents": BALL, "ball.s16": sprite(), "kite.agents": KITE, "kite.s16": sprite(BLUE)}
BREED = {"a00z.s16": sprite(), "b00z.s16": sprite(BLUE)}
COB = {"ball.cob": toy(Game.C1), "Images/ball.spr": c1_sprite()}
CROWD = {f"toy{n}.agents": toy(name=f"Toy {n}", species=200 + n) for n in range(13)}

AGENT, SPRITE = "My Agents/ball.agents", "Images/ball.s16"


def inside(folder, files):
    return {f"{folder}/{name}": content for name, content in files.items()}


class Case(NamedTuple):
    files: dict
    command: str
    """What follows `cobsmith install`, in the folder that holds the files."""
    added: set
    page: str = "ball.agents"
    dropped: bool = False
    whole: bool = False
    game: Game = Game.DS


CASES = {
    "dropped together": Case(LOOSE, ".", {AGENT, SPRITE, "Sounds/boing.wav"}, dropped=True),
    "a dropped folder": Case(
        inside("Ball", LAID_OUT), ".", {AGENT, SPRITE, "Sounds/b.wav"}, dropped=True
    ),
    "one of a drop": Case(PACK, ". --only Ball", {AGENT, SPRITE}, dropped=True),
    "a dropped breed": Case(BREED, ".", set(inside("Images", BREED)), "a00z.s16", dropped=True),
    "unzipped": Case(inside("Ball", LOOSE), "Ball", {AGENT, SPRITE, "Sounds/boing.wav"}),
    "laid out": Case(inside("Ball", LAID_OUT), "Ball", {AGENT, SPRITE, "Sounds/b.wav"}),
    "laid out and opened": Case(LAID_OUT, ".", {AGENT, SPRITE, "Sounds/b.wav"}),
    "among downloads": Case(LOOSE, "ball.agents ball.s16", {AGENT, SPRITE}),
    "all the downloads": Case(LOOSE, ".", {AGENT, SPRITE, "Sounds/boing.wav"}, whole=True),
    "in a crowd": Case(
        inside("All", LOOSE | CROWD), "All/ball.agents All/ball.s16", {AGENT, SPRITE}
    ),
    "a zip": Case({"b.zip": zipped(LOOSE)}, "b.zip", {AGENT, SPRITE, "Sounds/boing.wav"}),
    "one of a zip": Case({"b.zip": zipped(PACK)}, "b.zip --only Ball", {AGENT, SPRITE}),
    "all of a zip": Case(
        {"b.zip": zipped(PACK)},
        "b.zip",
        {AGENT, SPRITE, "My Agents/kite.agents", "Images/kite.s16"},
        whole=True,
    ),
    "a zip in a zip": Case(
        {"b.zip": zipped({"in.zip": zipped(PACK)})}, "b.zip --only Ball", {AGENT, SPRITE}
    ),
    "a breed's zip": Case(
        {"b.zip": zipped(BREED)}, "b.zip", set(inside("Images", BREED)), "a00z.s16"
    ),
    "catalogues": Case(
        {"b.zip": zipped({"c.catalogue": catalogue("C")})},
        "b.zip",
        {"Catalogue/c.catalogue"},
        "c.catalogue",
    ),
    "a cob": Case(inside("Ball", COB), "Ball", {*COB, "ball.rcb"}, "ball.cob", game=Game.C1),
    "another game's": Case({"ball.agents": toy(Game.C3)}, "ball.agents", {AGENT}),
}


def plan_in(client, offer):
    return client.studio.plans.get(re.search(r"/plans/(\w+)", offer["dialog"])[1])


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_the_pages_plan_is_the_commands(launch, run, shelf, tmp_path, case):
    root = make_practice_game(tmp_path / "game", case.game).root
    before, folder = snapshot(root), shelf
    if case.dropped:
        client = launch(game=root)
        client.drop(case.files)
        (folder,) = (path for path in client.studio.home.dropped.iterdir() if path.is_dir())
    else:
        for name, content in case.files.items():
            write(shelf / name, content)
        client = launch(shelf, game=root)
    paths, _, only = case.command.partition(" --only ")
    arguments = [*(folder / path for path in paths.split()), *(["--only", only] if only else [])]
    said = run("install", *arguments, "--game", root, "--dry-run", "--json", status=None)
    expected = json.loads(said.stdout)
    del expected["findings"]

    page = page_of(client, case.page)
    assert ("Install the whole" if case.whole else "Install") in client.read(page)
    offer = client.act(f"{page}/install", whole=case.whole)
    assert json.loads(json.dumps(plan_json(plan_in(client, offer), applied=False))) == expected
    client.agree(offer, force=expected["needs_force"])
    assert snapshot(root).keys() - before.keys() == case.added
    assert "Installed in" in client.read(page)


def test_nothing_outside_an_opened_folder_is_installed(launch, shelf, game):
    for name, content in LAID_OUT.items():
        write(shelf / name, content)
    client = launch(shelf / "Images", game=game)
    offer = client.act(f"{page_of(client, 'ball.s16')}/install")
    assert [action.path for action in plan_in(client, offer).actions] == [SPRITE]


def test_a_request_that_names_no_game_goes_to_the_chosen_game(launch, shelf, game, tmp_path):
    second = make_practice_game(tmp_path / "second", Game.DS).root
    write(shelf / "ball.agents", toy())
    client = launch(shelf, game=game)
    client.act("/game", path=str(second))
    install = f"{client.card('Ball')}/install"
    assert plan_in(client, client.act(install)).installation.root == second
    assert plan_in(client, client.act(install, root=str(game))).installation.root == game
    assert "not one of your games" in client.refusal(install, root=str(tmp_path))


def test_an_agent_for_the_other_game_is_offered_there_instead(launch, shelf, game, tmp_path):
    ship = make_practice_game(tmp_path / "ship", Game.C3).root
    write(shelf / "ball.agents", toy(Game.C3))
    client = launch(shelf, game=ship)
    client.act("/game", path=str(game))
    page = client.card("Ball")
    assert "For Creatures 3" in client.read(page)
    said = words(client.act(f"{page}/install", root=str(game))["dialog"])
    assert re.search("not docked with it.*Install in Creatures 3 instead.*Install anyway", said)


def test_a_docked_game_that_the_studio_has_not_met_is_opened_first(launch, host):
    station = editions.docked(host).root
    write(station.with_name("Creatures 3") / AGENT, toy(Game.C3))
    client = launch(game=station)
    del client.studio.home.games[1:]
    assert "In Creatures 3 Open Creatures 3" in client.read("/game")


@pytest.mark.parametrize("path", ["../shelf/ball.agents", "My Agents/none.zip", "\0", ".."])
def test_only_a_file_in_the_game_is_installed_by_its_path(launch, shelf, game, path):
    write(shelf / "ball.agents", toy())
    said = launch(game=game).refusal("/game/install", root=str(game), path=str(Path(game, path)))
    assert "not in your game's folders" in said
