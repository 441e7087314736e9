"""An agent's preview, or a standing creature, on a colour terminal, two pixels to a character."""

import os
import sys
from contextlib import suppress
from math import ceil
from typing import TYPE_CHECKING

import click

from cobsmith.addon.agent import Agent
from cobsmith.addon.items import Asset
from cobsmith.addon.preview import preview_frames
from cobsmith.cli.output import Styled, say
from cobsmith.errors import CobsmithError
from cobsmith.formats.sprites.records import Frame
from cobsmith.images.colours import to_rgba

if TYPE_CHECKING:
    from cobsmith.addon.breed.body import Body

_LARGEST_SIDE = 28
_LARGEST_CREATURE = 56
_CLEAR = [0, 0, 0, 0]
_UPPER, _LOWER = "\u2580", "\u2584"


def show_preview(agent: Agent) -> None:
    if _has_true_colour():
        with suppress(CobsmithError):  # A picture is a nicety here; check reports a bad sprite.
            for frame in preview_frames(agent)[:1]:
                _show(frame, _LARGEST_SIDE)


def show_body(body: "Body[Asset]") -> None:
    from cobsmith.addon.breed.picture import portrait_of_body

    if _has_true_colour() and (frame := portrait_of_body(body)):
        _show(frame, _LARGEST_CREATURE)


def _has_true_colour() -> bool:
    stated = os.environ.get("COLORTERM") in ("truecolor", "24bit") or "WT_SESSION" in os.environ
    return stated and not os.environ.get("NO_COLOR") and "utf" in sys.stdout.encoding.lower()


def _show(frame: Frame, largest_side: int) -> None:
    step = max(1, ceil(max(frame.width, frame.height) / largest_side))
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
