"""The library's add-ons as JSON, CSV or a web page. No export tells where the files are kept."""

import json
import sqlite3
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import BinaryIO

from cobsmith.diagnostics import Location
from cobsmith.errors import CobsmithError, OverwriteError
from cobsmith.files.atomic import refuse_existing, write_file
from cobsmith.files.reading import same_file
from cobsmith.library import listings
from cobsmith.library.cards import card_page
from cobsmith.library.database import index_path, reading
from cobsmith.library.export.csv import to_csv
from cobsmith.library.export.links import Linker, linker, no_link
from cobsmith.library.readmes import readmes_of
from cobsmith.library.records import Listing, Query, VersionGroup
from cobsmith.library.suppliers import with_suppliers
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
    link_base: str | None = None,
) -> int:
    """Returns the number of add-ons, which on a web page is the number of cards.

    With no `form`, a file's name decides; a stream is JSON. `link_base` is the address under
    which the added folders are published.
    """
    if isinstance(target, Path):
        form = form or _form_of(target)
        if same_file(target, index_path(index)):
            raise OverwriteError("this is the library itself", Location(str(target)))
        refuse_existing(target, force=force)
    with reading(index) as connection:
        query = Query(within=None if within is None else tuple(within))
        link = no_link if link_base is None else linker(connection, link_base)
        if form == "html":
            total, content = _web_page(connection, query, link, title or _DEFAULT_TITLE)
        else:
            total, content = _table(connection, query, link, form or "json")
        if isinstance(target, Path):
            write_file(target, content)
        else:
            target.writelines(content)
    return total


def _form_of(path: Path) -> str:
    form = _FORMS.get(path.suffix.lower())
    if form is None:
        raise CobsmithError(
            "the name does not tell which format to write",
            Location(str(path)),
            either("end it in .html, .csv or .json", by(Means.EXPORT_FORMAT, "name the format")),
        )
    return form


def _table(
    connection: sqlite3.Connection, query: Query, link: Linker, form: str
) -> tuple[int, Iterable[bytes]]:
    found = listings.page(connection, query, None, None).listings
    addons = with_suppliers(connection, found, query.within)
    if form == "csv":
        return len(addons), [to_csv(addons, link)]
    document = {"addons": [addon.as_public_json() | {"link": link(addon)} for addon in addons]}
    return len(addons), [json.dumps(document, indent=2).encode(), b"\n"]


def _web_page(
    connection: sqlite3.Connection, query: Query, link: Linker, title: str
) -> tuple[int, Iterable[bytes]]:
    from cobsmith.library.export.html import to_html  # It loads Jinja.

    def preview(addon: Listing) -> bytes | None:
        return listings.preview_at(connection, listings.position_of(connection, addon.id, None))

    groups = [
        VersionGroup(
            [with_suppliers(connection, each, query.within) for each in card.group.versions]
        )
        for card in card_page(connection, query, None, None).cards
    ]
    readmes = partial(readmes_of, connection, within=query.within)
    return len(groups), to_html(title, groups, preview=preview, readmes=readmes, link=link)
