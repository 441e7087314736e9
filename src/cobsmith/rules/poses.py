"""The frames that scripts show of their own objects, with `pose` and `anim`.

An object is followed from where it is made, or from the start of one of its event scripts, until
anything could change `targ` or the part in use. Its first frame and `base` only add to a frame's
number, so leaving them out never asks for too much.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from cobsmith.addon.script import Script
from cobsmith.caos.analysis.targ import changes_target
from cobsmith.caos.classifier import Classifier, ScriptRole
from cobsmith.caos.syntax.tree import Command, ScriptSlice, Token
from cobsmith.diagnostics import Location
from cobsmith.rules.subjects import Code

# From here on, the first two games run an object's scripts on a creature or on the hand.
_FIRST_BORROWED_EVENT = 16
_LOOP = 255


class Pose(NamedTuple):
    sprite: str
    frame: int
    at: Location


def poses(code: Code) -> Iterator[Pose]:
    if any(c.name == "gall" for script in code.scripts for c in script.facts.program.commands):
        return
    looks: dict[Classifier, set[str | None]] = defaultdict(set)
    for made, _ in code.in_play(lambda facts: facts.created):
        looks[made.classifier].add(made.sprite)
    sprites = {classifier: only.pop() for classifier, only in looks.items() if len(only) == 1}
    for script in code.scripts:
        made_at = {made.position.offset: made.sprite for made in script.facts.created}
        for section in script.facts.program.scripts:
            key = section.key
            own = sprites.get(key.classifier) if key and key.event < _FIRST_BORROWED_EVENT else None
            if section.role is not ScriptRole.REMOVE:
                yield from _poses_in(script, section, own, made_at)


def _poses_in(
    script: Script, section: ScriptSlice, sprite: str | None, made_at: dict[int, str | None]
) -> Iterator[Pose]:
    for command in section.commands:
        if command.start in made_at:
            sprite = made_at[command.start]
        elif changes_target(command) or command.name in ("part", "gsub", "else", "elif", "endi"):
            sprite = None
        elif sprite and command.complete and (frames := _frames_shown(command, script)):
            yield Pose(sprite, max(frames), script.locate(command.start))


def _frames_shown(command: Command, script: Script) -> list[int]:
    if command.name == "pose":
        return command.integers(0, 1) or []
    if command.name != "anim" or not isinstance(listed := command.arguments[0], Token):
        return []
    text = str(listed.value)
    words = list(text) if script.variant.is_classic else text.split()
    numbers = (int(word) for word in words if word.isascii() and word.isdigit() and len(word) < 4)
    return list(takewhile(lambda number: number != _LOOP, numbers))
