"""Disabling and enabling add-ons in My game, and its sets."""

from pathlib import Path
from tempfile import mkdtemp

from fastapi import APIRouter, Response
from fastapi.responses import FileResponse

from cobsmith.diagnostics import count
from cobsmith.errors import OverwriteError
from cobsmith.files.names import safe_name
from cobsmith.operations import sets
from cobsmith.studio.orders import EnableOrder, SetOrder
from cobsmith.studio.plans import game_at, offer, offer_order
from cobsmith.studio.rendering import dialog, done
from cobsmith.studio.routes.parameters import Field, Here, Switch, Watched

router = APIRouter()


@router.post("/game/disable")
def disable(studio: Here, progress: Watched, root: Field, name: Field) -> Response:
    game = game_at(studio, root)
    plan = sets.plan_disable([name], game.root, game.game, limits=studio.limits, progress=progress)
    return offer(studio, plan, "Disable", {"post": "/game/disable", "name": name})


@router.post("/game/enable")
def enable(studio: Here, progress: Watched, root: Field, name: Field) -> Response:
    return offer_order(studio, EnableOrder(game_at(studio, root), name), progress)


@router.post("/game/sets/save")
def save(
    studio: Here, progress: Watched, root: Field, name: Field, force: Switch = False
) -> Response:
    game = game_at(studio, root)
    try:
        found = sets.save_set(
            name, game.root, game.game, force=force, limits=studio.limits, progress=progress
        )
    except OverwriteError:
        return dialog("replace_set", root=root, name=name)
    [saved] = found.sets
    return done(f'saved "{saved.saved.name}", with {count(len(saved.found), "add-on")}')


@router.post("/game/sets/use")
def use(studio: Here, progress: Watched, root: Field, name: Field) -> Response:
    return offer_order(studio, SetOrder(game_at(studio, root), name), progress)


@router.post("/game/sets/delete")
def delete(studio: Here, root: Field, name: Field) -> Response:
    game = game_at(studio, root)
    deleted = sets.delete_set(name, game.root, game.game)
    return done(f'deleted the set "{deleted.name}"; no add-on was touched')


@router.post("/game/sets/export")
def export(studio: Here, progress: Watched, root: Field, name: Field) -> Response:
    """The zip is made first, so that the player reads what it lacks before passing it on."""
    game = game_at(studio, root)
    path = Path(mkdtemp(dir=studio.scratch), "set.zip")
    exported = sets.export_set(
        name, path, game.root, game.game, limits=studio.limits, progress=progress
    )
    key = studio.exports.add(exported)
    return dialog("export", exported=exported, key=key, size=path.stat().st_size)


@router.get("/game/sets/exports/{key}")
def fetch_export(studio: Here, key: str) -> Response:
    exported = studio.exports.get(key)
    return FileResponse(exported.path, filename=safe_name(f"{exported.name}.zip"))
