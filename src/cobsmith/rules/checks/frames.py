"""Rules that set the frames which scripts show against the frames which sprites have."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from cobsmith.caos.analysis.arguments import FileKind, candidate_names
from cobsmith.caos.flow.trace import RiskKind
from cobsmith.claims.records import BROKEN, ClaimKind, key
from cobsmith.diagnostics import Location, Severity, count
from cobsmith.rules.claim_index import Surroundings
from cobsmith.rules.findings import Fault, Question
from cobsmith.rules.registry import CODE, rule
from cobsmith.rules.subjects import Code


class _Demand(NamedTuple):
    """What one place asks of a sprite."""

    what: str
    at: Location
    frames: dict[Severity, int]
    """How bad it is if the sprite has fewer frames than each number, the worst first."""
    reason: str = ""
    also: tuple[Location, ...] = ()


@rule(
    "sprite-frames",
    Severity.ERROR,
    on=CODE,
    effect="an error box or a wrong picture as soon as one of the missing frames is shown",
)
def sprite_frames(code: Code) -> Iterator[Fault | Question]:
    """A script, or the agent's picture, asks for a frame that its part or its sprite lacks.

    A pose counts from the part's first frame and its `base`. It must lie within the frame count
    that `new:` or `pat: butt` gave, and within the sprite. It is a warning where the pose is too
    large only some of the time, as with `rand`, and in Creatures 1 and 2. A count that goes past
    the end of the sprite does no harm until a pose gets there, and is a note.
    """
    yield from code.faults(RiskKind.FRAME)
    demands: dict[tuple[str, ...], list[_Demand]] = {}
    for names, demand in _demands(code):
        demands.setdefault(tuple(map(str.lower, names)), []).append(demand)
    if demands:
        keys = [key(ClaimKind.FILE, name) for names in demands for name in names]
        yield Question(keys, partial(_short_sprites, demands))


def _demands(code: Code) -> Iterator[tuple[tuple[str, ...], _Demand]]:
    for use, at in code.in_play(lambda facts: facts.files):
        if use.frames:
            first = {Severity.WARNING: use.first_frame + 1} if use.first_frame else {}
            yield use.candidates, _Demand("this", at, {**first, Severity.NOTE: use.frames})
    for shown in code.analysis.frames:
        names = candidate_names(shown.sprite, FileKind.SPRITE, code.game.variant)
        frames = {Severity.ERROR: shown.certain + 1} if shown.certain else {}
        frames[Severity.WARNING] = shown.possible + 1
        at = code.locate(shown.command)
        reason, also = code.explain(shown.cause, at)
        yield (
            names,
            _Demand(f'"{shown.command.name}"', at, frames, reason, tuple(also)),
        )
    if code.agent and (preview := code.agent.preview) and preview.sprite:
        at, frames = (
            code.agent.locate("Agent Animation String"),
            {Severity.WARNING: max(preview.frames) + 1},
        )
        yield (preview.sprite,), _Demand("the agent's picture", at, frames)


def _short_sprites(
    demands: dict[tuple[str, ...], list[_Demand]], around: Surroundings
) -> Iterator[Fault]:
    for names, asked in demands.items():
        own = [claim for name in names if (claim := around.me.claim(ClaimKind.FILE, name))]
        sprites = own[:1] or [
            h.claim for name in names for h in around.holders(ClaimKind.FILE, name)
        ]
        if not sprites or any(sprite.detail in ("", BROKEN) for sprite in sprites):
            continue
        length = max(sprite.length for sprite in sprites)
        faults = [fault for demand in asked for fault in _short_of(demand, sprites[0].name, length)]
        # A pose that fails says all that the note about the count would.
        yield from [fault for fault in faults if fault.severity is not Severity.NOTE] or faults


def _short_of(demand: _Demand, name: str, length: int) -> Iterator[Fault]:
    for severity, frames in demand.frames.items():
        if frames > length:
            message = f"{name} has {count(length, 'frame')}, but {demand.what} asks for {frames}"
            remedy = "add the frames, or correct the numbers"
            yield Fault(message + demand.reason, demand.at, remedy, severity, demand.also)
            return
