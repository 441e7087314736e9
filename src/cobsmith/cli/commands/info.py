"""`cobsmith info`"""

from dataclasses import replace
from pathlib import Path

import click

from cobsmith.cli import output
from cobsmith.cli.info.text import show_addon
from cobsmith.cli.options import PATH, force_option, json_option, limits_option, output_file
from cobsmith.diagnostics import Diagnostic, Severity
from cobsmith.limits import Limits
from cobsmith.operations.info import draw_breeds, inspect


@click.command("info")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=PATH)
@json_option
@click.option(
    "--encoding",
    metavar="NAME",
    help="Read text, and names in zips, in this encoding where it is valid, such as cp932.",
)
@click.option(
    "--picture",
    type=output_file,
    metavar="PNG",
    help="Draw the breeds as standing creatures, at each sex and life stage.",
)
@force_option
@limits_option
def command(
    paths: tuple[Path, ...],
    as_json: bool,
    encoding: str | None,
    picture: Path | None,
    force: bool,
    limits: Limits,
) -> None:
    """Show what is inside add-ons.

    Each PATH is a file, a folder or a zip. Files are recognised by their content, and the
    loose files of a breed by their names.
    """
    limits, encoding = replace(limits, zip_encoding=encoding), encoding or "utf-8"
    files, shown, failed = [], False, False
    breeds = []
    for result in inspect(paths, limits):
        if picture and not isinstance(result, Diagnostic) and result.has_breed:
            breeds.append(result)
        if isinstance(result, Diagnostic):
            output.report([result])
            failed = failed or result.severity is Severity.ERROR
        elif as_json:
            from cobsmith.cli.info.data import describe_addon

            files.append(describe_addon(result, encoding))
        else:
            if shown:
                output.say()
            show_addon(result, encoding)
            shown = True
    if as_json:
        output.say_json({"files": files})
    if picture and not failed:
        draw_breeds(breeds, picture, force=force)
        output.tell(f"Wrote {picture}")
    if failed:
        raise click.exceptions.Exit(output.FAILED)
