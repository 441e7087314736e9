"""Telling what was done to a running world."""

import click

from cobsmith.cli import output
from cobsmith.diagnostics import count, listing
from cobsmith.game.live.eject import Ejected
from cobsmith.game.live.inject import Injected


def show_injected(result: Injected) -> None:
    """A refusal ends the command."""
    output.report([*result.warnings, *result.refusals])
    if result.refusals:
        raise click.exceptions.Exit(output.ANSWER_IS_NO)
    for file in result.files:
        output.say(f"Copied {file}")
    _show_printed(result.output)
    sent = {"event script": result.event_scripts, "install script": result.install_scripts}
    facts = [count(number, noun) for noun, number in sent.items() if number] or ["no scripts"]
    facts += [] if result.left is None else [f"{result.left} left"]
    _show_done("Injected", "into", result, ", ".join(facts))


def show_ejected(result: Ejected) -> None:
    output.report(result.warnings)
    _show_printed(result.output)
    _show_done("Ejected", "from", result, "a derived remover" if result.derived else "its remover")


def _show_printed(text: str) -> None:
    for line in text.splitlines():
        output.say(line)


def _show_done(verb: str, preposition: str, result: Injected | Ejected, detail: str) -> None:
    where = f" {preposition} {result.game.profile.title} over {result.route} ({detail})"
    output.say(f"{verb} ", output.style(listing(result.names), bold=True), where)
