"""`cobsmith list`"""

from pathlib import Path
from typing import Any

import click

from cobsmith.cli import output
from cobsmith.cli.game import installation_json, say_heading, with_progress
from cobsmith.cli.options import for_option, game_option, json_option, limits_option
from cobsmith.diagnostics import count, listing
from cobsmith.game.state.inventory import InventoryEntry, Status
from cobsmith.limits import Limits
from cobsmith.operations.game import Inventory, list_installed
from cobsmith.profiles.games import Game

_HEADINGS = {
    Status.INSTALLED: "Installed by cobsmith",
    Status.CHANGED: "Installed by cobsmith, and changed since",
    Status.MISSING: "Installed by cobsmith, and no longer there",
    Status.BY_HAND: "Copied in by hand, or came with the game",
    Status.DISABLED: "Disabled; `cobsmith enable` brings them back",
    Status.DOCKED: "In the docked Creatures 3",
    Status.UNREADABLE: "Cannot be read; `cobsmith doctor` says why",
}
_WIDEST_NAME = 36


@click.command("list")
@game_option
@for_option
@json_option
@limits_option
def command(game_folder: Path | None, game: Game | None, as_json: bool, limits: Limits) -> None:
    """Show the add-ons in a game, however they got there."""
    inventory = with_progress(list_installed, game_folder, game, limits=limits)()
    output.report(inventory.warnings)
    if as_json:
        addons = list(map(_as_json, inventory.addons))
        output.say_json({"game": installation_json(inventory.installation), "addons": addons})
    else:
        _show(inventory)


def _show(inventory: Inventory) -> None:
    say_heading(inventory.installation)
    width = min(_WIDEST_NAME, max((len(entry.name) for entry in inventory.addons), default=0))
    for status, heading in _HEADINGS.items():
        entries = [entry for entry in inventory.addons if entry.status is status]
        if entries:
            output.say(output.style(f"{heading} ({len(entries):,})", bold=True))
        for entry in entries:
            output.say(f"  {entry.name:<{width}}  {_detail(entry, inventory)}".rstrip())
    if not inventory.addons:
        output.say("No add-ons are installed.")
    if inventory.latest:
        output.say(f"Latest change, which `cobsmith undo` reverses: {inventory.latest.summary}")


def _detail(entry: InventoryEntry, inventory: Inventory) -> str:
    if entry.path is None:
        return count(len(entry.package.files), "loose file") if entry.package else ""
    own = inventory.installation.may_change(entry.path)
    return listing(entry.agents) + ("" if own else f" (in {entry.path.parent})")


def _as_json(entry: InventoryEntry) -> dict[str, Any]:
    package = entry.package
    files = [file for file in package.files if file.fingerprint] if package else []
    return {
        "name": entry.name,
        "agents": entry.agents,
        "status": entry.status,
        "path": None if entry.path is None else str(entry.path),
        "download": package.download if package else None,
        "installed": package.time if package else None,
        "files": [{"path": str(file.path), "role": file.role} for file in files],
    }
