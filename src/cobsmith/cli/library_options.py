"""The option that says which library a command is about."""

import click

from cobsmith.cli.options import PATH

index_option = click.option(
    "--index",
    type=PATH,
    metavar="FILE",
    help="The library's file, in place of the one in your data folder.",
)
