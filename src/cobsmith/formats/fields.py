"""Values that both kinds of COB hold."""

from typing import NamedTuple


class RawDate(NamedTuple):
    """Three numbers as stored, which need not make a date. All zero means no date."""

    year: int = 0
    month: int = 0
    day: int = 0

    def __str__(self) -> str:
        return f"{self.year:04}-{self.month:02}-{self.day:02}"


class Thumbnail(NamedTuple):
    """A preview picture in the game's own pixel format, top row first."""

    width: int = 0
    height: int = 0
    pixels: bytes = b""
