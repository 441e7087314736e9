"""What the routes that change a game share: finding the game, and putting a plan to the player."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from tempfile import mkdtemp

from fastapi import Response

from cobsmith.addon.addon import AddOn
from cobsmith.errors import CobsmithError
from cobsmith.files.names import safe_name
from cobsmith.game.installation import Installation
from cobsmith.game.ledger.plan import Plan
from cobsmith.progress import Progress
from cobsmith.studio.clashes import Sides
from cobsmith.studio.installs import Installed
from cobsmith.studio.orders import Order
from cobsmith.studio.rendering import dialog
from cobsmith.studio.standings import Standing
from cobsmith.studio.state import Studio


def game_at(studio: Studio, root: str) -> Installation:
    """A page names its game, since another tab may have chosen a different game."""
    found = next((game for game in studio.home.games if str(game.root) == root), None)
    if found is None:
        raise CobsmithError("this is not one of your games", remedy="choose it in My game")
    return found


def game_for(
    studio: Studio, root: str, standings: Sequence[Standing], meant_for: str
) -> Installation:
    """The game that the page names, or else the likeliest."""
    if root:
        return game_at(studio, root)
    if not standings:
        message = f"this is for {meant_for}, and no such game has been found"
        raise CobsmithError(message, remedy="open My game and show where yours is")
    return standings[0].game


def stage(studio: Studio, addon: AddOn) -> list[Path]:
    """Write the add-on, and what goes beside it, for the operations that take files."""
    return addon.save(Path(mkdtemp(dir=studio.scratch), safe_name(addon.file_name)))


def installed_in(studio: Studio, game: Installation) -> list[Installed]:
    return [each for _, each in studio.installs.of(game) or ()]


def pages_of(addons: Iterable[Installed]) -> dict[str, str]:
    """A COB's page also shows its RCB."""
    return {file: each.address for each in addons if each.address for file in each.addon_files}


def offer(
    studio: Studio,
    plan: Plan,
    verb: str,
    request: dict[str, str],
    *,
    order: Order | None = None,
    staying: Sequence[str] = (),
) -> Response:
    """`request` is the `data-` values of a button that asks for the same plan again.

    The plan of an `order` has buttons for deciding. `staying` are the add-ons that it leaves alone.
    """
    has_findings = plan.clashes or plan.findings
    installed = installed_in(studio, plan.installation) if has_findings else []
    return dialog(
        "plan",
        plan=plan,
        key=studio.plans.add(plan),
        verb=verb,
        request={f"data-{name}": value for name, value in request.items()},
        pages=pages_of(installed) | dict(order.pages if order else {}),
        order=order,
        sides=order and Sides(order.game, installed, order),
        staying=staying,
    )


def offer_order(studio: Studio, order: Order, progress: Progress) -> Response:
    plan = order.plan(studio.limits, progress)
    request = {"post": f"/orders/{studio.orders.add(order)}"}
    return offer(studio, plan, order.verb, request, order=order)


def offer_despite_damage(studio: Studio, order: Order, progress: Progress) -> Response:
    """Damage that keeps a plan from being made at all leaves no choice but to skip the file."""
    try:
        return offer_order(studio, order, progress)
    except CobsmithError:
        if not order.installs:
            raise
        skipping = order.decisions._replace(skip_refused=True)
        return offer_order(studio, order.deciding(skipping), progress)
