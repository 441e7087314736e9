"""An agent's parts, frames and ports: what the commands do to them, and what they need of them."""

from collections.abc import Callable, Sequence
from itertools import takewhile
from math import inf, isfinite

from cobsmith.caos.flow.arithmetic import as_number, calculate
from cobsmith.caos.flow.run import Place, Run
from cobsmith.caos.flow.state import CURRENT_PART
from cobsmith.caos.flow.trace import FrameUse, Risk, RiskKind, caused_by
from cobsmith.caos.flow.values import (
    ABSENT,
    INTEGER,
    PRESENT,
    UNKNOWN,
    AgentKind,
    Part,
    Value,
    constant,
)
from cobsmith.caos.flow.verdicts import outside_range
from cobsmith.caos.syntax.pieces import Piece
from cobsmith.caos.syntax.tree import Call, Command
from cobsmith.diagnostics import Severity, count
from cobsmith.profiles.games import Variant

Effect = Callable[[Run, Command, Sequence[Value]], None]

STILL, PLAYING, REPEATING = range(3)
"""The values of a part's `animation` slot."""
_REPEAT = 255
_LONGEST_ANIMATION = 100
_PART_KINDS = {"text": ("text", "fixd"), "edit": ("text",), "graph": ("grph",)}


def _place(run: Run, bank: str, number: int | None) -> Place:
    return run.place_on(run.state.targ, (bank, number))


def _current(run: Run, bank: str) -> Place:
    """A slot of TARG's current part. A simple agent ignores which part is current."""
    is_simple = run.state.targ.agent.kind is AgentKind.SIMPLE
    return _place(
        run, bank, 0 if is_simple else run.state.script.get(CURRENT_PART, UNKNOWN).integer
    )


def animation(run: Run) -> Value:
    return run.read(_current(run, "animation"))


def check_current_part(kind: str, run: Run, call: Call, _: Sequence[Value]) -> None:
    place = _current(run, "part")
    part, number = run.read(place), place.slot[1]
    if part.types == ABSENT and run.state.targ.agent.kind is not AgentKind.CREATURE:
        chooser = run.state.script.get(CURRENT_PART, UNKNOWN).origin
        message = f'"{call.name}" acts on part {number}, which TARG does not have'
        remedy = 'make the part with "pat:", or choose another with "part"'
        cause = caused_by(chooser, "chooses that part")
        run.report(RiskKind.MISSING_PART, Severity.ERROR, call, message, remedy, cause)
        run.state.replace(part, UNKNOWN)
    elif (
        kind
        and isinstance(part.detail, Part)
        and part.detail.kind not in (None, *_PART_KINDS[kind])
    ):
        makers = " or ".join(f'"pat: {word}"' for word in _PART_KINDS[kind])
        message = f'"{call.name}" needs a part made by {makers}, and part {number} is not'
        cause = caused_by(part.origin, "makes it")
        run.report(
            RiskKind.MISSING_PART,
            Severity.ERROR,
            call,
            message,
            'choose another with "part"',
            cause,
        )


def described_part(command: Command, values: Sequence[Value], kind: str) -> Value:
    """The part that a `new:` or `pat:` command makes of the first sprite that it names."""
    indexes = next((r.indexes for r in command.signature.references if r.subject == "sprite"), ())
    sprite, first, frames = [*(values[index] for index in indexes), UNKNOWN, UNKNOWN, UNKNOWN][:3]
    part = Part(kind, sprite.text or None, _lower_bound(first), max(0, frames.integer or 0))
    return Value(PRESENT, detail=part, origin=command)


def _lower_bound(value: Value) -> int:
    return int(value.low) if value.low > 0 and not value.assumed else 0


def _add_part(run: Run, command: Command, values: Sequence[Value]) -> None:
    place = _place(run, "part", values[0].integer)
    earlier = run.read(place)
    if run.classic:
        whole = run.read(_place(run, "sprite", 0)).detail
        first = whole.first + _lower_bound(values[3]) if isinstance(whole, Part) else 0
        detail = whole._replace(first=first) if isinstance(whole, Part) else None
        run.write(place, Value(PRESENT, detail=detail, origin=command))
        return
    if earlier.types == PRESENT:
        message = f"TARG already has a part {place.slot[1]}"
        cause = caused_by(earlier.origin, "makes it")
        remedy = 'give this part another number, or remove the old part with "pat: kill"'
        run.report(RiskKind.MISSING_PART, Severity.ERROR, command, message, remedy, cause)
    run.write(place, described_part(command, values, command.name.removeprefix("pat: ")))
    run.write(Place(place.table, ("base", place.slot[1]), place.agent), constant(0))


def _remove_part(run: Run, command: Command, values: Sequence[Value]) -> None:
    place = _place(run, "part", values[0].integer)
    _require(run, command, place, "part")
    if command.name == "pat: kill":
        run.write(place, Value(ABSENT, origin=command))


def _require(
    run: Run, command: Command, place: Place, what: str, severity: Severity = Severity.ERROR
) -> None:
    value = run.read(place)
    if value.types == ABSENT:
        message = f'"{command.name}" needs {what} {place.slot[1]}, which the agent does not have'
        cause = caused_by(value.origin, "leaves the agent without it")
        run.report(
            RiskKind.MISSING_PART, severity, command, message, f"make the {what} first", cause
        )


def _show(run: Run, command: Command, pose: Value, base: Value | None = None) -> None:
    """Check the frame that a pose of the current part stands for."""
    if not run.checking:
        return
    pose, part = as_number(pose), run.read(_current(run, "part"))
    if not run.classic and (verdict := outside_range(pose, 0)) and not _may_be_a_creature(run):
        message = f'the frame of "{command.name}" {verdict.verb} {verdict.shown}, below 0'
        run.report(RiskKind.FRAME, verdict.severity, command, message, None, verdict.cause(command))
    elif isinstance(part.detail, Part):
        base = as_number(base or run.read(_current(run, "base")))
        if pose.integer is None or base.assumed:
            base = constant(_lower_bound(base), base.origin)
        _check_frame(run, command, part, part.detail, _sum(command, pose, base), base)


def _may_be_a_creature(run: Run) -> bool:
    return run.state.targ.agent.kind in (None, AgentKind.CREATURE)


def _sum(command: Command, pose: Value, base: Value) -> Value:
    origin = pose.origin or (base.origin if base.low > 0 else None) or command
    return calculate("addv", pose, base.but(low=0) if base.low < 0 else base, origin)


def _check_frame(
    run: Run, command: Command, made: Value, part: Part, frame: Value, base: Value
) -> None:
    """`frame` counts from the part's first frame."""
    last = part.frame_count - 1 if part.frame_count and not run.classic else inf
    if verdict := outside_range(frame, high=last):
        verb = "asks for" if verdict.odds is None else "can ask for"
        message = f'"{command.name}" {verb} frame {verdict.shown}'
        message += f" (counting a base of {base.low:.0f})" if base.low > 0 else ""
        message += f" of a part with {count(int(last) + 1, 'frame')}"
        remedy = f"frames count from 0, so the last is {last}"
        cause = verdict.cause(command) or (caused_by(made.origin, "gives that count"))
        run.report(RiskKind.FRAME, verdict.severity, command, message, remedy, cause)
    elif part.sprite:
        least = frame.low if isfinite(frame.low) else 0
        possible = max([least, *(example.number or 0 for example in frame.examples)])
        certain = 0 if frame.assumed or run.classic else part.first + int(least)
        cause = caused_by(made.origin, "chooses the sprite")
        run.log.append(FrameUse(command, part.sprite, certain, part.first + int(possible), cause))


def _pose(run: Run, command: Command, values: Sequence[Value]) -> None:
    _show(run, command, values[0])
    run.write(_current(run, "animation"), constant(STILL, command))


def _base(run: Run, command: Command, values: Sequence[Value]) -> None:
    mark = len(run.log)
    _show(run, command, values[0], base=constant(0))
    is_valid = not any(isinstance(entry, Risk) for entry in run.log[mark:])
    if is_valid and not run.classic and animation(run).integer == REPEATING:
        _show(run, command, run.read(_current(run, "last pose")), base=values[0])
    run.write(_current(run, "base"), as_number(values[0]).but(origin=command, identity=0))


def _animate(run: Run, command: Command, values: Sequence[Value]) -> None:
    listed = _listed_poses(run, command, values[0])
    state = Value(INTEGER)
    if listed is not None and len(listed) > _LONGEST_ANIMATION and not run.classic:
        message = f"an animation of over {_LONGEST_ANIMATION} entries does not play"
        run.report(RiskKind.BAD_VALUE, Severity.WARNING, command, message, "play it in pieces")
    elif listed is not None:
        poses = list(takewhile(lambda pose: pose != _REPEAT, listed))
        repeats = len(poses) < len(listed)
        state = constant(REPEATING if repeats else PLAYING if poses else STILL, command)
        if poses:
            _show(run, command, constant(max(poses)))
            run.write(_current(run, "last pose"), constant(max(poses), command))
        restart = listed[len(poses) + 1 : len(poses) + 2]
        if restart and restart[0] >= len(poses) > 0:
            length = count(len(poses), "pose")
            message = f"the animation repeats from entry {restart[0]}, but has {length}"
            remedy = "the number after 255 is a place in the list, counted from 0"
            run.report(RiskKind.FRAME, Severity.ERROR, command, message, remedy)
    run.write(_current(run, "animation"), state)


def _listed_poses(run: Run, command: Command, value: Value) -> list[int] | None:
    """None if they are not known."""
    argument = command.operands[0]
    text = str(argument.value) if isinstance(argument, Piece) else value.text
    if text is None:
        return None
    if run.classic:
        poses = [
            int(c, 36)
            for c in text
            if c.isascii() and (c.isdigit() or (c.islower() and run.variant is Variant.C1))
        ]
        return poses + [_REPEAT] * text.endswith("R")
    words = text.split()
    if all(
        word.isascii() and word.isdigit() and len(word) < 10 and int(word) < 256 for word in words
    ) and (words or command.name == "anim"):
        return [int(word) for word in words]
    if command.name == "anms":
        message = 'the text of "anms" must be one or more numbers from 0 to 255'
        run.report(
            RiskKind.BAD_VALUE,
            Severity.WARNING if value.assumed else Severity.ERROR,
            command,
            message,
        )
    return None


def _over(run: Run, command: Command, _: Sequence[Value]) -> None:
    place = _current(run, "animation")
    playing = run.read(place)
    # Another script may have changed the animation, unless this script has just started it.
    starter = playing.origin or command
    is_own = starter.source is command.source and run.script.start <= starter.start < command.start
    if playing.integer == REPEATING and is_own and not run.in_one_go:
        message = '"over" waits for ever, since the animation repeats'
        cause = caused_by(playing.origin, "starts it")
        run.report(RiskKind.ENDLESS_LOOP, Severity.WARNING, command, message, 'use "wait"', cause)
    run.write(place, constant(STILL, command))


def _gallery(run: Run, command: Command, values: Sequence[Value]) -> None:
    """The part keeps its frame count. Its first frame changes only with the next `base`."""
    place = _current(run, "part")
    old = run.read(place)
    kind, frames = (
        (old.detail.kind, old.detail.frame_count) if isinstance(old.detail, Part) else (None, None)
    )
    part = Part(kind, values[0].text, 0, frames)
    run.write(place, Value(old.types & (ABSENT | PRESENT), detail=part, origin=command))


def rebuild_part(run: Run, command: Command, _: Sequence[Value]) -> None:
    place = _current(run, "part")
    old = run.read(place)
    detail = (
        old.detail._replace(frame_count=0)
        if isinstance(old.detail, Part)
        else Part(None, None, 0, 0)
    )
    run.write(place, old.but(types=old.types & (ABSENT | PRESENT), detail=detail, identity=0))
    run.write(_current(run, "base"), constant(0))
    run.write(_current(run, "animation"), constant(STILL, command))


def _handle(run: Run, command: Command, values: Sequence[Value]) -> None:
    """`pupt` and `puhl` take a pose of part 0, or -1 for all."""
    made = run.read(_place(run, "part", 0))
    frames = made.detail.frame_count if isinstance(made.detail, Part) else 0
    if verdict := outside_range(values[0], -1, frames - 1 if frames else inf):
        message = f'the pose of "{command.name}" {verdict.verb} {verdict.shown}, which TARG lacks'
        cause = verdict.cause(command) or (caused_by(made.origin, "gives the frame count"))
        run.report(
            RiskKind.FRAME, verdict.severity, command, message, "write -1 for every pose", cause
        )


def _port(run: Run, command: Command, values: Sequence[Value]) -> None:
    word = command.name.removeprefix("prt: ")
    bank = "input" if word[0] == "i" else "output"
    place = _place(run, bank, values[0].integer)
    if word in ("inew", "onew"):
        run.write(place, Value(PRESENT, origin=command))
        return
    # The game does not check the number of a port that it removes.
    _require(
        run, command, place, f"{bank} port", Severity.ERROR if word == "send" else Severity.WARNING
    )
    if word != "send":
        run.write(place, Value(ABSENT, origin=command))


def _join_ports(run: Run, command: Command, values: Sequence[Value]) -> None:
    if command.name == "prt: join":
        ends = [(values[0], "output", values[1]), (values[2], "input", values[3])]
    elif values[1].integer is not None:
        ends = [(values[0], "output" if values[1].integer else "input", values[2])]
    else:
        return
    for agent, bank, number in ends:
        _require(run, command, run.place_on(agent, (bank, number.integer)), f"{bank} port")


EFFECTS: dict[str, Effect] = {
    **dict.fromkeys(("pat: dull", "pat: butt", "pat: text", "pat: fixd"), _add_part),
    **dict.fromkeys(("pat: cmra", "pat: grph", "new: part"), _add_part),
    **dict.fromkeys(("pat: kill", "pat: move"), _remove_part),
    **dict.fromkeys(("anim", "anms"), _animate),
    **dict.fromkeys(("pupt", "puhl"), _handle),
    **dict.fromkeys(("prt: inew", "prt: onew", "prt: izap", "prt: ozap", "prt: send"), _port),
    **dict.fromkeys(("prt: join", "prt: krak"), _join_ports),
    "pose": _pose,
    "base": _base,
    "over": _over,
    "gall": _gallery,
}
