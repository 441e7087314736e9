"""Putting a plan to the player, for the routes that change a game."""

from collections.abc import Iterable, Mapping, Sequence

from fastapi import Response

from cobsmith.addon.load.companions import find_rcb
from cobsmith.errors import CobsmithError
from cobsmith.files.names import suffix_of
from cobsmith.game.installation import Installation
from cobsmith.game.ledger.plan import Plan
from cobsmith.studio.installs import Installed
from cobsmith.studio.rendering import dialog
from cobsmith.studio.state import Studio


def game_at(studio: Studio, root: str) -> Installation:
    """A page names its game, since another tab may have chosen a different game."""
    found = next((game for game in studio.home.games if str(game.root) == root), None)
    if found is None:
        raise CobsmithError("this is not one of your games", remedy="choose it in My game")
    return found


def pages_of(addons: Iterable[Installed]) -> dict[str, str]:
    """A COB's page also shows its RCB."""
    pages: dict[str, str] = {}
    for each in addons:
        if each.address and (path := each.entry.path):
            rcb = find_rcb(path) if suffix_of(path.name) == ".cob" else None
            pages |= {str(file): each.address for file in (path, rcb) if file}
    return pages


def offer(
    studio: Studio,
    plan: Plan,
    verb: str,
    request: dict[str, str],
    *,
    pages: Mapping[str, str] | None = None,
    instead: Sequence[Installation] = (),
    staying: Sequence[str] = (),
) -> Response:
    """`request` is the `data-` values of a button that asks for the same plan again.

    `instead` are other games to offer it in, and `staying` the add-ons that it leaves alone.
    """
    has_findings = plan.clashes or plan.findings
    installed = (studio.installs.of(plan.installation) or []) if has_findings else []
    return dialog(
        "plan",
        plan=plan,
        key=studio.plans.add(plan),
        verb=verb,
        request={f"data-{name}": value for name, value in request.items()},
        pages=pages_of(each for _, each in installed) | dict(pages or {}),
        instead=instead,
        staying=staying,
    )
