"""Files that are dropped on the studio: taking them in, listing them, and removing them."""

from pathlib import Path
from tempfile import mkdtemp

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse

from cobsmith.errors import CobsmithError, as_error
from cobsmith.library.records import Listing, without_checksum
from cobsmith.operations.library.compare import versions
from cobsmith.studio.drops import Removal
from cobsmith.studio.outcomes import outcomes_of
from cobsmith.studio.rendering import dialog, done, page
from cobsmith.studio.routes.parameters import Field, Here, Switch
from cobsmith.studio.state import Studio
from cobsmith.studio.uploads import Drop

router = APIRouter()

_DROPS_ON_A_PAGE = 20


@router.post("/drops")
def start_drop(studio: Here) -> Response:
    drop = Drop(Path(mkdtemp(dir=studio.scratch)), studio.limits)
    return JSONResponse({"drop": studio.drops.add(drop)})


@router.put("/drops/{key}")
async def upload(
    studio: Here, request: Request, key: str, name: str, alone: bool = False, modified: int = 0
) -> Response:
    """A file that is refused ends the drop, unless it is to be judged `alone`.

    `modified` is the file's date, in milliseconds, which helps to tell the newer of two versions.
    """
    drop = studio.drops.get(key)
    try:
        with drop.receiving(name, int(request.headers.get("content-length", 0)), modified) as write:
            async for piece in request.stream():
                await run_in_threadpool(write, piece)
    except (CobsmithError, OSError) as error:
        if not alone:
            studio.drops.take(key).discard()
            raise
        drop.refused.append((name, as_error(error).diagnostics[0]))
    return JSONResponse({})


@router.post("/drops/{key}/keep")
def keep_drop(studio: Here, key: str) -> Response:
    drop = studio.drops.take(key)
    try:
        studio.dropped.keep(drop)
    finally:
        drop.discard()
    return done(go="/")


@router.get("/dropped")
def show(studio: Here, start: int = 0) -> Response:
    scanning = studio.scanner.running
    folders = studio.dropped.folders()[max(start, 0) :]
    return page(
        studio,
        "dropped",
        drops=[
            (folder, without_checksum(folder.name), outcomes_of(folder, studio.home, studio.limits))
            for folder in folders[:_DROPS_ON_A_PAGE]
        ],
        more=start + _DROPS_ON_A_PAGE if folders[_DROPS_ON_A_PAGE:] else None,
        removed=studio.dropped.removed,
        scanning=scanning,
    )


@router.post("/dropped/remove")
def remove_file(studio: Here, path: Field, purpose: Field = "list") -> Response:
    """`path` is a dropped file, or the folder of a drop."""
    chosen = Path(path)
    studio.dropped.remove(without_checksum(chosen.name), studio.dropped.files_at(chosen), {})
    return _removed(purpose)


@router.post("/dropped/restore")
def restore(studio: Here) -> Response:
    return done(f"put back {studio.dropped.restore().title}")


@router.post("/dropped/dismiss")
def dismiss_removal(studio: Here) -> Response:
    studio.dropped.removed = None
    return done()


@router.get("/addons/{key}/remove")
def offer_removal(studio: Here, key: str, purpose: str = "page") -> Response:
    listing = studio.listing(key)
    removals, kept = _all_removals(studio, listing)
    return dialog("remove", listing=listing, removals=removals, kept=kept, purpose=purpose)


@router.post("/addons/{key}/remove")
def remove_addon(
    studio: Here, key: str, whole: Switch = False, purpose: Field = "page"
) -> Response:
    """With `whole`, every dropped copy and version goes too."""
    listing = studio.listing(key)
    removals = _all_removals(studio, listing)[0] if whole else [studio.dropped.removal(listing)]
    files = [file for each in removals for file in each.files]
    members = {each.files[0]: each.members for each in removals if each.members}
    studio.dropped.remove(listing.source_name, files, members)
    return _removed(purpose)


def _all_removals(studio: Studio, listing: Listing) -> tuple[list[Removal], list[Listing]]:
    """A removal for each dropped file with a copy or a version, and the copies that must stay."""
    home = studio.home
    found = versions(listing.id, within=home.present, index=home.index).listings
    dropped: dict[str, Listing] = {}
    for each in found:
        if home.was_dropped(each.download):
            dropped.setdefault(each.download, each)
    removals = [studio.dropped.removal(each, found) for each in dropped.values() or [listing]]
    return removals, [each for each in found if each.download not in dropped]


def _removed(purpose: str) -> Response:
    """`purpose` says what asked. The page of a removed add-on has to be left."""
    return done(go="/" if purpose == "page" else None)
