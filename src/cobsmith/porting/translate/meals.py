"""The eat script. In Creatures 1 a creature ate by pushing food, under the food's script 17."""

from collections.abc import Iterator
from contextlib import contextmanager

from cobsmith.caos.syntax.tree import Command, ScriptSlice
from cobsmith.porting.translate.originals import commands_in, name_of
from cobsmith.porting.translate.rules import agents, sounds, stimuli
from cobsmith.porting.translate.survey import CREATURE_PUSHES, gives_chemicals
from cobsmith.porting.translate.writer import Writer

_SOUNDS = ("snde", "sndc", "sndv")


@contextmanager
def eating(w: Writer, is_meal: bool) -> Iterator[None]:
    """Put what the creature's script did round the food's own code."""
    if not is_meal or w.own is None:
        yield
        return
    mime = w.own.scripts.get(CREATURE_PUSHES)
    commands = [command for script in (mime, w.own.meal) if script for command in script.commands]
    if not any(gives_chemicals(command) for command in commands):
        w.approximate("it gave no chemicals of its own, so it gives the game's usual meal")
        stimuli.feed(w, "from")
    is_used_up = _take_from_mime(w, mime) if mime else False
    yield
    if w.state.is_reachable and (is_used_up or w.own.meal is None):
        agents.kill_owner(w)


def _take_from_mime(w: Writer, mime: ScriptSlice) -> bool:
    """Write its chemicals and sounds, and say whether it kills the food."""
    w.approximate("the game's own eating replaces script 17, but for its chemicals and sounds")
    played = {command.code for script in w.scripts for command in script.commands}
    for statement in mime.body:
        inner = [c for c in commands_in([statement]) if c not in w.survey.originals.garbled]
        if not any(gives_chemicals(c) or c.name in _SOUNDS for c in inner):
            continue
        with w.translating(inner[0]):
            if isinstance(statement, Command) and statement.name in _SOUNDS:
                if statement.code not in played:
                    sounds.sound(w, statement)
            elif isinstance(statement, Command) and _is_written_out(statement):
                stimuli.give(w, "from", stimuli.pairs_of(w, statement))
            elif any(map(gives_chemicals, inner)):
                w.todo('the creature ran this as "ownr", with the food as "_it_"', statement)
    return any(_kills_food(mime, index) for index in range(len(mime.commands)))


def _is_written_out(command: Command) -> bool:
    numbers = command.arguments[-8:]
    return not any(map(name_of, numbers))


def _kills_food(mime: ScriptSlice, index: int) -> bool:
    earlier = (command.code for command in reversed(mime.commands[:index]))
    targ = next((code for code in earlier if code.startswith("targ ")), None)
    code = mime.commands[index].code
    return code == "kill _it_" or (code == "kill targ" and targ == "targ _it_")
