"""`cobsmith caos`"""

from collections.abc import Iterable

import click

from cobsmith.caos.help import NameHelp
from cobsmith.caos.legends import Legend
from cobsmith.cli import output
from cobsmith.operations.caos_help import Answer, explain
from cobsmith.profiles.games import Variant


# So that the -1 of `clac -1` is not taken for a flag.
@click.command("caos", context_settings={"ignore_unknown_options": True})
@click.argument("words", metavar="NAME", nargs=-1, required=True)
@click.option(
    "--for",
    "variant",
    type=click.Choice(Variant, case_sensitive=False),
    default=Variant.DS,
    help="The game, where cv is Creatures Village. The default is Docking Station.",
)
def command(words: tuple[str, ...], variant: Variant) -> None:
    """Say what a CAOS command does, takes and needs.

    NAME may have several words, as in `new: simp`. Add arguments to have their numbers spelt out,
    as in `attr 195`. It may also be a list: events, messages, families, genera, categories,
    stimuli, chemicals, drives or smells.
    """
    if flag := next((word for word in words if word.startswith("--")), None):
        raise click.NoSuchOption(flag, possibilities=["--for"])
    answer = explain(" ".join(words), variant)
    output.say(output.style(variant.title_of_game, dim=True))
    if answer.operator:
        output.say()
        output.say(answer.operator)
    for name in answer.names:
        _say_name(name)
    if answer.numbers:
        output.say()
    for parameter, number, meaning in answer.numbers:
        output.say(
            output.style(f"{parameter} {number}", bold=True), f": {meaning or 'no known name'}"
        )
    _say_legends(answer)


def _say_name(name: NameHelp) -> None:
    output.say()
    output.say(output.style(name.usage, bold=True), output.style(f"  ({name.caption})", dim=True))
    output.say("  ", name.summary)
    for need in name.needs:
        output.say("  Needs: ", need)


def _say_legends(answer: Answer) -> None:
    """A name's short legends are shown, and its long legends are pointed to."""
    related = {legend.title: legend for name in answer.names for legend in name.legends}
    shown = [] if answer.numbers else [each for each in related.values() if _is_short(each)]
    for legend in (*answer.legends, *shown):
        _say_legend(legend)
    _point_to(related.values(), answer.variant)


def _is_short(legend: Legend) -> bool:
    return legend.is_bits or legend.title == "clicks"


def _say_legend(legend: Legend) -> None:
    output.say()
    output.say(output.style(legend.title, bold=True))
    for number, name in legend.names.items():
        note = legend.notes.get(number)
        output.say(f"  {number:4}  {name}", f": {note}" if note else "")


def _point_to(legends: Iterable[Legend], variant: Variant) -> None:
    flag = () if variant is Variant.DS else ("--for", variant)
    if topics := dict.fromkeys(
        legend.title.split()[0] for legend in legends if not _is_short(legend)
    ):
        output.say()
    for topic in topics:
        output.say(f"To list the {topic}: ", output.command_line("caos", topic, *flag))
