"""Pages, and the replies to actions. Every value is escaped on its way into a template.

An action is answered with JSON that tells the page what to do next: see `Reply`.
"""

import re
import time
from collections.abc import Iterable
from functools import cache
from pathlib import PureWindowsPath
from typing import NamedTuple
from urllib.parse import quote

from fastapi.responses import HTMLResponse, JSONResponse, Response
from jinja2 import Environment, PackageLoader, StrictUndefined

from cobsmith.addon.creature.history import age_text
from cobsmith.codepage import readable
from cobsmith.diagnostics import Location, count
from cobsmith.rules.findings import Finding
from cobsmith.studio.places import address_of
from cobsmith.studio.remedies import (
    advice,
    is_technical,
    offers_settling,
    paths_to_install,
    player_advice,
)
from cobsmith.studio.state import Studio
from cobsmith.studio.views import medium_of
from cobsmith.version import __version__


class ActionReply(NamedTuple):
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


def sentence(text: str) -> str:
    """Add a capital and a full stop. A file's name at the start keeps its letter case."""
    text = readable(text).strip()
    if re.match(r"[a-z-]+[ ,:;]", text) and not text.startswith("cobsmith"):
        text = text[0].upper() + text[1:]
    return text if not text or text[-1] in ".?!" else f"{text}."


def file_name(path: object) -> str:
    return PureWindowsPath(str(path or "")).name


def day(nanoseconds: int) -> str:
    return time.strftime("%d %b %Y", time.localtime(nanoseconds / 1e9))


def by_file(findings: Iterable[Finding]) -> dict[str | None, list[Finding]]:
    """Group findings under the first file that each is about, keeping their order."""
    groups: dict[str | None, list[Finding]] = {}
    for finding in findings:
        groups.setdefault(finding.diagnostic().at.file, []).append(finding)
    return groups


def place(at: Location, with_file: bool = True) -> str:
    """A location without its folders, column and offset."""
    parts = (with_file and file_name(at.file), at.block, at.part, at.line and f"line {at.line}")
    return " › ".join(dict.fromkeys(readable(part).strip() for part in parts if part))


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
    filters = (advice, sentence, file_name, place, by_file, readable, age_text, medium_of)
    for_players = (address_of, is_technical, offers_settling, paths_to_install, player_advice)
    templates.filters |= {function.__name__: function for function in (*filters, *for_players)}
    templates.filters |= {"counted": count, "day": day}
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
    return ActionReply(dialog=render(f"dialogs/{template}", **values)).sent()


def done(notice: str = "", go: str | None = None) -> Response:
    return ActionReply(notice=sentence(notice).encode(errors="replace").decode(), go=go).sent()


def download(name: str, content: bytes, media_type: str = "application/octet-stream") -> Response:
    disposition = f"attachment; filename*=UTF-8''{quote(name, safe='', errors='replace')}"
    return Response(content, media_type=media_type, headers={"Content-Disposition": disposition})
