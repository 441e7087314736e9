"""Install code that hunts through Albia for a room that suits a new object.

A port starts at the injector whatever the room, so the hunt has to succeed at its first try.
"""

from cobsmith.caos.syntax.tree import If, Loop
from cobsmith.porting.translate.creations import MAKERS
from cobsmith.porting.translate.reading import commands_in
from cobsmith.porting.translate.writer import Writer

FIRST_TRY = "it stays near the injector, whether or not that room suits it"
_ROOM_FACTS = frozenset({"rtyp", "rmno", "lite", "temp", "ontr", "intr"})


def tries_places(w: Writer, block: Loop) -> bool:
    """Whether a loop moves a new object to one random place after another."""
    names = {command.name for command in commands_in(block.body)}
    moves = "rndv" in names and not names.isdisjoint({"mvto", "mcrt"})
    return _is_on_new_object(w) and moves and names.isdisjoint(MAKERS)


def sparing_outcome(w: Writer, block: If) -> bool | None:
    """For a test of the room that may kill a new object: the outcome that lets the object live."""
    reads_room = any(call.name in _ROOM_FACTS for call in block.branches[0].head.calls())
    kills = [any(c.code == "kill targ" for c in commands_in(b.body)) for b in block.branches]
    return not kills[0] if _is_on_new_object(w) and reads_room and sum(kills) == 1 else None


def _is_on_new_object(w: Writer) -> bool:
    return w.is_install and w.targ.creation is not None
