"""My game, and the changes that are made there. Each is shown as a plan before it is made."""

import json
from pathlib import Path
from typing import Any

from fastapi import APIRouter, Response

from cobsmith.addon.breed.picture import line_up
from cobsmith.diagnostics import Diagnostic
from cobsmith.editor.numbered import nth
from cobsmith.errors import CobsmithError, as_error
from cobsmith.game.installation import Installation
from cobsmith.game.live.address import GameAddress
from cobsmith.game.state.breeds import Slot
from cobsmith.operations.breeds import list_slots
from cobsmith.operations.doctor import doctor, plan_settling
from cobsmith.operations.game import (
    apply_plan,
    list_installed,
    plan_undo,
    plan_uninstall,
)
from cobsmith.operations.inject import eject, inject
from cobsmith.operations.sets import list_sets
from cobsmith.profiles.games import Game, titles
from cobsmith.remedies import Means, values_for
from cobsmith.rules.registry import is_clash
from cobsmith.studio.breeds import body_view, picture_reply
from cobsmith.studio.clashes import Sides
from cobsmith.studio.folder_picker import folder_named
from cobsmith.studio.installs import as_installed
from cobsmith.studio.plans import game_at, game_for, installed_in, offer, pages_of, stage
from cobsmith.studio.rendering import dialog, done, page
from cobsmith.studio.routes.parameters import Field, Here, Number, Strings, Switch, Watched
from cobsmith.studio.standings import addon_standings
from cobsmith.studio.state import Shelf, Studio

router = APIRouter()


@router.get("/game")
def show(studio: Here, progress: Watched) -> Response:
    games = studio.home.games
    if not games:
        return page(studio, "game", game=None)
    game = games[0]
    try:
        inventory = list_installed(game.root, game.game, limits=studio.limits, progress=progress)
        checkup = doctor(None, game.root, game.game, limits=studio.limits, progress=progress)
        slots = list_slots(game.root, game.game, limits=studio.limits)
    except (CobsmithError, OSError) as error:
        trouble = as_error(error).diagnostics
        return page(studio, "game", game=game, trouble=trouble, gone=not game.root.is_dir())
    addons = [as_installed(entry, game, games) for entry in inventory.addons]
    return page(
        studio,
        "game",
        game=game,
        trouble=[],
        inventory=inventory,
        addons=addons,
        by_path={str(each.entry.path): each for each in addons},
        pages=pages_of(addons),
        checkup=checkup,
        sides=Sides(game, addons),
        slots=slots,
        **_sets_of(studio, game),
        clashes=[finding for finding in checkup.findings if is_clash(finding)],
        others=[finding for finding in checkup.findings if not is_clash(finding)],
    )


def _sets_of(studio: Studio, game: Installation) -> dict[str, Any]:
    """Sets that cannot be read leave the rest of the page in working order."""
    try:
        return {
            "sets": list_sets(game.root, game.game, limits=studio.limits).sets,
            "set_trouble": [],
        }
    except (CobsmithError, OSError) as error:
        return {"sets": [], "set_trouble": as_error(error).diagnostics}


@router.get("/game/breeds/{code}")
def slot(studio: Here, root: str, code: str) -> Response:
    found = _slot_in(studio, root, code)
    return dialog("slot", slot=found, body=found.body and body_view(found.body), root=root)


@router.get("/game/breeds/{code}/picture")
def slot_picture(studio: Here, root: str, code: str) -> Response:
    body = _slot_in(studio, root, code).body
    return picture_reply(line_up([body] if body else []))


def _slot_in(studio: Studio, root: str, code: str) -> Slot:
    game = game_at(studio, root)
    slots = list_slots(game.root, game.game, limits=studio.limits)
    if found := next((each for each in slots if each.breed.code == code), None):
        return found
    raise CobsmithError("this game has no such slot")


@router.post("/game")
def choose(studio: Here, path: Field, game: Field = "") -> Response:
    kind = next((each for each in Game if each == game), None)
    try:
        studio.home.choose_game(folder_named(path), kind)
    except CobsmithError as error:
        if found := values_for(error.diagnostics[0].remedy, Means.FOUND_GAME):
            return dialog("games", found=found)
        raise
    return done(go="/game")


@router.post("/game/forget")
def forget(studio: Here, root: Field) -> Response:
    studio.home.forget_game(root)
    return done("forgotten; no file was touched", go="/game")


@router.post("/game/repair")
def fix(studio: Here, progress: Watched, root: Field) -> Response:
    game = game_at(studio, root)
    plan = doctor(None, game.root, game.game, limits=studio.limits, progress=progress).fixes
    return offer(studio, plan, "Fix", {"post": "/game/repair"})


@router.post("/game/undo")
def undo(studio: Here, progress: Watched, root: Field) -> Response:
    game = game_at(studio, root)
    plan = plan_undo(game.root, game.game, limits=studio.limits, progress=progress)
    return offer(studio, plan, "Undo", {"post": "/game/undo"})


@router.post("/game/uninstall")
def uninstall(studio: Here, progress: Watched, root: Field, name: Field) -> Response:
    game = game_at(studio, root)
    plan = plan_uninstall([name], game.root, game.game, limits=studio.limits, progress=progress)
    return offer(studio, plan, "Uninstall", {"post": "/game/uninstall", "name": name})


@router.post("/game/uninstall-all")
def uninstall_all(studio: Here, progress: Watched, root: Field) -> Response:
    game = game_at(studio, root)
    plan = plan_uninstall(None, game.root, game.game, limits=studio.limits, progress=progress)
    staying = [
        each.entry.name for _, each in studio.installs.of(game) or () if not each.entry.package
    ]
    return offer(studio, plan, "Uninstall", {"post": "/game/uninstall-all"}, staying=staying)


@router.post("/game/keep")
def keep_one(studio: Here, progress: Watched, root: Field, files: Strings) -> Response:
    """`files` are the sides of a clash that go."""
    game = game_at(studio, root)
    names = Sides(game, installed_in(studio, game)).owners(files)
    plan = plan_uninstall(names, game.root, game.game, limits=studio.limits, progress=progress)
    return offer(studio, plan, "Uninstall", {"post": "/game/keep", "files": json.dumps(files)})


@router.post("/game/settle")
def keep_both(studio: Here, progress: Watched, root: Field, files: Strings = ()) -> Response:
    """`files` are the sides that may change. Without any, every clash is settled."""
    game = game_at(studio, root)
    plan = plan_settling(
        (), game.root, game.game, change=files, limits=studio.limits, progress=progress
    )
    return offer(studio, plan, "Settle", {"post": "/game/settle", "files": json.dumps(files)})


@router.post("/plans/{key}")
def carry_out(studio: Here, progress: Watched, key: str, force: Switch = False) -> Response:
    plan = studio.plans.take(key)
    try:
        apply_plan(plan, force=force, progress=progress)
    finally:
        studio.game_changed()
    return done(f"done: {plan.summary}")


@router.post("/{shelf}/{key}/inject")
def into_world(
    studio: Here, shelf: Shelf, key: str, agent: Number = 0, force: Switch = False, root: Field = ""
) -> Response:
    path, address, name = _injection(studio, shelf, key, agent, root)
    result = inject(path, address, agents=[name], force=force, limits=studio.limits)
    if result.refusals:
        again = f"/{shelf}/{key}/inject"
        return dialog("not_injected", result=result, again=again, agent=agent, root=root)
    return _report(result.summary, result.warnings, result.output)


@router.post("/{shelf}/{key}/eject")
def out_of_world(
    studio: Here, shelf: Shelf, key: str, agent: Number = 0, root: Field = ""
) -> Response:
    path, address, name = _injection(studio, shelf, key, agent, root)
    result = eject(path, address, agents=[name], limits=studio.limits)
    return _report(result.summary, result.warnings, result.output)


def _injection(
    studio: Studio, shelf: Shelf, key: str, agent: int, root: str
) -> tuple[Path, GameAddress, str]:
    """The file, the game's address and the agent's name, as `inject` and `eject` take them."""
    if studio.home.is_demo:
        raise CobsmithError(
            "the demo's practice games cannot run, so there is no world to reach",
            remedy="with a real game running, this button works on the world that is open",
        )
    with studio.addon(shelf, key) as addon:
        game = game_for(studio, root, addon_standings(studio, addon), titles(addon.usable_games))
        name = nth(addon.agents, agent, "agent").name.strip() or addon.file_name
        return stage(studio, addon)[0], GameAddress(game.game, game.root), name


def _report(summary: str, warnings: list[Diagnostic], output: str) -> Response:
    if warnings or output.strip():
        return dialog("report", summary=summary, warnings=warnings, output=output)
    return done(summary)
