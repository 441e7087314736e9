"""What is inside an add-on, whether it is in the collection or in the editor.

Agents, files and frames go by their numbers, so no stranger's name is ever part of an address.
"""

from collections.abc import Sequence

from fastapi import APIRouter, Response

from cobsmith.addon.items import Asset
from cobsmith.editor.numbered import nth
from cobsmith.editor.session import stem_of
from cobsmith.files.names import safe_name
from cobsmith.formats.sprites.records import Frame
from cobsmith.images.png import frame_to_png
from cobsmith.studio import views
from cobsmith.studio.rendering import dialog, download
from cobsmith.studio.routes.parameters import Here
from cobsmith.studio.state import Shelf, Studio
from cobsmith.studio.views import Medium

router = APIRouter(prefix="/{shelf}/{key}")


@router.get("/agents/{number}/frames/{frame}")
def portrait(studio: Here, shelf: Shelf, key: str, number: int, frame: int) -> Response:
    with studio.addon(shelf, key) as addon:
        agent = nth(addon.agents, number, "agent")
        return _png(nth(studio.frames(agent, lambda: views.portrait_of(agent)), frame, "frame"))


@router.get("/creatures/{number}/photos/{photo}")
def creature_photo(studio: Here, shelf: Shelf, key: str, number: int, photo: int) -> Response:
    with studio.addon(shelf, key) as addon:
        creature = nth(addon.creatures, number, "creature")
        return _png(nth(creature.photos, photo, "photo").frame())


@router.get("/files/{number}")
def file(studio: Here, shelf: Shelf, key: str, number: int) -> Response:
    with studio.addon(shelf, key) as addon:
        asset = nth(addon.assets, number, "file")
        if views.medium_of(asset) is Medium.SOUND:
            return download(safe_name(asset.name), asset.read(), "audio/wav")
        return download(safe_name(asset.name), asset.read())


@router.get("/files/{number}/view")
def view(studio: Here, shelf: Shelf, key: str, number: int) -> Response:
    with studio.addon(shelf, key) as addon:
        asset, address = nth(addon.assets, number, "file"), f"/{shelf}/{key}/files/{number}"
        if views.medium_of(asset) is Medium.SPRITE:
            return dialog("sprite", asset=asset, address=address, frames=_frames(studio, asset))
        return dialog("text", asset=asset, address=address, text=views.text_of(asset))


@router.get("/files/{number}/frames/{frame}")
def sprite_frame(studio: Here, shelf: Shelf, key: str, number: int, frame: int) -> Response:
    with studio.addon(shelf, key) as addon:
        return _png(nth(_frames(studio, nth(addon.assets, number, "file")), frame, "frame"))


@router.get("/project")
def project(studio: Here, shelf: Shelf, key: str) -> Response:
    with studio.addon(shelf, key) as addon:
        return download(f"{stem_of(addon)} project.zip", views.project_zip(addon))


def _frames(studio: Studio, asset: Asset) -> Sequence[Frame]:
    return studio.frames(asset, lambda: views.frames_of(asset))


def _png(frame: Frame) -> Response:
    return Response(frame_to_png(frame), media_type="image/png")
