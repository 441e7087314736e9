"""My game, and everything that changes a game. Each change is shown as a plan before it is made."""

from pathlib import Path
from tempfile import mkdtemp

from fastapi import APIRouter, Response

from cobsmith.addon.addon import AddOn
from cobsmith.diagnostics import Diagnostic, listing
from cobsmith.editor.code import nth
from cobsmith.errors import CobsmithError, as_error
from cobsmith.files.names import safe_name
from cobsmith.game.installation import Installation
from cobsmith.game.ledger.plan import Plan
from cobsmith.game.live.address import GameAddress
from cobsmith.game.state.packed_files import suits
from cobsmith.operations.doctor import doctor
from cobsmith.operations.game import (
    apply_plan,
    list_installed,
    plan_install,
    plan_undo,
    plan_uninstall,
)
from cobsmith.operations.inject import eject, inject
from cobsmith.profiles.games import Game, titles
from cobsmith.rules.registry import is_clash
from cobsmith.studio.folder_picker import folder_named
from cobsmith.studio.rendering import dialog, done, page
from cobsmith.studio.routes.parameters import Field, Here, Number, Switch
from cobsmith.studio.state import Shelf, Studio
from cobsmith.studio.views import is_zipped

router = APIRouter()


@router.get("/game")
def show(studio: Here) -> Response:
    if not studio.home.games:
        return page(studio, "game", game=None)
    game = studio.home.games[0]
    try:
        inventory = list_installed(game.root, game.game, limits=studio.limits)
        checkup = doctor(None, game.root, game.game, limits=studio.limits)
    except (CobsmithError, OSError) as error:
        return page(studio, "game", game=game, trouble=as_error(error).diagnostics)
    return page(
        studio,
        "game",
        game=game,
        trouble=[],
        inventory=inventory,
        checkup=checkup,
        clashes=[finding for finding in checkup.findings if is_clash(finding)],
        others=[finding for finding in checkup.findings if not is_clash(finding)],
    )


@router.post("/game")
def choose(studio: Here, path: Field, game: Field = "") -> Response:
    kind = next((each for each in Game if each == game), None)
    studio.home.choose_game(folder_named(path), kind)
    return done(go="/game")


@router.post("/game/repair")
def fix(studio: Here, root: Field) -> Response:
    game = _game_at(studio, root)
    return _offer(studio, doctor(None, game.root, game.game, limits=studio.limits).fixes, "Fix")


@router.post("/game/undo")
def undo(studio: Here, root: Field) -> Response:
    game = _game_at(studio, root)
    return _offer(studio, plan_undo(game.root, game.game, limits=studio.limits), "Undo")


@router.post("/game/uninstall")
def uninstall(studio: Here, root: Field, name: Field) -> Response:
    game = _game_at(studio, root)
    plan = plan_uninstall([name], game.root, game.game, limits=studio.limits)
    return _offer(studio, plan, "Uninstall")


@router.post("/{shelf}/{key}/install")
def install(studio: Here, shelf: Shelf, key: str, whole: Switch = False) -> Response:
    """`whole` installs all of the zip that the add-on came in."""
    with studio.addon(shelf, key) as addon:
        game = _game_for(studio, addon)
        if whole and shelf is Shelf.ADDONS and is_zipped(found := studio.listing(key)):
            paths = [Path(found.download)]
        else:
            paths = _stage(studio, addon)
    return _offer(
        studio, plan_install(paths, game.root, game.game, limits=studio.limits), "Install"
    )


@router.post("/plans/{key}")
def carry_out(studio: Here, key: str, force: Switch = False) -> Response:
    plan = studio.plans.take(key)
    try:
        apply_plan(plan, force=force)
    finally:
        studio.game_changed()
    return done(f"done: {plan.summary}")


@router.post("/{shelf}/{key}/inject")
def into_world(
    studio: Here, shelf: Shelf, key: str, agent: Number = 0, force: Switch = False
) -> Response:
    path, address, name = _injection(studio, shelf, key, agent)
    result = inject(path, address, agents=[name], force=force, limits=studio.limits)
    if result.refusals:
        again = f"/{shelf}/{key}/inject"
        return dialog("not_injected", result=result, again=again, agent=agent)
    return _report(f"injected {listing(result.names)}", result.warnings, result.output)


@router.post("/{shelf}/{key}/eject")
def out_of_world(studio: Here, shelf: Shelf, key: str, agent: Number = 0) -> Response:
    path, address, name = _injection(studio, shelf, key, agent)
    result = eject(path, address, agents=[name], limits=studio.limits)
    return _report(f"ejected {listing(result.names)}", result.warnings, result.output)


def _injection(studio: Studio, shelf: Shelf, key: str, agent: int) -> tuple[Path, GameAddress, str]:
    """The file, the game's address and the agent's name, as `inject` and `eject` take them."""
    if studio.home.is_demo:
        raise CobsmithError(
            "the demo's practice games cannot run, so there is no world to reach",
            remedy="with a real game running, this button works on the world that is open",
        )
    with studio.addon(shelf, key) as addon:
        game = _game_for(studio, addon)
        name = nth(addon.agents, agent, "agent").name.strip() or addon.file_name
        return _stage(studio, addon)[0], GameAddress(game.game, game.root), name


def _game_for(studio: Studio, addon: AddOn) -> Installation:
    """The first of the player's games that can use the add-on."""
    found = next((game for game in studio.home.games if suits(addon, game)), None)
    if found is None:
        raise CobsmithError(
            f"this is for {titles(addon.usable_games)}, and no such game has been found",
            remedy="open My game and show where yours is",
        )
    return found


def _stage(studio: Studio, addon: AddOn) -> list[Path]:
    """Write the add-on, and what goes beside it, for the operations that take files."""
    return addon.save(Path(mkdtemp(dir=studio.scratch), safe_name(addon.file_name)))


def _report(summary: str, warnings: list[Diagnostic], output: str) -> Response:
    if warnings or output.strip():
        return dialog("report", summary=summary, warnings=warnings, output=output)
    return done(summary)


def _game_at(studio: Studio, root: str) -> Installation:
    """A page names its game, since another tab may have chosen a different game."""
    found = next((game for game in studio.home.games if str(game.root) == root), None)
    if found is None:
        raise CobsmithError("this is not one of your games", remedy="choose it in My game")
    return found


def _offer(studio: Studio, plan: Plan, verb: str) -> Response:
    return dialog("plan", plan=plan, key=studio.plans.add(plan), verb=verb)
