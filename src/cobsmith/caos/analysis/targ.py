"""Following `targ` through a script, to learn what each `kill` kills.

Commands are taken in the order of the text. Only objects that were chosen by classifier are
followed, directly or through a variable, and so is `norn`. `kill ownr` and the like say nothing
about a class. `dead` kills the creature that is `targ`.
"""

from collections.abc import Iterator
from typing import NamedTuple

from cobsmith.caos.syntax.tree import Argument, Block, Branch, Call, Command, Leaf, ScriptSlice

_FINDS_ONE = ("ncls", "pcls", "norn")


class Victims(NamedTuple):
    kill: Call
    chooser: Call
    """The `enum`, `rtar` or relative that found them."""
    conditional: bool


class _Choice(NamedTuple):
    chooser: Call
    depth: int
    """How many blocks were open around it."""


def changes_target(command: Call) -> bool:
    return command.name == "subr" or any(e.startswith("targ=") for e in command.signature.effects)


def follow_kills(script: ScriptSlice) -> Iterator[Victims]:
    if not any(command.name in ("kill", "dead") for command in script.commands):
        return
    held: dict[str, _Choice | None] = {}
    for command, blocks in script.nested():
        if not isinstance(command, Command) or not command.complete:
            continue
        name, arguments, effects = command.name, command.arguments, command.signature.effects
        if name in ("kill", "dead"):
            choice = _choice_in(arguments[0], held, len(blocks)) if arguments else held.get("targ")
            if choice:
                yield Victims(command, choice.chooser, any(map(_may_spare, blocks[choice.depth :])))
        elif "targ=maybe" in effects or "targ=each" in effects:
            held["targ"] = _Choice(command, len(blocks)) if name != "econ" else None
        elif name == "targ":
            held["targ"] = _choice_in(arguments[0], held, len(blocks))
        elif name in ("seta", "setv") and isinstance(arguments[0], Call):
            held[arguments[0].name] = _choice_in(arguments[-1], held, len(blocks))
        elif changes_target(command):
            held["targ"] = None


def _choice_in(node: Argument, held: dict[str, _Choice | None], depth: int) -> _Choice | None:
    if not isinstance(node, Call):
        return None
    if node.name in _FINDS_ONE:
        return _Choice(node, depth)
    return None if node.arguments else held.get(node.name)


def _may_spare(block: Block) -> bool:
    if not isinstance(block, Branch):
        return False
    words = {node.text.lower() for node in list(block.head.walk())[1:] if isinstance(node, Leaf)}
    return not ("targ" in words and words <= {"targ", "null", "0", "ne", "<>", "gt"})
