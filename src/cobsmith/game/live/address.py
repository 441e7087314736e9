"""What the user has said about where a running game is.

It is apart from connect.py so that options can be read without loading any transport.
"""

from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from cobsmith.profiles.games import Game

DEFAULT_TIMEOUT = 10.0


class Via(StrEnum):
    TCP = "tcp"
    CPX = "cpx"
    MEMORY = "memory"
    OLE = "ole"


class GameAddress(NamedTuple):
    """Whatever is None is worked out."""

    game: Game | None = None
    folder: Path | None = None
    via: Via | None = None
    host: str | None = None
    port: int | None = None
    timeout: float = DEFAULT_TIMEOUT
    """In seconds, for each script."""
