"""Opening whatever add-ons some paths hold, in order to show them."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from cobsmith.addon.addon import AddOn
from cobsmith.addon.load.open import ADDON_SUFFIXES, open_addon_or_sprite
from cobsmith.addon.load.scan import scan
from cobsmith.diagnostics import Diagnostic, Location, Severity
from cobsmith.errors import CobsmithError, as_error
from cobsmith.files.names import suffix_of
from cobsmith.files.walk import Unreadable
from cobsmith.limits import DEFAULT_LIMITS, Limits


def inspect(paths: Iterable[Path], limits: Limits = DEFAULT_LIMITS) -> Iterator[AddOn | Diagnostic]:
    """Each add-on in turn, with what there is to say about it. A path with none is an error."""
    for path in paths:
        reported = False
        for result in _addons_in(path, limits):
            reported = True
            yield result
        if not reported:
            yield from _instead(path, limits)


def _addons_in(path: Path, limits: Limits) -> Iterator[AddOn | Diagnostic]:
    misnamed = set()
    for found in scan([path], limits):
        if isinstance(found, Unreadable):
            yield from found.error.diagnostics
        elif found.addon is not None:
            file = found.entry.disk_file
            if (
                found.entry.members
                and suffix_of(file.name) in ADDON_SUFFIXES
                and file not in misnamed
            ):
                misnamed.add(file)
                remedy = "no game can read it: unzip it, or give it to install"
                yield Diagnostic("this is really a zip archive", Location(str(file)), remedy)
            yield found.addon
            yield from found.addon.warnings


def _instead(path: Path, limits: Limits) -> Iterator[AddOn | Diagnostic]:
    """A sprite file, or else the reason why `path` gave nothing."""
    if path.is_dir() or suffix_of(path.name) == ".zip":
        is_project = (path / "cobsmith.toml").is_file()
        remedy = "this is a project: build it first" if is_project else None
        message = "there is no COB, RCB or PRAY file in here"
        yield Diagnostic(message, Location(str(path)), remedy, Severity.ERROR)
        return
    try:
        yield open_addon_or_sprite(path, limits)
    except (CobsmithError, OSError) as error:
        yield from as_error(error, str(path)).diagnostics
