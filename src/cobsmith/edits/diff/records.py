"""What a comparison of two add-ons finds."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING

from cobsmith.addon.tags import Value
from cobsmith.diagnostics import Diagnostic

if TYPE_CHECKING:
    from cobsmith.images.compare import FrameChange


class Part(StrEnum):
    ITEM = "item"
    """A whole agent, or another block of tags."""
    NAME = "name"
    TAG = "tag"
    DEPENDENCY = "dependency"
    SCRIPT = "script"
    PICTURE = "picture"
    """The picture that a COB holds for the Injector to show."""
    FILE = "file"


class Change(StrEnum):
    ADDED = "added"
    REMOVED = "removed"
    CHANGED = "changed"

    @classmethod
    def between(cls, old: object | None, new: object | None) -> "Change":
        return cls.ADDED if old is None else cls.REMOVED if new is None else cls.CHANGED


@dataclass(frozen=True)
class Difference:
    part: Part
    change: Change
    name: str
    summary: str = ""
    """The difference in a few words, to follow the name."""
    item: str | None = None
    """The agent or other item that it lies within, by its newer name."""
    old: Value | None = None
    new: Value | None = None
    """A tag's values, a dependency's categories, a file's sizes or an item's names."""
    lines: list[str] = field(default_factory=list)
    """For text: a unified diff, from its first `@@`."""
    frames: list["FrameChange"] = field(default_factory=list)
    """For a sprite: the frames that differ."""


@dataclass(frozen=True)
class Differences:
    differences: list[Difference]
    warnings: list[Diagnostic]
