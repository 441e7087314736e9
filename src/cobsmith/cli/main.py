"""The `cobsmith` command. Only the subcommand that is asked for is imported."""

import gc
import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import Any, NoReturn

import click

from cobsmith.cli import output
from cobsmith.cli.overview import COMMANDS, overview
from cobsmith.codepage import printable
from cobsmith.diagnostics import did_you_mean
from cobsmith.errors import FAILURES, MORE_MEMORY, CobsmithError, as_error
from cobsmith.files.recovery import telling_recoveries
from cobsmith.version import __version__


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return COMMANDS

    def get_help(self, ctx: click.Context) -> str:
        return overview()

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return _load(cmd_name) if cmd_name in self.list_commands(ctx) else None

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        names = self.list_commands(ctx)
        if args[0] not in names and not args[0].startswith("-") and not ctx.resilient_parsing:
            hint = did_you_mean(args[0], names) or "see --help for the list"
            ctx.fail(f'there is no command "{printable(args[0])}": {hint}')
        return super().resolve_command(ctx, args)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _reporting_failures():  # --help and --version do their work here.
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with _reporting_failures(), telling_recoveries(output.report):
            return super().invoke(ctx)


@contextmanager
def _reporting_failures() -> Iterator[None]:
    try:
        yield
        with output.writing():
            sys.stdout.flush()  # A full disk must show now, and not while Python shuts down.
    except BrokenPipeError:
        raise  # click ends quietly when the reader of our output has gone.
    except FAILURES as error:
        _fail(as_error(error))
    except ImportError as error:
        # Libraries are loaded when first needed, and that is often where memory runs out.
        cause = str(error.__cause__ or error).strip().rpartition("\n")[2]
        remedy = f"if memory is short, {MORE_MEMORY}; if not, install cobsmith again"
        _fail(CobsmithError(f"a library could not be loaded: {cause}", remedy=remedy))
    except (KeyboardInterrupt, click.Abort):
        output.tell("Interrupted.")
        raise click.exceptions.Exit(130) from None


def _fail(error: CobsmithError) -> NoReturn:
    with suppress(OSError):  # The messages may be going to the same full disk.
        output.report(error.diagnostics)
    raise click.exceptions.Exit(output.FAILED) from None


def _load(name: str) -> click.Command:
    command: click.Command = import_module(f"cobsmith.cli.commands.{name}").command
    return command


@click.group("cobsmith", cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, "--version", message="cobsmith %(version)s")
@click.pass_context
def cli(ctx: click.Context) -> None:
    if os.environ.get("NO_COLOR"):
        ctx.color = False
    # What Pillow says of an odd picture is meant for programmers.
    warnings.filterwarnings("ignore", module=r"PIL\.")
    if not gc.isenabled():  # The subcommand has been imported by now: see __main__.py.
        gc.freeze()
        gc.enable()
