"""The scripts that a creature ran to push or pull an object, which the later games never look for.

Creatures 1 had no eating: a creature mimed a meal under the food's script 17, and pushed the food.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise

from cobsmith.caos.events import EAT
from cobsmith.caos.syntax.tree import Command, ScriptSlice, Statement
from cobsmith.porting.translate.events import CREATURE_PULLS, CREATURE_PUSHES, PULL, PUSH
from cobsmith.porting.translate.meals import gives_chemicals
from cobsmith.porting.translate.reading import commands_in, name_of
from cobsmith.porting.translate.rules import agents, sounds, stimuli
from cobsmith.porting.translate.walker import Walker
from cobsmith.porting.translate.writer import Writer

_MIMES: dict[int | None, int] = {PUSH: CREATURE_PUSHES, PULL: CREATURE_PULLS}
_SOUNDS = ("snde", "sndc", "sndv")
_UPKEEP = frozenset(
    {"pose", "anim", "base", "tick", "setv", "addv", "subv", "rndv", "doif", "else", "endi"}
)
_AGENTS = frozenset({"ownr", "_it_", "from", "attn", "objp", "carr"})
"""Each meant another agent in the creature's script."""


@contextmanager
def with_creatures_part(w: Writer) -> Iterator[None]:
    """Put what the creature's script did round the object's own code."""
    own = w.own
    assert own
    is_meal = w.event == EAT
    mime = own.scripts.get(CREATURE_PUSHES if is_meal else _MIMES.get(w.event, -1))
    if is_meal:
        commands = [c for script in (mime, own.meal) if script for c in script.commands]
        if not any(map(gives_chemicals, commands)):
            w.approximate("it gave no chemicals of its own, so it gives the game's usual meal")
            stimuli.feed(w, "from")
        if mime:
            w.approximate("the game's own eating replaces script 17, but for chemicals and sounds")
            _take_from(w, mime)
    elif mime and not own.is_edible and any(map(gives_chemicals, mime.commands)):
        w.approximate(f"the chemicals and sounds of script {mime.key} have moved here")
        _take_from(w, mime)
    yield
    if not is_meal or not w.state.is_reachable:
        return
    if mime and _kills_food(mime):
        agents.kill_owner(w)
    elif mime and own.meal is None and (upkeep := _upkeep_of_food(mime)):
        w.approximate("what script 17 did to the food has moved here")
        Walker(w, mime).statements(upkeep)
    elif own.meal is None:
        agents.kill_owner(w)


def _take_from(w: Writer, mime: ScriptSlice) -> None:
    played = {command.code for script in w.scripts for command in script.commands}
    for statement in mime.body:
        inner = [c for c in commands_in([statement]) if c not in w.survey.classic.garbled]
        if not any(gives_chemicals(c) or c.name in _SOUNDS for c in inner):
            continue
        with w.translating(statement):
            if isinstance(statement, Command) and statement.name in _SOUNDS:
                if statement.code not in played:
                    sounds.sound(w, statement)
            elif isinstance(statement, Command) and _is_written_out(statement):
                way = statement.name[-4:]
                audience = way if way in stimuli.SEARCHES else "from"
                stimuli.give(w, audience, stimuli.pairs_of(w, statement))
            elif any(map(gives_chemicals, inner)):
                w.todo('the creature ran this as "ownr", with the object as "_it_"', statement)


def _is_written_out(command: Command) -> bool:
    numbers = command.arguments[-8:]
    return not any(map(name_of, numbers))


def _upkeep_of_food(mime: ScriptSlice) -> list[Statement]:
    """How a creature emptied food that lasts. A push left it to the old game's script instead."""
    if any(command.code == "mesg writ _it_ 0" for command in mime.commands):
        return []
    upkeep, is_on_food = [], False
    for statement in mime.body:
        inner = list(commands_in([statement]))
        reads = {call.name for command in inner for call in command.calls()}
        if name_of(statement) == "targ":
            is_on_food = inner[0].code == "targ _it_"
        elif is_on_food and inner and {c.name for c in inner} <= _UPKEEP and not reads & _AGENTS:
            upkeep.append(statement)
    return upkeep


def _kills_food(mime: ScriptSlice) -> bool:
    codes = [command.code for command in mime.commands if command.name in ("targ", "kill")]
    return "kill _it_" in codes or ("targ _it_", "kill targ") in pairwise(codes)
