"""The library as one web page, with its pictures, style and search inside it.

The cards are plain HTML, so they can be read without scripts and by search engines. Strangers'
text is escaped, and the page's policy lets only its own script and style run.
"""

import hashlib
import re
import struct
from base64 import b64encode
from collections.abc import Callable, Iterator, Sequence
from importlib.resources import files
from typing import NamedTuple

import jinja2

from cobsmith.codepage import printable
from cobsmith.diagnostics import count
from cobsmith.library.export.links import Linker
from cobsmith.library.records import Listing, ListingKind, Readme, VersionGroup
from cobsmith.profiles.games import Game

_PAGE = files(__package__) / "page"
_STAGE_WIDTH, _STAGE_HEIGHT = 220, 132
_MOST_ZOOM = 3
# The page may be printed on a terminal.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


class _Picture(NamedTuple):
    source: str
    width: int
    height: int


def to_html(
    title: str,
    groups: Sequence[VersionGroup],
    *,
    preview: Callable[[Listing], bytes | None],
    readmes: Callable[[Listing], list[Readme]],
    link: Linker,
) -> Iterator[bytes]:
    """The page as a stream, with a card for each group. Pictures and texts are read as needed."""

    def first_readmes(copies: list[Listing]) -> list[Readme]:
        return next(filter(None, map(readmes, copies)), [])

    listings = [listing for group in groups for listing in group.listings]
    style, script, template = (
        (_PAGE / name).read_text("utf-8")
        for name in ("catalogue.css", "catalogue.js", "catalogue.html")
    )
    environment = jinja2.Environment(
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    parts = environment.from_string(template).generate(
        title=title,
        total=count(len(groups), "add-on"),
        games=[game for game in Game if any(game in listing.games for listing in listings)],
        kinds=[kind for kind in ListingKind if any(kind is listing.kind for listing in listings)],
        cards=((group, _picture(preview(group.newest))) for group in groups),
        readmes=first_readmes,
        link=link,
        count=count,
        style=style,
        script=script,
        policy=(
            f"default-src 'none'; img-src data:; base-uri 'none'; form-action 'none'; "
            f"style-src {_allowed(style)}; script-src {_allowed(script)}"
        ),
    )
    return (_CONTROL.sub(_spelt_out, part).encode("utf-8", "replace") for part in parts)


def _spelt_out(control: re.Match[str]) -> str:
    return printable(control[0])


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
