"""`cobsmith unpack`"""

from pathlib import Path

import click

from cobsmith.cli import output
from cobsmith.cli.options import PATH, encoding_option, force_option, limits_option
from cobsmith.limits import Limits
from cobsmith.operations.unpack import unpack


@click.command("unpack")
@click.argument("file", type=PATH)
@click.option("-o", "--output", "folder", type=PATH, metavar="DIR", help="Default: FILE's stem.")
@click.option("--raw", is_flag=True, help="Keep sprites in game format.")
@click.option(
    "--as",
    "form",
    type=click.Choice(["project", "source"]),
    default="project",
    help="With source: PRAY source or CAOS2Cob, for other compilers.",
)
@click.option("--salvage", is_flag=True, help="Save what is intact in a damaged file.")
@encoding_option
@force_option
@limits_option
def command(
    file: Path,
    folder: Path | None,
    raw: bool,
    form: str,
    salvage: bool,
    encoding: str,
    force: bool,
    limits: Limits,
) -> None:
    """Take an add-on or a sprite apart into a folder that you can edit.

    Building that folder unchanged gives the same file again, byte for byte.
    """
    with output.progress_bar("Unpacking") as progress:
        result = unpack(
            file,
            folder,
            raw=raw,
            as_source=form == "source",
            salvage=salvage,
            encoding=encoding,
            force=force,
            limits=limits,
            progress=progress,
        )
    output.report([*result.warnings, *result.lost])
    addon, agents = result.addon, len(result.addon.agents)
    held = {"agent": agents, "tag block": len(addon.items) - agents, "file": len(addon.assets)}
    summary = output.counts(held) or "nothing"
    verb = "Salvaged" if result.lost else "Unpacked"
    output.say(f"{verb} {summary} into ", output.style(str(result.folder), bold=True))
