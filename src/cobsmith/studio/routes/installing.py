"""Installing an add-on, a selection or a folder, and deciding what to do about what is refused."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

from fastapi import APIRouter, Body, Response

from cobsmith.diagnostics import Location
from cobsmith.errors import CobsmithError
from cobsmith.game.installation import Installation
from cobsmith.library.records import Listing, ListingKind
from cobsmith.profiles.games import titles
from cobsmith.studio.clashes import Sides
from cobsmith.studio.downloads import Download, addons_in, download_of, loose_files_in
from cobsmith.studio.orders import Decisions, Order
from cobsmith.studio.plans import game_at, game_for, installed_in, offer, stage
from cobsmith.studio.routes.parameters import Field, Here, Strings, Switch
from cobsmith.studio.standings import Standing, addon_standings, loose_standings
from cobsmith.studio.state import Shelf, Studio

router = APIRouter()

Decision = Literal["", "keep", "settle", "settle-all", "skip-refused", "choose", "start-again"]


@router.post("/game/install")
def install_stray(studio: Here, root: Field, path: Field) -> Response:
    """For what the doctor finds in a game's own folders, such as a zip in My Agents."""
    game, stray = game_at(studio, root), Path(path)
    inside = game.only_reads(stray) or any(each.may_change(stray) for each in studio.home.games)
    if not inside or not stray.exists():
        raise CobsmithError("this is not in your game's folders", Location(path))
    return _offer(studio, Order(game, [stray]))


@router.post("/{shelf}/{key}/install")
def install(
    studio: Here, shelf: Shelf, key: str, whole: Switch = False, root: Field = ""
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
    return _offer(studio, Order(game, paths, only, suited=others, pages=pages))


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
def install_selection(studio: Here, cards: Strings) -> Response:
    """Each card brings what its own Install would."""
    listings = [studio.listing(key) for key in cards]
    if not listings:
        raise CobsmithError("nothing is selected", remedy="tick the cards to install")
    addons = {each.id: studio.open(each) for each in listings if each.kind is not ListingKind.FILE}
    downloads = [download_of(studio.home, each, addons.get(each.id)) for each in listings]
    paths = dict.fromkeys(path for each in downloads for path in each.paths)
    game, others = _games_for(studio, listings)
    order = Order(
        game,
        [path for path in paths if paths.keys().isdisjoint(path.parents)],
        only=[addon.path or "" for addon in addons.values()],
        whole=[path for each in downloads if not each.only for path in each.paths],
        suited=others,
        pages={each.path: f"/addons/{each.id}" for each in listings},
    )
    return _offer_many(studio, order)


@router.post("/folders/install")
def install_folder(studio: Here, path: Field) -> Response:
    """`path` is a folder of the collection, or the folder of a drop."""
    folder = Path(path)
    if folder not in (*studio.home.present, *studio.dropped.folders()):
        raise CobsmithError("this folder is not in your collection", Location(path))
    listings = addons_in(studio.home, folder, every=True)
    game, others = _games_for(studio, listings)
    pages = {each.path: f"/addons/{each.id}" for each in listings}
    return _offer_many(studio, Order(game, [folder], suited=others, pages=pages))


def _games_for(studio: Studio, listings: list[Listing]) -> tuple[Installation, list[Installation]]:
    """The chosen game, unless it can use none of the add-ons, and the games that can use others."""
    if not (games := studio.home.games):
        raise CobsmithError("no game has been found", remedy="open My game and show where yours is")
    wanted = {each.games for each in listings if each.games}
    game = next((g for g in games if any(g.game in each for each in wanted)), games[0])
    elsewhere = {kind for each in wanted if game.game not in each for kind in each}
    return game, [other for other in games if other.game in elsewhere]


@router.post("/orders/{key}")
def decide(
    studio: Here,
    key: str,
    what: Annotated[Decision, Body(embed=True)] = "",
    files: Strings = (),
    root: Field = "",
) -> Response:
    """Plan an install again, with one more decision or for another game.

    `files` are the sides to give up for "keep", the sides to change for "settle", and the keys of
    the choices that are not wanted for "choose".
    """
    order = studio.orders.get(key)
    game = game_at(studio, root or str(order.game.root))
    if game.root != order.game.root:
        return _offer_many(studio, order.for_game(game))
    order, decided = replace(order, game=game), order.decisions
    match what:
        case "keep":
            sides = Sides(game, installed_in(studio, game), order)
            leave = (*decided.leave, *filter(sides.is_new, files))
            instead_of = (*decided.instead_of, *sides.owners(files))
            decided = replace(decided, leave=leave, instead_of=instead_of)
        case "settle":
            decided = replace(decided, change=(*decided.change, *files))
        case "settle-all":
            decided = replace(decided, settle=True)
        case "skip-refused":
            decided = replace(decided, skip_refused=True)
        case "choose":
            decided = replace(decided, leave=tuple(files), skip_refused=False)
        case "start-again":
            decided = Decisions()
    return _offer_many(studio, order.deciding(decided))


def _offer_many(studio: Studio, order: Order) -> Response:
    """Damage that keeps a plan from being made at all leaves no choice but to skip the file."""
    try:
        return _offer(studio, order)
    except CobsmithError:
        return _offer(studio, order.deciding(replace(order.decisions, skip_refused=True)))


def _offer(studio: Studio, order: Order) -> Response:
    plan = order.plan(studio.limits)
    request = {"post": f"/orders/{studio.orders.add(order)}"}
    return offer(studio, plan, "Install", request, order=order)
