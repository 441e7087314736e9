"""Remedies as a text editor shows them."""

from cobsmith.project.repository import SETTINGS
from cobsmith.remedies import Means, worded

WORDINGS = dict.fromkeys(Means, "{advice}") | {
    Means.OVERWRITE: None,  # An editor has no way to insist.
    Means.SEARCH: f"{{advice}} in {SETTINGS}",
    Means.REMOVER: "{advice} with cobsmith remover",
    Means.RENUMBER: "{advice} by renaming the classifier",
    Means.GAME_KIND: "{advice} by starting the server with --for",
}


def advice(remedy: str | None) -> str | None:
    return worded(remedy, WORDINGS)
