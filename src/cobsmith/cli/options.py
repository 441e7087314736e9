"""Options and argument types that several commands share."""

import dataclasses
import re
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from cobsmith.files.names import names_folder
from cobsmith.limits import DEFAULT_LIMITS, Limits
from cobsmith.profiles.games import Game

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

_Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]

PATH = click.Path(path_type=Path, readable=False)
"""Any path. The operation reports a missing file, in the same words as every other error."""
GAME = click.Choice(Game, case_sensitive=False)

_UNITS = {"": 1, "k": 1 << 10, "m": 1 << 20, "g": 1 << 30}


def output_file(typed: str) -> Path:
    """A file to write. `PATH` would drop a final slash, and so make a file of a folder's name."""
    if names_folder(typed):
        raise click.BadParameter(f"{typed} is a folder; name a file in it")
    return Path(typed)


def limits_option_over(
    defaults: "DataclassInstance", example: str, envvar: str | None = None
) -> _Decorator:
    """`--limit NAME=N` for a dataclass's integers. The command gets a changed copy of it."""
    numbers = (field for field in dataclasses.fields(defaults) if isinstance(field.default, int))
    names = [field.name.replace("_", "-") for field in numbers]

    def parse(_: click.Context, __: click.Parameter, settings: tuple[str, ...]) -> object:
        values = {}
        for setting in settings:
            found = re.fullmatch(r"([a-z-]+)=([0-9]{1,18})([kmg]?)(?:i?b)?", setting.lower())
            if not found or found[1] not in names:
                raise click.BadParameter(
                    f"write NAME=NUMBER, such as {example}. The names: {', '.join(names)}"
                )
            values[found[1].replace("-", "_")] = int(found[2]) * _UNITS[found[3]]
        return dataclasses.replace(defaults, **values)

    return click.option(
        "--limit",
        "limits",
        metavar="NAME=N",
        multiple=True,
        envvar=envvar,
        callback=parse,
        help=f"Change a safety limit, as in {example}.",
    )


limits_option = limits_option_over(DEFAULT_LIMITS, "block-bytes=512M", "COBSMITH_LIMITS")


def zip_encoding_option(command: Callable[..., None]) -> Callable[..., None]:
    """`--encoding`, for a command that reads zips. The command finds it in its `limits`."""

    @click.option(
        "--encoding",
        metavar="NAME",
        help="The encoding of names in zips that are not UTF-8, such as cp932 for Japanese.",
    )
    @wraps(command)
    def with_encoding(*, limits: Limits, encoding: str | None, **others: object) -> None:
        command(limits=dataclasses.replace(limits, zip_encoding=encoding), **others)

    return with_encoding


search_option = click.option(
    "--search",
    type=PATH,
    multiple=True,
    metavar="DIR",
    help="A folder of shared sprites, sounds and scripts. May be repeated.",
)
exclude_option = click.option(
    "--exclude",
    multiple=True,
    metavar="GLOB",
    help='Leave out what matches, such as attic or "*.old.cos". May be repeated.',
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
force_option = click.option("--force", is_flag=True, help="Replace what is already there.")
encoding_option = click.option(
    "--encoding",
    default="utf-8",
    metavar="NAME",
    help="Show text in this encoding where it is valid, such as cp932 for Japanese.",
)
game_option = click.option(
    "--game",
    "game_folder",
    type=PATH,
    metavar="DIR",
    help="The game's folder. `cobsmith games` lists those on this computer.",
)
for_option = click.option(
    "--for",
    "game",
    type=GAME,
    help="Which game is meant, if there are several or it is not recognised.",
)
index_option = click.option(
    "--index",
    type=PATH,
    metavar="FILE",
    help="The library's file, in place of the one in your data folder.",
)
