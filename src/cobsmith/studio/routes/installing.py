"""Installing an add-on, a selection or a folder."""

from pathlib import Path

from fastapi import APIRouter, Response

from cobsmith.diagnostics import Location
from cobsmith.errors import CobsmithError
from cobsmith.game.installation import Installation
from cobsmith.library.records import Listing, ListingKind
from cobsmith.profiles.games import titles
from cobsmith.studio.downloads import Download, addons_in, download_of, loose_files_in
from cobsmith.studio.orders import InstallOrder
from cobsmith.studio.plans import game_at, game_for, offer_despite_damage, offer_order, stage
from cobsmith.studio.routes.parameters import Field, Here, Strings, Switch, Watched
from cobsmith.studio.standings import Standing, addon_standings, loose_standings
from cobsmith.studio.state import Shelf, Studio

router = APIRouter()


@router.post("/game/install")
def install_stray(studio: Here, progress: Watched, root: Field, path: Field) -> Response:
    """For what the doctor finds in a game's own folders, such as a zip in My Agents."""
    game, stray = game_at(studio, root), Path(path)
    inside = game.only_reads(stray) or any(each.may_change(stray) for each in studio.home.games)
    if not inside or not stray.exists():
        raise CobsmithError("this is not in your game's folders", Location(path))
    return offer_order(studio, InstallOrder(game, [stray]), progress)


@router.post("/{shelf}/{key}/install")
def install(
    studio: Here, progress: Watched, shelf: Shelf, key: str, whole: Switch = False, root: Field = ""
) -> Response:
    """`whole` installs all of the zip or folder that the add-on came in."""
    download, standings, title = _to_install(studio, shelf, key)
    game = game_for(studio, root, standings, title)
    paths, only, container = download
    pages = {only[0] if only else str(paths[0]): f"/addons/{key}"} if shelf is Shelf.ADDONS else {}
    if whole and container:
        paths, only = [container], []
    suited = [each.game for each in standings if each.suits and each.readable]
    others = [] if game in suited else suited
    return offer_order(
        studio, InstallOrder(game, paths, only, suited=others, pages=pages), progress
    )


def _to_install(studio: Studio, shelf: Shelf, key: str) -> tuple[Download, list[Standing], str]:
    """The download, how it stands in each game, and the games that it is for, in words."""
    listing = studio.listing(key) if shelf is Shelf.ADDONS else None
    if listing and listing.kind is ListingKind.FILE:
        download = download_of(studio.home, listing, None)
        files = [file.file_name for file in loose_files_in(studio.home, download.paths[0])]
        return download, loose_standings(studio, download.paths[0].name, files), "another game"
    with studio.addon(shelf, key) as addon:
        if listing:
            download = download_of(studio.home, listing, addon)
        else:
            download = Download(stage(studio, addon), [])
        return download, addon_standings(studio, addon), titles(addon.usable_games)


@router.post("/selection/install")
def install_selection(studio: Here, progress: Watched, cards: Strings) -> Response:
    """Each card brings what its own Install would."""
    listings = [studio.listing(key) for key in cards]
    if not listings:
        raise CobsmithError("nothing is selected", remedy="tick the cards to install")
    addons = {each.id: studio.open(each) for each in listings if each.kind is not ListingKind.FILE}
    downloads = [download_of(studio.home, each, addons.get(each.id)) for each in listings]
    paths = dict.fromkeys(path for each in downloads for path in each.paths)
    game, others = _games_for(studio, listings)
    order = InstallOrder(
        game,
        [path for path in paths if paths.keys().isdisjoint(path.parents)],
        only=[addon.path or "" for addon in addons.values()],
        whole=[path for each in downloads if not each.only for path in each.paths],
        suited=others,
        pages={each.path: f"/addons/{each.id}" for each in listings},
    )
    return offer_despite_damage(studio, order, progress)


@router.post("/folders/install")
def install_folder(studio: Here, progress: Watched, path: Field) -> Response:
    """`path` is a folder of the collection, or the folder of a drop."""
    folder = Path(path)
    if folder not in (*studio.home.present, *studio.dropped.folders()):
        raise CobsmithError("this folder is not in your collection", Location(path))
    listings = addons_in(studio.home, folder, every=True)
    game, others = _games_for(studio, listings)
    pages = {each.path: f"/addons/{each.id}" for each in listings}
    return offer_despite_damage(
        studio, InstallOrder(game, [folder], suited=others, pages=pages), progress
    )


def _games_for(studio: Studio, listings: list[Listing]) -> tuple[Installation, list[Installation]]:
    """The chosen game, unless it can use none of the add-ons, and the games that can use others."""
    if not (games := studio.home.games):
        raise CobsmithError("no game has been found", remedy="open My game and show where yours is")
    wanted = {each.games for each in listings if each.games}
    game = next((g for g in games if any(g.game in each for each in wanted)), games[0])
    elsewhere = {kind for each in wanted if game.game not in each for kind in each}
    return game, [other for other in games if other.game in elsewhere]
