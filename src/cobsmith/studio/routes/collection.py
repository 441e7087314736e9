"""The collection, which is the part of the library that lies in the studio's open folders.

These routes show it as a gallery, and bring add-ons into it: by folders, drops and scans.
"""

from pathlib import Path
from tempfile import mkdtemp
from typing import Literal
from urllib.parse import urlencode

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse

from cobsmith.errors import CobsmithError
from cobsmith.library.records import ListingKind, Query
from cobsmith.operations.library.query import browse
from cobsmith.profiles.games import Game
from cobsmith.studio.folder_picker import folder_named, look_into
from cobsmith.studio.rendering import dialog, done, page
from cobsmith.studio.routes.parameters import Field, Here
from cobsmith.studio.uploads import Drop

router = APIRouter()

PAGE_SIZE = 48
_KINDS = {
    ListingKind.AGENT: "Agents",
    ListingKind.EGG: "Eggs",
    ListingKind.CREATURE: "Creatures",
    ListingKind.BLUEPRINT: "Blueprints",
    ListingKind.MESSAGE: "Mail and chat",
    ListingKind.OTHER: "Other add-ons",
    ListingKind.UNREADABLE: "Damaged files",
}
_SECONDS_BETWEEN_REPORTS = 0.4


@router.get("/")
def gallery(studio: Here, q: str = "", game: str = "", kind: str = "", after: str = "") -> Response:
    home, scanner = studio.home, studio.scanner
    # Asked first: a scan that ends during the search must still make the page look again.
    scanning = scanner.running
    query = Query(
        q,
        games=tuple(each for each in Game if each == game),
        kinds=tuple(each for each in _KINDS if kind in ("", each)),
        within=home.places,
    )
    found = browse(query, size=PAGE_SIZE, after=after or None, index=home.index)
    asked = {"q": q, "game": game, "kind": kind}
    return page(
        studio,
        "collection",
        asked=asked,
        listings=found.listings,
        more=found.next and "/?" + urlencode(asked | {"after": found.next}),
        installed=studio.installed(),
        games=list(Game),
        kinds=_KINDS,
        scanning=scanning,
        notes=scanner.notes,
    )


@router.get("/scan")
def scan_progress(studio: Here) -> Response:
    scanner = studio.scanner
    scanner.wait(_SECONDS_BETWEEN_REPORTS)
    return JSONResponse({"running": scanner.running, "done": scanner.done, "total": scanner.total})


@router.post("/scan")
def look_again(studio: Here) -> Response:
    studio.scanner.notes = []
    studio.scanner.start(studio.home.places)
    return done()


@router.post("/scan/stop")
def stop_scan(studio: Here) -> Response:
    studio.scanner.cancel()
    return done()


@router.post("/scan/dismiss")
def dismiss_notes(studio: Here) -> Response:
    studio.scanner.notes = []
    return done()


@router.get("/folders")
def choose_folder(
    path: str = "", purpose: Literal["collection", "game"] = "collection"
) -> Response:
    return dialog("folders", view=look_into(path), purpose=purpose, games=list(Game))


@router.post("/folders")
def open_folder(studio: Here, path: Field) -> Response:
    studio.scanner.start([studio.home.open_folder(folder_named(path))], reports=True)
    return done(go="/")


@router.post("/folders/close")
def close_folder(studio: Here, path: Field) -> Response:
    studio.home.close_folder(Path(path))
    return done("closed; its files are untouched")


@router.post("/drops")
def start_drop(studio: Here) -> Response:
    drop = Drop(Path(mkdtemp(dir=studio.scratch)), studio.limits)
    return JSONResponse({"drop": studio.drops.add(drop)})


@router.put("/drops/{key}")
async def upload(studio: Here, request: Request, key: str, name: str) -> Response:
    drop = studio.drops.get(key)
    try:
        with drop.receiving(name, int(request.headers.get("content-length", 0))) as write:
            async for piece in request.stream():
                await run_in_threadpool(write, piece)
    except (CobsmithError, OSError):
        studio.drops.take(key).discard()
        raise
    return JSONResponse({})


@router.post("/drops/{key}/keep")
def keep_drop(studio: Here, key: str) -> Response:
    drop = studio.drops.take(key)
    try:
        studio.scanner.start([drop.keep(studio.home.dropped)], reports=True)
    finally:
        drop.discard()
    return done(go="/")
