"""`cobsmith sets`"""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from cobsmith.cli import output
from cobsmith.cli.game import (
    Consent,
    installation_json,
    left_out_json,
    plan_options,
    run_plan,
    say_heading,
    say_left_out,
    with_progress,
)
from cobsmith.cli.options import (
    for_option,
    force_option,
    game_option,
    json_option,
    limits_option,
    output_file,
)
from cobsmith.diagnostics import count, listing
from cobsmith.game.ledger.plan import Decisions
from cobsmith.game.sets.members import ResolvedSet
from cobsmith.limits import Limits
from cobsmith.operations import sets
from cobsmith.profiles.games import Game


def _game_options(function: Callable[..., None]) -> Callable[..., None]:
    return game_option(for_option(json_option(function)))


@click.group("sets")
def command() -> None:
    """Keep named selections of add-ons, switch between them, and share them."""


@command.command("save")
@click.argument("name")
@click.option("--force", is_flag=True, help="Replace a set of that name.")
@_game_options
@limits_option
def save_command(name: str, as_json: bool, **options: Any) -> None:
    """Give a name to the add-ons that are enabled now."""
    found = with_progress(sets.save_set, name, **options)()
    output.report(found.warnings)
    [saved] = found.sets
    if as_json:
        output.say_json({"game": installation_json(found.installation), **_as_json(saved)})
    else:
        output.say(f'Saved "{saved.saved.name}", with {count(len(saved.found), "add-on")}.')


@command.command("use")
@click.argument("name")
@click.option("--force", is_flag=True, help="Go ahead despite a clash.")
@click.option("--settle", is_flag=True, help="Change an add-on that clashes, to keep both.")
@plan_options
def use_command(
    name: str,
    settle: bool,
    game_folder: Path | None,
    game: Game | None,
    limits: Limits,
    **consent: bool,
) -> None:
    """Enable a set's add-ons, and disable all others.

    It is one change, which `undo` reverses. Exits with 1 over a clash, and when an add-on of the
    set is no longer in the game; the rest of the set is then used all the same.
    """
    make_plan = with_progress(
        sets.plan_use_set,
        name,
        game_folder,
        game,
        decisions=Decisions(settle=settle),
        limits=limits,
    )
    run_plan(make_plan, Consent(**consent))


@command.command("delete")
@click.argument("name")
@game_option
@for_option
def delete_command(name: str, game_folder: Path | None, game: Game | None) -> None:
    """Forget a set. Its add-ons stay as they are."""
    deleted = sets.delete_set(name, game_folder, game)
    output.say(f'Deleted the set "{deleted.name}". No add-on was touched.')


@command.command("list")
@_game_options
@limits_option
def list_command(as_json: bool, **options: Any) -> None:
    """Show a game's sets, and which of them is in use."""
    found = with_progress(sets.list_sets, **options)()
    output.report(found.warnings)
    if as_json:
        listed = list(map(_as_json, found.sets))
        output.say_json({"game": installation_json(found.installation), "sets": listed})
        return
    say_heading(found.installation)
    for each in found.sets:
        size = count(len(each.saved.members), "add-on")
        output.say(output.style(each.saved.name, bold=True), f" ({size}{', in use' * each.in_use})")
        if each.found:
            output.say(f"  {listing((entry.name for entry in each.found), 8)}")
        if each.missing:
            output.say(f"  No longer in the game: {listing(m.name for m in each.missing)}")
    if not found.sets:
        output.say("There are no sets. `cobsmith sets save NAME` makes one of what is enabled now.")


@command.command("export")
@click.argument("name")
@click.option(
    "-o",
    "--output",
    "path",
    metavar="ZIP",
    type=output_file,
    required=True,
    help="The zip to write.",
)
@force_option
@_game_options
@limits_option
def export_command(name: str, path: Path, as_json: bool, **options: Any) -> None:
    """Write a set as a zip, which `install` takes on another computer.

    The zip holds each add-on as it is in this game, with its loose files. Exits with 1 if
    something of the set is gone or damaged; the zip then has the rest.
    """
    exported = with_progress(sets.export_set, name, path, **options)()
    output.report(exported.warnings)
    if as_json:
        written = {"path": str(path), "addons": exported.addons, "files": exported.files}
        left_out = left_out_json(exported.left_out)
        output.say_json({"name": exported.name, **written, "left_out": left_out})
    else:
        say_left_out(exported.left_out)
        addons, files = count(len(exported.addons), "add-on"), count(len(exported.files), "file")
        output.say(f"Wrote {path}: {addons} in {files}.")
    if exported.left_out:
        raise click.exceptions.Exit(output.ANSWER_IS_NO)


def _as_json(resolved: ResolvedSet) -> dict[str, Any]:
    return {
        "name": resolved.saved.name,
        "saved": resolved.saved.time,
        "in_use": resolved.in_use,
        "addons": [entry.name for entry in resolved.found],
        "missing": [member.name for member in resolved.missing],
    }
