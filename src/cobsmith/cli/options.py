"""Options and argument types that several commands share."""

import dataclasses
import re
from pathlib import Path

import click

from cobsmith.limits import Limits

PATH = click.Path(path_type=Path, readable=False)
"""Any path. The operation reports a missing one, in the same words as every other error."""

_UNITS = {"": 1, "k": 1 << 10, "m": 1 << 20, "g": 1 << 30}


def _parse_limits(_: click.Context, __: click.Parameter, settings: tuple[str, ...]) -> Limits:
    names = [field.name.replace("_", "-") for field in dataclasses.fields(Limits)]
    values = {}
    for setting in settings:
        found = re.fullmatch(r"([a-z-]+)=([0-9]{1,18})([kmg]?)(?:i?b)?", setting.lower())
        if not found or found[1] not in names:
            raise click.BadParameter(
                f"write NAME=NUMBER, such as block-bytes=512M. The names: {', '.join(names)}"
            )
        values[found[1].replace("-", "_")] = int(found[2]) * _UNITS[found[3]]
    return Limits(**values)


limits_option = click.option(
    "--limit",
    "limits",
    metavar="NAME=N",
    multiple=True,
    envvar="COBSMITH_LIMITS",
    callback=_parse_limits,
    help="Change a safety limit, as in block-bytes=512M.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
force_option = click.option("--force", is_flag=True, help="Replace what is already there.")
