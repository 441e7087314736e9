"""The library as CSV whose cells stay text.

A spreadsheet runs a cell that starts like a formula, and turns one that looks like a number or a
date into that. Quoting stops neither, so such a cell gets a leading apostrophe.
"""

import csv
import io
import re
from collections.abc import Callable, Iterable

from cobsmith.codepage import printable
from cobsmith.library.export.links import Linker, no_link
from cobsmith.library.records import Listing

# Where lists are written with semicolons, a spreadsheet starts a new cell after each.
_FORMULA = re.compile(r"""(^|;)(?=[\s"]*+[-+=@＋－＝＠])""")
_MONTH = (
    "jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?"
    "|sep(t|tember)?|oct(ober)?|nov(ember)?|dec(ember)?"
)
_VALUE = re.compile(
    rf"(?=.*\d)(?:[^\w[]|\d|{_MONTH}|(?<=[\d ])(?:[ap]m?|[et]))++|true|false|#.*", re.IGNORECASE
)

_COLUMNS: dict[str, Callable[[Listing], str | int]] = {
    "title": lambda listing: listing.title,
    "kind": lambda listing: listing.kind,
    "games": lambda listing: " ".join(listing.games),
    "author": lambda listing: listing.author,
    "description": lambda listing: listing.description,
    "path": lambda listing: listing.public_path,
    "format": lambda listing: listing.format or "",
    "size": lambda listing: listing.size,
    "names": lambda listing: " | ".join(listing.names),
    "classifiers": lambda listing: " ".join(f"[{each}]" for each in listing.classifiers),
    "files": lambda listing: " | ".join(listing.files),
    "errors": lambda listing: listing.errors,
    "warnings": lambda listing: listing.warnings,
    "digest": lambda listing: listing.digest or "",
    "needs": lambda listing: " | ".join(need.name for need in listing.needs),
    "suppliers": lambda listing: " | ".join(
        f"{need.name}: {supplier.public_path}"
        for need in listing.needs
        for supplier in need.suppliers
    ),
}


def to_csv(listings: Iterable[Listing], link: Linker = no_link) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow([*_COLUMNS, "link"])
    for listing in listings:
        cells = [*(column(listing) for column in _COLUMNS.values()), link(listing) or ""]
        writer.writerow(_as_text(cell) if isinstance(cell, str) else cell for cell in cells)
    return text.getvalue().encode("utf-8-sig")  # Without the mark, Excel garbles accents.


def _as_text(cell: str) -> str:
    cell = _FORMULA.sub(r"\1'", printable(cell))
    return f"'{cell}" if not cell.startswith("'") and _VALUE.fullmatch(cell) else cell
