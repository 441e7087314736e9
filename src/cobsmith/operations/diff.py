"""What changed between two versions of an add-on."""

import os
from pathlib import Path

from cobsmith.addon.addon import AddOn
from cobsmith.edits.diff.addons import compare
from cobsmith.edits.diff.records import Differences
from cobsmith.inputs import one_addon
from cobsmith.limits import DEFAULT_LIMITS, Limits
from cobsmith.progress import Progress, no_progress


def diff(
    old: str | os.PathLike[str] | AddOn,
    new: str | os.PathLike[str] | AddOn,
    *,
    limits: Limits = DEFAULT_LIMITS,
    progress: Progress = no_progress,
) -> Differences:
    """A path may be a compiled add-on, a zip that holds one, a project folder or a source."""
    before, after = (
        each if isinstance(each, AddOn) else one_addon(Path(each), limits) for each in (old, new)
    )
    return compare(before, after, progress)
