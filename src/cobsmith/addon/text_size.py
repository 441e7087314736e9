"""Whether there is too much text to parse. A few kilobytes can inflate to gigabytes of syntax tree.

Such a file is still opened, listed and indexed. Only what its text would tell is left out.
"""

from cobsmith.addon.base import AddOn
from cobsmith.diagnostics import Diagnostic, Location
from cobsmith.errors import LimitError
from cobsmith.files.names import suffix_of
from cobsmith.files.walk import Entry
from cobsmith.limits import Limits

_SCRIPT, _CATALOGUE = ".cos", ".catalogue"


def excess_text(addon: AddOn) -> Diagnostic | None:
    """It counts all together, since what is learnt of a script is kept as long as the add-on."""
    size = sum(len(script.text) for script in set(addon.all_scripts))
    size += sum(asset.size for asset in addon.assets if suffix_of(asset.name) == _CATALOGUE)
    return _excess(size, "the size of the scripts and catalogues", addon.path, addon.limits)


def excess_loose_text(entry: Entry, limits: Limits) -> Diagnostic | None:
    if suffix_of(entry.name) not in (_SCRIPT, _CATALOGUE):
        return None
    return _excess(entry.size, "the file's size", entry.path, limits)


def _excess(size: int, what: str, path: str | None, limits: Limits) -> Diagnostic | None:
    try:
        limits.check("text_bytes", size, what, Location(path))
    except LimitError as error:
        return error.diagnostics[0]
    return None
