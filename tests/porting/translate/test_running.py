"""Ports, checked and then run in a model of the later games' run-time errors."""

from pathlib import Path

import pytest

from cobsmith.caos.formatter import format_caos
from cobsmith.porting.notes import TODO, Fit, marks_in
from cobsmith.porting.translate.rules.table import RULES
from cobsmith.profiles.games import Game
from tests.support.classic import FIXTURES, scripts_of
from tests.support.classic_generator import Generator
from tests.support.strict_world import RunTimeError, World
from tests.support.translating import faults, translated

SAMPLES = {name: scripts_of(name) for name in FIXTURES} | {
    path.stem: path.read_text("ascii").splitlines()[1:]
    for path in sorted(Path(__file__).with_name("idioms").iterdir())
}
REFUSED = {
    name
    for table in (RULES.commands, RULES.setters)
    for name, rule in table.items()
    if rule.__name__.startswith("refus")
}


def world_of(sample):
    return World(translated(sample[:2], SAMPLES[sample]).text, is_kind=True)


@pytest.mark.parametrize("to", ["ds", "c3"])
@pytest.mark.parametrize("sample", SAMPLES)
def test_a_sample_has_no_fault_and_runs_with_no_error(sample, to):
    text, notes = translated(sample[:2], SAMPLES[sample], to)
    assert faults(text, to) == []
    left = [note.message for note in notes if note.fit is Fit.TODO]
    assert left == (["this number is a place in Albia"] if sample == "c1_bees" else [])
    for seed in range(2):
        World(text, to, seed, is_empty=seed == 1).play(15)


@pytest.mark.parametrize(
    "sample",
    [
        *(name for name in FIXTURES if name[3:] in ("toy", "vendor", "critter", "machine")),
        *("c1_attr_after_norn", "c1_computed_class", "c1_late_attr"),
    ],
)
def test_it_answers_a_click(sample):
    world = world_of(sample)
    assert world.click(world.made[0])


@pytest.mark.parametrize("game", ["c1", "c2"])
def test_food_feeds_a_creature_and_is_gone(game):
    world = world_of(f"{game}_food")
    [food] = world.made
    assert world.eat(food)
    assert ("stim writ", world.norn, 79, 1) in world.ran
    assert not food.is_alive


@pytest.mark.parametrize("game", ["c1", "c2"])
def test_a_vendor_sells_food_again_and_again(game):
    world = world_of(f"{game}_vendor")
    assert all(world.click(world.made[0]) for _ in range(2))
    assert [bool(world.eat(each)) for each in world.made] == [False, True, True]


@pytest.mark.parametrize(("sample", "stimulus"), [("c2_plain_seed", 77), ("c2_plain_bug", 80)])
def test_what_the_games_own_script_let_creatures_eat_is_still_eaten(sample, stimulus):
    world = world_of(sample)
    assert world.eat(world.made[0])
    assert ("stim writ", world.norn, stimulus, 1) in world.ran


def test_a_toggle_goes_on_and_off():
    world = world_of("c1_toy")
    [drum] = world.made
    assert [drum.settings["clac"] for _ in range(3) if world.click(drum)] == [2, 0, 2]


def test_a_message_outlives_the_food_that_sent_it():
    world = world_of("c2_vendor")
    world.click(world.made[0])
    world.eat(world.made[1])
    assert [name for name, *_ in world.ran[-3:]] == ["mesg wrt+", "wait", "kill"]


@pytest.mark.parametrize("first", range(0, 60, 20))
def test_generated_scripts_port_to_code_that_parses_and_runs(first):
    for seed in range(first, first + 20):
        game, to = ("c1", "c2")[seed % 2], ("ds", "c3")[seed // 2 % 2]
        text, notes = translated(game, Generator(seed, game, REFUSED).scripts(), to)
        World(text, to, seed).play(10)
        assert format_caos(text, Game(to).variant) == text
        lines, todos = text.split("\n"), [note for note in notes if note.fit is Fit.TODO]
        assert [lines[note.line - 1].strip() for note in todos] == [
            f"* {TODO} {reason}" for _, reason in marks_in(text)
        ]


@pytest.mark.parametrize(
    "unguarded",
    [
        "doif ov00 eq null endi",
        "rtar 9 9 9 setv va00 posl",
        "pose 8",
        "base 4 anim [4]",
        "reps va00 repe",
        "divv va00 va01",
        "setv va00 posl andv va00 1",
        "attr 64 mvto 1 1",
        "wait 1",
        "bhvr 1",
        "loop ever",
    ],
)
def test_the_model_fails_as_the_games_do(unguarded, monkeypatch):
    monkeypatch.setattr("tests.support.strict_world._MOST_IN_A_TURN", 100)
    with pytest.raises(RunTimeError):
        World(f'new: simp 2 21 9 "abcd" 8 0 0 {unguarded}')


def test_the_model_deletes_no_script_before_its_agents_are_killed():
    world = World('new: simp 2 21 9 "abcd" 8 0 0 scrp 2 21 9 9 wait 9 endm')
    with pytest.raises(RunTimeError, match="may be running"):
        world.remove("scrx 2 21 9 9")
    world.remove("enum 2 21 9 kill targ next")
    assert world.leftovers == [(2, 21, 9, 9)]
