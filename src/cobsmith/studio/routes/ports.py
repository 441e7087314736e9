"""Porting a COB to Docking Station, and opening the result in the editor."""

from itertools import count
from pathlib import Path

from fastapi import APIRouter, Response

from cobsmith.editor.sources.opening import open_source
from cobsmith.library.records import Listing
from cobsmith.operations.port.port import port, stem_for
from cobsmith.operations.port.report import REPORT
from cobsmith.porting.notes import CannotPortError
from cobsmith.porting.original import title_of
from cobsmith.profiles.games import Game
from cobsmith.remedies import Means, offers
from cobsmith.studio.folder_picker import folder_named, look_into
from cobsmith.studio.rendering import dialog, done
from cobsmith.studio.routes.parameters import Field, Here, Switch, Watched
from cobsmith.studio.state import Studio

router = APIRouter()


@router.post("/addons/{key}/port")
def port_cob(
    studio: Here, progress: Watched, key: str, path: Field = "", force: Switch = False
) -> Response:
    """`path` is the old game's folder. An earlier port is offered first, unless `force`."""
    listing = studio.listing(key)
    addon = studio.open(listing)
    *earlier, folder = _folders_for(studio, listing)
    if (ports := [each for each in earlier if (each / REPORT).is_file()]) and not force:
        return dialog("ported_before", base=f"/addons/{key}", ports=ports)
    known = (each.root for each in studio.home.games if each.game in addon.games)
    index = studio.home.index
    try:
        ported = port(
            listing.download,
            Game.DS,
            folder,
            from_game=folder_named(path) if path else next(known, None),
            agents=[title_of(agent) for agent in addon.agents],
            library=index if index and index.exists() else None,
            limits=studio.limits,
            progress=progress,
        )
    except CannotPortError as error:
        if not any(offers(each.remedy, Means.OLD_GAME) for each in error.diagnostics):
            raise
        return _old_game_dialog(key, path, error)
    session = open_source(ported.folder, studio.limits).session
    with studio.editing:
        return done(ported.reminder, go=f"/drafts/{studio.drafts.add(session)}")


@router.get("/addons/{key}/port")
def choose_old_game(key: str, path: str = "") -> Response:
    return _old_game_dialog(key, path, None)


def _old_game_dialog(key: str, path: str, error: CannotPortError | None) -> Response:
    problems = error.diagnostics if error else []
    return dialog("old_game", base=f"/addons/{key}", view=look_into(path), problems=problems)


def _folders_for(studio: Studio, listing: Listing) -> list[Path]:
    """The folders that are named after the COB, and then a free folder. No port is replaced."""
    name, folders = f"{stem_for(listing.file_name)}_{Game.DS}", []
    for number in count(1):
        folders.append(studio.home.ports / (name if number == 1 else f"{name}_{number}"))
        if not folders[-1].exists():
            break
    return folders
