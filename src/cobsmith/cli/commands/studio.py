"""`cobsmith studio`"""

import threading
from contextlib import ExitStack, suppress
from pathlib import Path

import click

from cobsmith.cli import output
from cobsmith.cli.options import PATH, game_option, limits_option, zip_encoding_option
from cobsmith.limits import Limits


@click.command("studio")
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=PATH)
@game_option
@click.option(
    "--port",
    type=click.IntRange(0, 65_535),
    default=0,
    metavar="N",
    help="The port to listen on. 0, the default, picks a free one.",
)
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@click.option("--demo", is_flag=True, help="Open on the examples and on practice games.")
@zip_encoding_option
@limits_option
def command(
    paths: tuple[Path, ...],
    game_folder: Path | None,
    port: int,
    no_browser: bool,
    demo: bool,
    limits: Limits,
) -> None:
    """Browse, edit and install add-ons in your web browser.

    Each PATH is a file, folder or zip to show in the collection. The studio can be reached from
    this computer only, at the address that it prints, and runs until you choose Quit on its
    page or press Ctrl+C.
    """
    import webbrowser

    from cobsmith.studio.running import first_studio
    from cobsmith.studio.server import open_studio, until_interrupted

    if demo and game_folder:
        raise click.UsageError("--demo keeps to its practice games, so it takes no --game")
    opening = open_studio(list(paths), game_folder, port=port, demo=demo, limits=limits)
    with opening as server, until_interrupted(), ExitStack() as stack:
        # A double click is to open this studio, unless another was there first.
        with suppress(OSError):  # The address is printed, so this studio can do without a record.
            if not demo and (announce := stack.enter_context(first_studio())):
                announce(server.door)
        output.say(server.address)
        output.tell("The studio is open at that address. Press Ctrl+C here to close it.")
        if not no_browser:
            threading.Thread(target=webbrowser.open, args=[server.address], daemon=True).start()
        try:
            server.run()
        finally:
            for notice in server.studio.unsaved_notices():
                output.tell(notice)
