import pytest

from cobsmith.addon.load.open import open_addon
from cobsmith.examples import art
from cobsmith.profiles.games import Game
from cobsmith.project.compiling import compile_project

GAMES = {
    "spinning_top.cob": (Game.C1,),
    "rubber_duck.cob": (Game.C2,),
    "clockwork_robot.agents": (Game.C3, Game.DS),
}


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_demo_builds_and_shows_all_three_formats(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shown, folder = run("demo").stdout, tmp_path / "cobsmith-demo"
    for name, games in GAMES.items():
        project = folder / name.partition(".")[0]
        addon = open_addon(project / "build" / name)
        assert addon.games == games
        assert all(agent.name in shown and agent.remover for agent in addon.agents)
        assert compile_project(project).addon.to_bytes() == addon.to_bytes()
    assert {path.name for path in folder.glob("*/build/cstp.*")} == {"cstp.spr", "cstp.wav"}

    before = contents(folder)
    again = run("demo")
    assert (again.stdout, again.stderr, contents(folder)) == (shown, "", before)


def test_the_users_changes_stay_until_forced(run, tmp_path):
    run("demo", tmp_path)
    original = contents(tmp_path)
    (tmp_path / "rubber_duck/scripts/csdk.cos").write_text("* mine")
    (tmp_path / "spinning_top/sprites/cstp.spr/007.png").unlink()
    (tmp_path / "clockwork_robot/build/clockwork_robot.agents").write_bytes(b"mine")
    edited = contents(tmp_path)
    (tmp_path / "rubber_duck/build/rubber_duck.cob").unlink()

    assert run("demo", tmp_path).stderr.count("left as it is") == 3
    assert contents(tmp_path) == edited
    run("demo", tmp_path, "--force")
    assert contents(tmp_path) == original


@pytest.mark.parametrize("draw", [art.spinning_top, art.rubber_duck, art.wind_up_robot])
def test_a_toy_moves_within_its_frame(draw):
    frames = [draw(number) for number in range(art.FRAMES)]
    assert all(frames[number] != frames[number - 1] for number in range(art.FRAMES))
    assert not any(frame.opaque[0].any() or frame.opaque[:, [0, -1]].any() for frame in frames)
