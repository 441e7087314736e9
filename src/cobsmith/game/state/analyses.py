"""The summaries and the checks of add-ons, kept for as long as the program runs.

Analysing scripts takes most of a plan's time. An install is planned again after each decision, and
the studio looks at the whole game again after each change, though few add-ons are new by then.
"""

from dataclasses import dataclass
from datetime import date
from functools import lru_cache

from cobsmith.addon.addon import AddOn
from cobsmith.claims.records import Summary
from cobsmith.claims.summary import summarise
from cobsmith.diagnostics import LISTS_IN_FULL
from cobsmith.files.digests import digest_of
from cobsmith.rules.runner import Checked, check_alone

_ADDONS_KEPT = 2000


@dataclass
class _Analysis:
    summary: Summary | None = None
    checked: Checked | None = None


def summary_of(addon: AddOn) -> Summary:
    analysis = _analysis_of(addon)
    analysis.summary = analysis.summary or summarise(addon)
    return analysis.summary


def checked_alone(addon: AddOn) -> Checked:
    analysis = _analysis_of(addon)
    if analysis.checked is None:
        analysis.checked = check_alone(addon)
        analysis.summary = analysis.checked.summary
    return analysis.checked


def _analysis_of(addon: AddOn) -> _Analysis:
    """The add-on must be as it was read, except for its RCB. The day decides what has expired."""
    files = (digest_of(addon.source[:]), *addon.companions(addon.file_name).items())
    return _analysis(addon.path, files, addon.limits, date.today(), LISTS_IN_FULL.get())


@lru_cache(maxsize=_ADDONS_KEPT)
def _analysis(*_all_that_it_depends_on: object) -> _Analysis:
    return _Analysis()
