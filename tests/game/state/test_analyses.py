"""Long jobs: an add-on is analysed once, and each slow pass shows progress."""

from itertools import pairwise

import pytest

from cobsmith.addon.load.open import parse_addon
from cobsmith.claims.summary import summarise
from cobsmith.game.ledger.plan import Decisions
from cobsmith.game.state import analyses
from cobsmith.operations.doctor import doctor, plan_settling
from cobsmith.operations.game import apply_plan, plan_install
from cobsmith.operations.sets import plan_enable, save_set
from cobsmith.profiles.games import Game
from cobsmith.progress import over_all_passes
from tests.support.player import toy
from tests.support.rivals import CLASHES, rival


@pytest.fixture
def events(monkeypatch):
    """Gets the name of each step of analysis as it is taken."""
    seen = []

    def watch(name):
        analyse = getattr(analyses, name)
        monkeypatch.setattr(analyses, name, lambda addon: seen.append(name) or analyse(addon))

    watch("summarise")
    watch("check_alone")
    return seen


@pytest.fixture
def downloads(player):
    return [player.download(f"{n}.zip", rival(Game.DS, n, CLASHES if n else ())) for n in range(3)]


def test_planning_again_analyses_only_what_has_changed(player, downloads, events):
    plan = plan_install(downloads, player.root, decisions=Decisions(skip_refused=True))
    assert (len(plan.left_out), events.count("summarise"), events.count("check_alone")) == (1, 3, 3)
    apply_plan(plan)
    doctor(game_folder=player.root)
    events.clear()
    player.put("My Agents/kite.agents", toy(name="Kite", remover=False))
    assert "remover-missing" in [each.rule for each in doctor(game_folder=player.root).findings]
    assert events == ["check_alone"]


def test_a_new_remover_is_a_change():
    cob = parse_addon(toy(Game.C1), "ball.cob")
    before = analyses.summary_of(cob)
    cob.agents[0].set_remover("inst,enum 2 13 100,kill targ,next,scrx 2 13 100 1,endm")
    assert before != analyses.summary_of(cob) == summarise(cob)


@pytest.mark.parametrize("job", ["install", "doctor", "settle", "save", "enable"])
def test_progress_is_reported_between_add_ons_and_never_falls(player, downloads, events, job):
    root, watched = player.root, {"progress": over_all_passes(lambda *step: events.append(step))}
    for number in range(0 if job == "install" else 3):
        player.put(f"My Agents/{number}.agents", toy(name=f"Toy{number}", species=number + 1))
    if job == "enable":
        player.run("disable", "Toy0")
    events.clear()
    {
        "install": lambda: plan_install(downloads, root, **watched),
        "doctor": lambda: doctor(None, root, **watched),
        "settle": lambda: plan_settling((), root, **watched),
        "save": lambda: save_set("All", root, **watched),
        "enable": lambda: plan_enable(["Toy0"], root, **watched),
    }[job]()
    assert "summarise" in events or "check_alone" in events
    assert not any(a == b and isinstance(a, str) for a, b in pairwise(events))
    done = [event[0] for event in events if isinstance(event, tuple)]
    assert done == sorted(done)


def test_applying_a_plan_reports_each_file(player, downloads):
    steps = []
    apply_plan(plan_install(downloads[:2], player.root), progress=lambda *step: steps.append(step))
    assert steps == [(0, 2), (1, 2), (2, 2)]
