"""`cobsmith demo`"""

from pathlib import Path

import click

from cobsmith.cli import output
from cobsmith.cli.info.text import show_addon
from cobsmith.cli.options import PATH, force_option


@click.command("demo")
@click.argument("folder", metavar="[DIR]", type=PATH, default="cobsmith-demo")
@force_option
def command(folder: Path, force: bool) -> None:
    """Build three example toys and show them.

    There is one for Creatures 1, one for Creatures 2, and one for Creatures 3 and Docking Station.
    Each is a project in DIR (cobsmith-demo by default), with the add-on in its build folder.
    Files that you have changed there are kept, unless you pass --force.
    """
    from cobsmith.operations.new import demo

    result = demo(folder, force=force)
    for addon in result.addons:
        show_addon(addon)
        output.say()
    output.report(result.warnings)
    project = result.projects[-1]
    output.say("The toys are in ", output.style(str(folder), bold=True), ". Things to try next:")
    suggestions = {
        "See them move, in your browser": output.command_line("studio", folder),
        "Edit a script or a PNG, then rebuild": output.command_line("build", project),
        "Look for faults": output.command_line("check", project),
        "Start a toy of your own": output.command_line("new", "my_toy", "--for", "ds"),
    }
    for purpose, line in suggestions.items():
        output.say(f"  {purpose:<38}", line)
