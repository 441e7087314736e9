"""What changed between two versions of an add-on."""

from pathlib import Path

from cobsmith.edits.diff.addons import compare
from cobsmith.edits.diff.records import Differences
from cobsmith.inputs import one_addon
from cobsmith.limits import DEFAULT_LIMITS, Limits
from cobsmith.progress import Progress, no_progress


def diff(
    old: Path, new: Path, *, limits: Limits = DEFAULT_LIMITS, progress: Progress = no_progress
) -> Differences:
    """Each may be a compiled add-on, a zip that holds one, a project folder or a source."""
    return compare(one_addon(old, limits), one_addon(new, limits), progress)
