"""Poses and animations. A frame beyond the sprite is now an error."""

from collections.abc import Callable
from itertools import pairwise
from math import inf
from string import ascii_lowercase, digits

from cobsmith.caos.syntax.tree import Call, Command, Token, integer_of
from cobsmith.porting.translate.creations import Creation
from cobsmith.porting.translate.lessons import Lessons
from cobsmith.porting.translate.rules.timing import CANNOT_WAIT, TICKS_PER_CLASSIC_TICK
from cobsmith.porting.translate.state import Operand, Sort, literal
from cobsmith.porting.translate.survey import OwnClass, Survey
from cobsmith.porting.translate.writer import Rules, Writer
from cobsmith.profiles.games import Variant

rules = Rules()

_POSES = digits + ascii_lowercase
_REPEAT = 255
_LONGEST_ANIMATION = 99
_ANY_BASE = 1 << 16


class _Strip:
    """The frames that the current part of TARG may show, for a TARG of one class."""

    def __init__(self, w: Writer, own: OwnClass) -> None:
        self._w, self._own = w, own
        made = [w.targ.creation] if w.targ.creation else own.creations
        part = w.state.part
        self._parts = [
            (each, number)
            for each in made
            for number in sorted({0, *each.parts})
            if not each.is_compound or part.low <= number <= part.high
        ]
        self.exists = bool(self._parts)
        is_certain = part.constant is not None and len(self._parts) == len(made)
        self.test = None if is_certain or not any(c.is_compound for c in made) else "base ne -1"
        """For a part that TARG may lack."""

    def reach(self, pose: float) -> None:
        """Note that it shows a pose, if that pose has a known limit."""
        base = self.highest_base
        if 0 <= pose < inf:
            count = int(pose) + (0 if base == _ANY_BASE else base) + 1
            for _, number in self._parts:
                self._w.lessons.raise_to(("frames", self._own, number), count)

    def note_base(self, base: float) -> None:
        for _, number in self._parts:
            self._w.lessons.raise_to(("base", self._own, number), int(min(base, _ANY_BASE)))

    @property
    def highest_base(self) -> int:
        if self._w.state.base is not None:
            return self._w.state.base
        return max(self._w.lessons.highest(("base", self._own, n)) for _, n in self._parts)

    @property
    def last(self) -> int:
        """The highest frame that is safe to show, counted from the part's first."""
        return min(_usable(self._w.lessons, self._own, *each) for each in self._parts) - 1

    def show(self, pose: Operand, write: Callable[[int], str], playing: float = 0) -> None:
        """`pose` is the highest pose of the command, and `write` is given the highest that fits."""
        w = self._w
        self.reach(pose.high)
        is_base_known = w.state.base is not None or not self.highest_base
        room = self.last - (self.highest_base if is_base_known else 0)
        if pose.constant is not None and not 0 <= pose.constant <= room:
            w.approximate(
                f"the sprite has no frame for pose {pose.constant}: the nearest stands in"
            )
        tests = [] if pose.constant is not None else pose.tests_for(0, room)
        if not is_base_known and min(pose.high, room) + self.highest_base > self.last:
            if pose.constant is None:
                tests.append(f"{w.computed('base', ('addv', pose.code))} le {self.last}")
            else:
                tests.append(f"base le {self.last - max(0, min(pose.constant, room))}")
        with w.when(self.test, *tests):
            w.emit(write(max(room, 0)))
            w.state = w.state._replace(playing=playing)


def _usable(lessons: Lessons, own: OwnClass, made: Creation, part: int) -> int:
    """An object that collides may only show the frames that are padded to its size."""
    left = len(made.frames_of(part))
    if part or not own.body.collides:
        return left
    later_parts = (each.offset for each in made.parts.values())
    offset = made.parts[0].offset if 0 in made.parts else 0
    declared = min((n for n in later_parts if n > offset), default=made.declared_frames) - offset
    return min(left, max(declared, lessons.highest(("frames", own, 0)), 1))


def even_out_frames(survey: Survey, lessons: Lessons) -> None:
    """A frame that grows into a wall or a floor is an error, for an object that collides."""
    for own in survey.ported:
        for made in own.creations if own.body.collides else ():
            start = made.frames_of(0).start
            first = 0 if integer_of(made.command.arguments[2]) is None else start
            count = start - first + _usable(lessons, own, made, 0)
            survey.supplies.even_out(made.sprite, first, count)


def _for_part(w: Writer, write: Callable[[_Strip], None]) -> None:
    def for_class(own: OwnClass) -> None:
        strip = _Strip(w, own)
        write(strip) if strip.exists else w.drop("the object has no such part")

    w.for_own_targ(for_class)


@rules.command("part")
def part(w: Writer, command: Command) -> None:
    number = w.number(command.arguments[0])
    if w.targ.creation and number.constant is not None and number.constant == w.state.part.constant:
        return  # Setting up the part has chosen it.
    w.emit(f"part {number.code}")
    w.state = w.state.on_another_part()._replace(part=Operand("", number.low, number.high))


@rules.command("pose")
def pose(w: Writer, command: Command) -> None:
    value = w.steady(command.arguments[0])

    def code(room: int) -> str:
        return f"pose {value.code if value.constant is None else max(0, min(value.constant, room))}"

    _for_part(w, lambda strip: strip.show(value, code))


@rules.value("pose")
def current_pose(w: Writer, _: Call) -> Operand:
    w.need_targ()
    return Operand("pose")


@rules.command("anim")
def animation(w: Writer, command: Command) -> None:
    [token] = command.arguments
    assert isinstance(token, Token)
    letters, repeat, _ = str(token.value).removesuffix("r").partition("R")
    ending = [_REPEAT] if repeat or str(token.value).endswith("r") else []
    poses = [_POSES.index(letter) for letter in letters if letter in _POSES]
    if len(poses) > _LONGEST_ANIMATION:
        w.approximate(f"the animation is cut to {_LONGEST_ANIMATION} poses, which is the limit now")

    def code(room: int) -> str:
        shown = [min(each, room) for each in poses[:_LONGEST_ANIMATION]]
        return f"anim [{' '.join(map(str, shown + ending if shown else []))}]"

    highest, length = literal(max(poses, default=0)), inf if poses and ending else len(poses)
    _for_part(w, lambda strip: strip.show(highest, code, length))


@rules.command("base")
def base(w: Writer, command: Command) -> None:
    value = w.steady(command.arguments[0])

    def write(strip: _Strip) -> None:
        w.state = w.state._replace(base=0)
        strip.reach(value.high)
        safe = value if value.constant is None else w.within(value, 0, strip.last)
        if safe.constant != value.constant:
            w.approximate(
                f"the sprite has no frame for base {value.constant}: the nearest stands in"
            )
        strip.note_base(value.high)
        w.state = w.state._replace(base=None)
        with w.when(strip.test, *safe.tests_for(0, strip.last)):
            # A running animation might not fit after the new base.
            w.emit("anim []", f"base {safe.code}")
            if w.survey.source is Variant.C1 and not _precedes_a_picture(w, command):
                w.emit("pose 0")
            w.state = w.state._replace(base=safe.constant, playing=0)

    _for_part(w, write)


def _precedes_a_picture(w: Writer, command: Command) -> bool:
    pairs = (pair for script in w.scripts for pair in pairwise(script.commands))
    return any(this is command and after.name in ("pose", "anim") for this, after in pairs)


@rules.command("over")
def over(w: Writer, _: Command) -> None:
    if w.is_install:
        w.drop(CANNOT_WAIT)
        return
    if w.state.playing == inf:
        w.approximate('"over" waited for ever here, and would now hold up the timer')
        w.stop()
    elif w.targ.is_owner:
        _watch_owner(w)
    elif w.state.playing:
        w.approximate('it waits out the animation, since "over" fails if its object is killed')
        w.emit(f"wait {int(w.state.playing) * TICKS_PER_CLASSIC_TICK}")
        w.state = w.state.after_waiting()._replace(playing=0, has_waited=True)
    elif w.owner.who and (w.targ.own is w.own or w.targ.sort is Sort.ANY):
        w.approximate('"over" waits only for its owner, since it fails if its object is killed')
        with w.when("targ eq ownr"):
            w.state = w.state._replace(targ=w.owner.who)
            _watch_owner(w)
    else:
        w.drop("it would fail if the other object were killed meanwhile")


def _watch_owner(w: Writer) -> None:
    def write(strip: _Strip) -> None:
        with w.when(strip.test):
            w.emit("over")
            # It does not end `inst` unless it really waits.
            w.state = w.state.after_waiting()._replace(may_be_instant=w.state.may_be_instant)

    _for_part(w, write)
