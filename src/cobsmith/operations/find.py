"""The add-ons in a folder or a zip, for Python programs."""

import logging
import os
from collections.abc import Callable, Iterator
from pathlib import Path

from cobsmith.addon.addon import AddOn
from cobsmith.addon.load.companions import rcb_name
from cobsmith.addon.load.scan import scan
from cobsmith.codepage import printable
from cobsmith.diagnostics import Diagnostic
from cobsmith.files.names import name_key
from cobsmith.files.walk import Unreadable
from cobsmith.limits import DEFAULT_LIMITS, Limits


def find_addons(
    path: str | os.PathLike[str],
    *,
    on_skip: Callable[[Diagnostic], object] | None = None,
    limits: Limits = DEFAULT_LIMITS,
) -> Iterator[AddOn]:
    """Each COB and PRAY file at or under `path`, also inside zips, opened as it is reached.

    `on_skip` is told of each file that could not be read. By default that is logged as a warning.
    """
    Path(path).stat()  # A wrong path is the caller's mistake, and must not look like no add-ons.
    return _addons(Path(path), on_skip or _log, limits)


def _addons(path: Path, on_skip: Callable[[Diagnostic], object], limits: Limits) -> Iterator[AddOn]:
    rcbs, paired = dict[str, AddOn](), set[str]()
    for found in scan([path], limits):
        if isinstance(found, Unreadable):
            cause = found.error.diagnostics[0]
            on_skip(cause._replace(at=cause.at._replace(file=cause.at.file or found.path)))
        elif found.addon and found.addon.is_remover:
            rcbs[found.entry.path] = found.addon
        elif found.addon:
            if found.addon.takes_rcb:
                paired.add(name_key(rcb_name(found.entry.path)))
            yield found.addon
    # An RCB is a part of its COB, which in a zip may come after it.
    yield from (rcb for file, rcb in rcbs.items() if name_key(file) not in paired)


def _log(skipped: Diagnostic) -> None:
    logging.getLogger("cobsmith").warning("skipped %s", printable(str(skipped)))
