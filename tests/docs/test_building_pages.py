import pytest

from cobsmith.addon.games import Game
from cobsmith.addon.loading import open_addon
from cobsmith.game.practice import make_practice_game
from tests.docs.pages import DOCS, follow
from tests.sources.kit import png, put


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_tutorial_ends_with_an_installed_agent(tmp_path, run, monkeypatch):
    make_practice_game(tmp_path / "Docking Station", Game.DS)
    follow(DOCS / "tutorial.md", run, monkeypatch)
    (agent,) = open_addon(tmp_path / "Docking Station/My Agents/kite.agents").agents
    assert sorted(key.event for key in agent.events) == [1, 2, 3, 5, 9]
    assert "scrx 2 21 40001 9" in agent.remover.text


def test_the_examples_of_each_source_format_build_cleanly(tmp_path, run, monkeypatch):
    put(tmp_path, {"kite/0.png": png()})
    assert follow(DOCS / "source-formats.md", run, monkeypatch) == 3
    for source in ("kite.txt", "kite.cos", "kite1.cos"):
        assert run("build", source).stderr == ""


@pytest.mark.parametrize(
    "steps", ["$ cobsmith --version\nsomething else", "$ cobsmith --version  # exits 1", "$ ls"]
)
def test_a_page_that_is_wrong_fails(tmp_path, run, monkeypatch, steps):
    with pytest.raises(AssertionError):
        follow(put(tmp_path, {"page.md": f"```console\n{steps}\n```\n"}), run, monkeypatch)
