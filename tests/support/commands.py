"""The tree of commands, as click holds it."""

import click

from cobsmith.cli.main import cli


def contexts(command=cli, name="cobsmith", parent=None):
    """A context for each command that is not a group."""
    context = click.Context(command, parent, name, terminal_width=96, **command.context_settings)
    if not isinstance(command, click.Group):
        yield context
        return
    for child in command.list_commands(context):
        yield from contexts(command.get_command(context, child), child, context)
