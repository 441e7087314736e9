"""`cobsmith info`"""

from pathlib import Path

import click

from cobsmith.cli import output
from cobsmith.cli.info.text import show_addon
from cobsmith.cli.options import PATH, encoding_option, json_option, limits_option
from cobsmith.codepage import check_encoding
from cobsmith.diagnostics import Diagnostic, Severity
from cobsmith.limits import Limits
from cobsmith.operations.info import inspect


@click.command("info")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=PATH)
@json_option
@encoding_option
@limits_option
def command(paths: tuple[Path, ...], as_json: bool, encoding: str, limits: Limits) -> None:
    """Show what is inside add-ons.

    Each PATH is a file, a folder or a zip. Files are recognised by their content.
    """
    check_encoding(encoding)
    files, shown, failed = [], False, False
    for result in inspect(paths, limits):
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
    if failed:
        raise click.exceptions.Exit(output.FAILED)
