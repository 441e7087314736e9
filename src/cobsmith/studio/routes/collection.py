"""The collection, which is the part of the library that lies in the studio's open folders.

These routes show it as a gallery, and open, close and scan its folders.
"""

from pathlib import Path
from typing import Literal
from urllib.parse import urlencode

from fastapi import APIRouter, Response
from fastapi.responses import JSONResponse

from cobsmith.library.records import ListingKind, Query
from cobsmith.operations.library.compare import gallery
from cobsmith.profiles.games import Game
from cobsmith.studio.folder_picker import folder_named, look_into
from cobsmith.studio.rendering import dialog, done, page
from cobsmith.studio.routes.parameters import Field, Here

router = APIRouter()

PAGE_SIZE = 48
_MOST_PAGES = 250
_KINDS = {
    ListingKind.AGENT: "Agents",
    ListingKind.EGG: "Eggs",
    ListingKind.CREATURE: "Creatures",
    ListingKind.BLUEPRINT: "Blueprints",
    ListingKind.MESSAGE: "Mail and chat",
    ListingKind.OTHER: "Other add-ons",
    ListingKind.FILE: "Breeds and loose files",
    ListingKind.UNREADABLE: "Files not read",
}
_SECONDS_BETWEEN_REPORTS = 0.4


@router.get("/")
def show(
    studio: Here, q: str = "", game: str = "", kind: str = "", after: str = "", pages: int = 1
) -> Response:
    """`pages` is how many the player had unrolled, so that Back finds the same gallery."""
    home, scanner = studio.home, studio.scanner
    # Asked first: a scan that ends during the search must still make the page look again.
    scanning = scanner.running
    query = Query(
        q,
        games=tuple(each for each in Game if each == game),
        kinds=tuple(each for each in _KINDS if kind in ("", each)),
        within=home.present,
    )
    size = PAGE_SIZE * min(max(pages, 1), _MOST_PAGES)
    found = gallery(query, size=size, after=after or None, index=home.index)
    report = studio.dropped.report()
    reported = {problem.at.file for outcome in report for problem in outcome.problems}
    asked = {"q": q, "game": game, "kind": kind}
    return page(
        studio,
        "collection",
        asked=asked,
        cards=found.cards,
        more=found.next and "/?" + urlencode(asked | {"after": found.next}),
        installed=studio.installed(),
        games=list(Game),
        kinds=_KINDS,
        scanning=scanning,
        notes=[note for note in scanner.notes if note.at.file not in reported],
        report=report,
        drop_folder=studio.dropped.latest_folder,
        removed=studio.dropped.removed,
    )


@router.get("/scan")
def scan_progress(studio: Here) -> Response:
    scanner = studio.scanner
    scanner.wait(_SECONDS_BETWEEN_REPORTS)
    return JSONResponse({"running": scanner.running, "done": scanner.done, "total": scanner.total})


@router.post("/scan")
def look_again(studio: Here) -> Response:
    studio.scanner.notes = []
    studio.dropped.dismiss()
    studio.scanner.start(studio.home.places)
    return done()


@router.post("/scan/stop")
def stop_scan(studio: Here) -> Response:
    studio.scanner.cancel()
    return done()


@router.post("/scan/dismiss")
def dismiss_notes(studio: Here) -> Response:
    studio.dropped.dismiss()
    studio.scanner.notes = []
    return done()


@router.get("/folders")
def choose_folder(
    path: str = "", purpose: Literal["collection", "game"] = "collection", replace: str = ""
) -> Response:
    return dialog(
        "folders", view=look_into(path), purpose=purpose, replace=replace, games=list(Game)
    )


@router.post("/folders")
def open_folder(studio: Here, path: Field, replace: Field = "") -> Response:
    """`replace` is where the folder was before it was moved."""
    home = studio.home
    folder = home.open_folder(folder_named(path))
    if Path(replace) in home.missing:
        home.close_folder(Path(replace))
    studio.dropped.dismiss()
    studio.scanner.start([folder], reports=True)
    return done(go="/")


@router.post("/folders/close")
def close_folder(studio: Here, path: Field) -> Response:
    studio.home.close_folder(Path(path))
    return done("closed; its files are untouched")
