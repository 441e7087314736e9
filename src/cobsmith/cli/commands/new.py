"""`cobsmith new`"""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from cobsmith.cli import output
from cobsmith.cli.options import GAME, PATH, force_option, limits_option
from cobsmith.diagnostics import count
from cobsmith.examples.kinds import Kind
from cobsmith.limits import Limits
from cobsmith.profiles.games import Game

_KIND = click.Choice(Kind, case_sensitive=False)


@click.command("new")
@click.argument("folder", metavar="DIR", type=PATH)
@click.option("--for", "game", type=GAME, help="The game it is for.")
@click.option("--kind", type=_KIND, help="What to start from.  [default: toy]")
@click.option("--species", type=int, help="Its species.  [default: one made from its name]")
@click.option("--egg", is_flag=True, help="Make a breed's egg agent instead.")
@click.option("--genome", type=PATH, metavar="FILE", help="With --egg: the breed's .gen file.")
@click.option("--male", type=PATH, metavar="FILE", help="With --egg: a male's sprite or picture.")
@click.option("--female", type=PATH, metavar="FILE", help="With --egg: a female's.")
@force_option
@limits_option
def command(
    folder: Path,
    game: Game | None,
    kind: Kind | None,
    species: int | None,
    egg: bool,
    genome: Path | None,
    male: Path | None,
    female: Path | None,
    force: bool,
    limits: Limits,
) -> None:
    """Start a project from a toy, food, a vendor, a plant or an egg agent.

    It is named after DIR, and builds as it stands.

    \b
      cobsmith new my_toy --for ds
      cobsmith new snack_bar --for c2 --kind vendor
      cobsmith new moss_norns --egg --genome moss.gen --male him.png --female her.png
    """
    from cobsmith.operations.new import new_egg, new_object

    if egg:
        if game and game.is_classic:
            raise click.UsageError("only Creatures 3 and Docking Station have egg agents")
        if kind or species is not None:
            raise click.UsageError(f"an egg agent has no {'--kind' if kind else '--species'}")
        made = new_egg(folder, genome=genome, male=male, female=female, force=force, limits=limits)
        what = "an egg agent for Creatures 3 and Docking Station"
    elif genome or male or female:
        raise click.UsageError("--genome, --male and --female go with --egg")
    elif game is None:
        raise click.UsageError("say which game it is for: --for c1, c2, c3 or ds")
    else:
        kind = kind or Kind.TOY
        made = new_object(folder, game, kind, species=species, force=force)
        noun = "classifiers" if made.classifiers[1:] else "classifier"
        numbers = " and ".join(map(str, made.classifiers))
        what = f"{kind.phrase} for {game.profile.title} with the {noun} {numbers}"

    output.report(made.warnings)
    output.say("Started ", output.style(made.name, bold=True), f", {what}, in {folder}")
    for line in _listing(made.files):
        output.say("  ", line)
    output.say("Build it with: ", output.command_line("build", folder))


def _listing(files: Sequence[str]) -> Iterator[str]:
    """The files, with each folder of frames on one line."""
    entries = Counter("/".join(path.split("/")[:2]) for path in files)
    for entry, number in entries.items():
        yield entry if entry in files else f"{entry}/ ({count(number, 'frame')})"
