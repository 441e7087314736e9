"""The library as one web page, with its pictures, style and search inside it.

The cards are plain HTML, so they can be read without scripts and by search engines. Strangers'
text is escaped, and the page's policy lets only its own script and style run.
"""

import hashlib
import struct
from base64 import b64encode
from collections.abc import Iterable, Iterator, Sequence
from importlib.resources import files
from typing import NamedTuple

import jinja2

from cobsmith.diagnostics import count
from cobsmith.library.records import Listing, ListingKind
from cobsmith.profiles.games import Game

_PAGE = files(__package__) / "page"
_STAGE_WIDTH, _STAGE_HEIGHT = 220, 132
_MOST_ZOOM = 3


class _Picture(NamedTuple):
    source: str
    width: int
    height: int


def to_html(
    title: str, listings: Sequence[Listing], previews: Iterable[bytes | None]
) -> Iterator[bytes]:
    """The page as a stream. `previews` has an item for each listing, and is read as needed."""
    style, script, template = (
        (_PAGE / name).read_text("utf-8")
        for name in ("catalogue.css", "catalogue.js", "catalogue.html")
    )
    environment = jinja2.Environment(
        autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=jinja2.StrictUndefined
    )
    parts = environment.from_string(template).generate(
        title=title,
        total=count(len(listings), "add-on"),
        games=[game for game in Game if any(game in listing.games for listing in listings)],
        kinds=[kind for kind in ListingKind if any(kind is listing.kind for listing in listings)],
        cards=zip(listings, map(_picture, previews), strict=True),
        style=style,
        script=script,
        policy=(
            f"default-src 'none'; img-src data:; base-uri 'none'; form-action 'none'; "
            f"style-src {_allowed(style)}; script-src {_allowed(script)}"
        ),
    )
    return (part.encode("utf-8", "replace") for part in parts)


def _picture(png: bytes | None) -> _Picture | None:
    """Small pictures are enlarged by a whole number, which keeps their pixels square."""
    if png is None:
        return None
    width, height = struct.unpack_from(">II", png, 16)
    room = min(_STAGE_WIDTH / width, _STAGE_HEIGHT / height)
    zoom = room if room < 1 else min(int(room), _MOST_ZOOM)
    source = f"data:image/png;base64,{b64encode(png).decode()}"
    return _Picture(source, max(1, round(width * zoom)), max(1, round(height * zoom)))


def _allowed(text: str) -> str:
    return f"'sha256-{b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
