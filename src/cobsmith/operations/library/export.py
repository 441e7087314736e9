"""The library's add-ons as JSON, CSV or a web page. No export tells where the files are kept."""

import json
import sqlite3
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import BinaryIO

from cobsmith.diagnostics import Location
from cobsmith.errors import CobsmithError, OverwriteError
from cobsmith.files.atomic import refuse_existing, write_file
from cobsmith.files.reading import same_file
from cobsmith.library import listings
from cobsmith.library.database import index_path, reading
from cobsmith.library.export.csv import to_csv
from cobsmith.library.records import Listing, Query
from cobsmith.remedies import Means, by, either

_FORMS = {".json": "json", ".csv": "csv", ".html": "html", ".htm": "html"}
_DEFAULT_TITLE = "Creatures add-ons"


def export(
    target: Path | BinaryIO,
    form: str | None = None,
    *,
    title: str | None = None,
    within: Sequence[Path] | None = None,
    force: bool = False,
    index: Path | None = None,
) -> int:
    """Returns the number of add-ons. With no `form`, a file's name decides; a stream is JSON."""
    if isinstance(target, Path):
        form = form or _form_of(target)
        if same_file(target, index_path(index)):
            raise OverwriteError("this is the library itself", Location(str(target)))
        refuse_existing(target, force=force)
    with reading(index) as connection:
        query = Query(within=None if within is None else tuple(within))
        addons = listings.page(connection, query, None, None).listings
        content = _render(connection, addons, form or "json", title or _DEFAULT_TITLE)
        if isinstance(target, Path):
            write_file(target, content)
        else:
            target.writelines(content)
    return len(addons)


def _form_of(path: Path) -> str:
    form = _FORMS.get(path.suffix.lower())
    if form is None:
        raise CobsmithError(
            "the name does not tell which format to write",
            Location(str(path)),
            either("end it in .html, .csv or .json", by(Means.EXPORT_FORMAT, "name the format")),
        )
    return form


def _render(
    connection: sqlite3.Connection, addons: list[Listing], form: str, title: str
) -> Iterable[bytes]:
    if form == "csv":
        return [to_csv(addons)]
    if form == "html":
        from cobsmith.library.export.html import to_html  # It loads Jinja.

        positions = (listings.position_of(connection, addon.id, None) for addon in addons)
        return to_html(title, addons, (listings.preview_at(connection, at) for at in positions))
    document = {"addons": [addon.as_public_json() for addon in addons]}
    return [json.dumps(document, indent=2).encode(), b"\n"]
