"""An agent's preview on a colour terminal, two pixels to a character."""

import os
import sys
from math import ceil

import click

from cobsmith.addon.agent import Agent
from cobsmith.addon.preview import preview_frames
from cobsmith.cli.output import Styled, say
from cobsmith.errors import CobsmithError
from cobsmith.images.colours import to_rgba

_LARGEST_SIDE = 28
_CLEAR = [0, 0, 0, 0]
_UPPER, _LOWER = "\u2580", "\u2584"


def show_preview(agent: Agent) -> None:
    true_colour = (
        os.environ.get("COLORTERM") in ("truecolor", "24bit") or "WT_SESSION" in os.environ
    )
    if not true_colour or os.environ.get("NO_COLOR") or "utf" not in sys.stdout.encoding.lower():
        return
    try:
        frames = preview_frames(agent)
    except CobsmithError:
        return  # A picture is a nicety here; check reports a bad sprite.
    for frame in frames[:1]:
        step = max(1, ceil(max(frame.width, frame.height) / _LARGEST_SIDE))
        rows = to_rgba(frame)[step // 2 :: step, step // 2 :: step].tolist()
        if len(rows) % 2:
            rows.append([_CLEAR] * len(rows[0]))
        for upper, lower in zip(rows[::2], rows[1::2], strict=True):
            say("    ", Styled("".join(map(_cell, upper, lower))))


def _cell(upper: list[int], lower: list[int]) -> str:
    top, bottom = ((r, g, b) if alpha else None for r, g, b, alpha in (upper, lower))
    if top:
        return click.style(_UPPER, fg=top, bg=bottom)
    return click.style(_LOWER, fg=bottom) if bottom else " "
