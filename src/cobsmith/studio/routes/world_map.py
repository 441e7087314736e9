"""The map of the chosen game's metarooms, with those of one more add-on if it is named."""

from fastapi import APIRouter, Response

from cobsmith.addon.areas import Size
from cobsmith.claims.summary import summarise
from cobsmith.errors import CobsmithError
from cobsmith.operations.world_map import world_map
from cobsmith.studio.rendering import page
from cobsmith.studio.routes.parameters import Here, Watched

router = APIRouter()


@router.get("/map")
def show(studio: Here, progress: Watched, addon: str = "", free: str = "") -> Response:
    game = next((each for each in studio.home.games if not each.game.is_classic), None)
    others = [summarise(studio.open(studio.listing(addon)))] if addon else []
    wanted, problems = None, []
    try:
        wanted = Size.parse(free) if free.strip() else None
    except CobsmithError as error:
        problems = error.diagnostics
    folder, kind = (game.root, game.game) if game else (None, None)
    result = world_map(
        (), folder, kind, wanted, others=others, limits=studio.limits, progress=progress
    )
    values = {"map": result, "game": game, "addon": addon, "free": free, "problems": problems}
    return page(studio, "map", 200, **values)
