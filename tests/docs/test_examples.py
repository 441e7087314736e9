"""Every page's examples, each page in a folder of its own with what the page takes for granted."""

import re
import shutil
import socket
from contextlib import closing
from pathlib import Path

import pytest

from cobsmith.addon.load.open import open_addon
from cobsmith.cli.main import cli
from cobsmith.game.detect.practice import make_practice_game
from cobsmith.game.live import connect
from cobsmith.profiles.games import Game
from tests.support.breeds import egg_agent
from tests.support.creatures import creature_file
from tests.support.engine import Engine, Server, tcp
from tests.support.manual import BLOCK, DOCS, PAGES, ROOT, follow
from tests.support.player import zipped
from tests.support.sources import png, put
from tests.support.warp_peers import relay_process

ROBOT = "clockwork_robot/build/clockwork_robot.agents"
WITH_A_TEST_OF_THEIR_OWN = {
    "README.md",
    "creatures.md",
    "injecting.md",
    "player-guide.md",
    "source-formats.md",
    "tutorial.md",
    "warp.md",
}


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def built_demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo") / "cobsmith-demo"
    cli(["demo", str(folder)], standalone_mode=False)
    return folder


@pytest.fixture
def demo(built_demo, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(built_demo, tmp_path / built_demo.name))


@pytest.fixture
def game(host):
    """A Docking Station that is found without --game."""
    return make_practice_game(host.home / ".wine/drive_c/GOG Games/Docking Station", Game.DS).root


@pytest.fixture
def read(run, monkeypatch):
    """Follows a page. The default ports give way to a stand-in's, or to a closed one of ours."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        closed = held.getsockname()[1]
        monkeypatch.setattr(connect, "CPX_PORT", closed)
        monkeypatch.delenv("CPX_HOST", raising=False)
        monkeypatch.delenv("CPX_PORT", raising=False)

        def read_page(page, port=closed):
            monkeypatch.setattr(connect, "TCP_PORT", port)
            text = re.sub(r"localhost(:\d+)?", f"127.0.0.1:{port}", page.read_text("utf-8"))
            return follow(text, run, monkeypatch)

        yield read_page


def has_examples(page):
    blocks = BLOCK.finditer(page.read_text("utf-8"))
    return any(block["info"] in ("console", "python") for block in blocks)


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if page.name not in WITH_A_TEST_OF_THEIR_OWN and has_examples(page)],
    ids=lambda page: page.name,
)
@pytest.mark.usefixtures("demo")
def test_a_page_that_needs_only_the_demo(page, read):
    assert read(page)


@pytest.mark.usefixtures("game")
def test_the_readme(read):
    assert read(ROOT / "README.md")


def test_breeds_and_creatures(read):
    egg_agent().save("moss.agents")
    put(Path(), {"him.png": png(), "her.png": png(), "Pippin.creature": creature_file()})
    read(DOCS / "creatures.md")
    assert open_addon("moss.agents").find_asset("a30q.c16")
    (egg,) = open_addon(Path("moss_norns/build/moss_norns.agents")).items
    assert egg.kind == "egg"


def test_the_tutorial_ends_with_an_installed_agent(tmp_path, read):
    make_practice_game(tmp_path / "Docking Station", Game.DS)
    read(DOCS / "tutorial.md")
    (agent,) = open_addon(tmp_path / "Docking Station/My Agents/kite.agents").agents
    assert sorted(key.event for key in agent.events) == [1, 2, 3, 5, 9]
    assert "scrx 2 21 40001 9" in agent.remover.text


def test_the_examples_of_each_source_format_build_cleanly(tmp_path, run, read):
    put(tmp_path, {"kite/0.png": png()})
    assert read(DOCS / "source-formats.md") == 3
    for source in ("kite.txt", "kite.cos", "kite1.cos"):
        assert run("build", source).stderr == ""


def test_the_player_ends_with_the_robot_back_in_the_game(built_demo, game, read):
    robot = (built_demo / ROBOT).read_bytes()
    download = zipped({"clockwork_robot.agents": robot, "readme.txt": "Wind it up."})
    put(Path(), {"Downloads/clockwork robot.zip": download})
    read(DOCS / "player-guide.md")
    assert (game / "My Agents/clockwork_robot.agents").read_bytes() == robot


@pytest.mark.usefixtures("demo", "game")
def test_injecting_into_a_stand_in(read):
    engine = Engine()
    with closing(Server(tcp(engine))) as server:
        read(DOCS / "injecting.md", server.port)
    assert "scrp 2 21 47213 1" in engine.log
    assert not server.breaches


def test_the_warp_through_a_relay(tmp_path, read, monkeypatch):
    monkeypatch.setenv("COBSMITH_WARP_PASSWORD", "password")
    Path("Pippin.creature").write_bytes(creature_file())
    with relay_process(tmp_path / "relay") as relay:
        read(DOCS / "warp.md", relay.address.port)
    assert len(list(Path("inbox").glob("creature_from_*.warp"))) == 1


@pytest.mark.parametrize(
    "block",
    [
        "console\n$ cobsmith --version\nsomething else",
        "console\n$ cobsmith --version  # exits 1",
        "console\ncobsmith --version",
        "console\n$ ls",
        "console\n$ cobsmith build absent --watch",
        "python\nassert 1 == 2",
    ],
)
def test_a_page_that_is_wrong_fails(run, monkeypatch, block):
    with pytest.raises(AssertionError):
        follow(f"```{block}\n```\n", run, monkeypatch)
