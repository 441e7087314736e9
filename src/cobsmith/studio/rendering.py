"""Pages, and the replies to actions. Every value is escaped on its way into a template.

An action is answered with JSON that tells the page what to do next: see `Reply`.
"""

import time
from functools import cache
from typing import NamedTuple
from urllib.parse import quote

from fastapi.responses import HTMLResponse, JSONResponse, Response
from jinja2 import Environment, PackageLoader, StrictUndefined

from cobsmith.addon.creature.history import age_text
from cobsmith.codepage import readable
from cobsmith.diagnostics import count
from cobsmith.studio import wording
from cobsmith.studio.state import Studio
from cobsmith.studio.views import medium_of
from cobsmith.version import __version__


class Reply(NamedTuple):
    dialog: str | None = None
    """HTML to show in a dialog."""
    problem: str | None = None
    """HTML that says why nothing was done."""
    go: str | None = None
    """A page to go to."""
    notice: str | None = None
    """Text that says what was done. Without `go`, the page is drawn again."""

    def sent(self) -> Response:
        return JSONResponse({name: v for name, v in self._asdict().items() if v is not None})


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("cobsmith.studio"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    wordings = (wording.advice, wording.sentence, wording.file_name, wording.place)
    others = (wording.by_file, readable, age_text, medium_of)
    templates.filters |= {function.__name__: function for function in (*wordings, *others)}
    templates.filters["counted"] = count
    # A browser reuses a picture with an address that it has seen, though a draft's may change.
    templates.globals |= {"version": __version__, "stamp": time.monotonic_ns}
    return templates


def render(template: str, **values: object) -> str:
    # A file's name on Linux may hold bytes that are no text.
    html = _templates().get_template(f"{template}.html").render(values)
    return html.encode(errors="replace").decode()


def page(studio: Studio, template: str, status: int = 200, **values: object) -> Response:
    return HTMLResponse(render(template, home=studio.home, **values), status)


def dialog(template: str, **values: object) -> Response:
    return Reply(dialog=render(f"dialogs/{template}", **values)).sent()


def done(notice: str = "", go: str | None = None) -> Response:
    return Reply(notice=wording.sentence(notice).encode(errors="replace").decode(), go=go).sent()


def download(name: str, content: bytes, media_type: str = "application/octet-stream") -> Response:
    disposition = f"attachment; filename*=UTF-8''{quote(name, safe='', errors='replace')}"
    return Response(content, media_type=media_type, headers={"Content-Disposition": disposition})
