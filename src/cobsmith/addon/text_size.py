"""The limit on text that gets parsed. A few kilobytes can inflate to gigabytes of syntax tree."""

from typing import TYPE_CHECKING

from cobsmith.diagnostics import Location
from cobsmith.files.names import suffix_of
from cobsmith.limits import Limits

if TYPE_CHECKING:
    from cobsmith.addon.base import AddOn
    from cobsmith.files.walk import Entry

_SCRIPT, _CATALOGUE = ".cos", ".catalogue"


def check_text_size(addon: "AddOn") -> None:
    """All together, since what is learnt of each script is kept for as long as the add-on is."""
    scripts = {script for agent in addon.agents for script in (*agent.scripts, *agent.removers)}
    size = sum(len(script.text) for script in scripts)
    size += sum(asset.size for asset in addon.assets if suffix_of(asset.name) == _CATALOGUE)
    what = "the size of the scripts and catalogues"
    addon.limits.check("text_bytes", size, what, Location(addon.path))


def check_loose_size(entry: "Entry", limits: Limits) -> None:
    """For a file on its own, before it is read."""
    if suffix_of(entry.name) in (_SCRIPT, _CATALOGUE):
        limits.check("text_bytes", entry.size, "the file's size", Location(entry.path))
