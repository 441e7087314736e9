"""`cobsmith renumber`"""

from pathlib import Path

import click

from cobsmith.caos.classifier import Classifier
from cobsmith.cli import output
from cobsmith.cli.options import PATH, limits_option
from cobsmith.limits import Limits
from cobsmith.operations.renumber import renumber


@click.command("renumber")
@click.argument("source", type=PATH)
@click.argument("classifiers", metavar="OLD NEW", nargs=-1, required=True)
@click.option(
    "-o", "--output", "target", type=PATH, help="Write a changed copy, and leave SOURCE alone."
)
@click.option("--dry-run", is_flag=True, help="Show the change, and write nothing.")
@click.option(
    "--force", is_flag=True, help="Replace the output, or move to a classifier already in use."
)
@limits_option
def command(
    source: Path,
    classifiers: tuple[str, ...],
    target: Path | None,
    dry_run: bool,
    force: bool,
    limits: Limits,
) -> None:
    """Move a classifier everywhere it is mentioned.

    SOURCE is a compiled add-on, a project folder or a source file. Write OLD and NEW as in
    "2 21 1000" or 2,21,1000. The original of each changed file is kept as NAME.bak.
    """
    old, new = _two_classifiers(classifiers)
    result = renumber(source, old, new, target, dry_run=dry_run, force=force, limits=limits)
    output.show_changes(result.texts)
    output.report(result.warnings)
    for path in result.written:
        output.say(f"Wrote {path}")
    for path in result.backups:
        output.say(f"Kept the original as {path}")
    if dry_run:
        output.say("Nothing was written.")


def _two_classifiers(words: tuple[str, ...]) -> tuple[Classifier, Classifier]:
    """Without quotes, a shell passes each classifier as three words."""
    if len(words) not in (2, 6):
        raise click.UsageError('Give two classifiers, as in "2 21 1000" "2 21 1001".')
    half = len(words) // 2
    return Classifier.parse(" ".join(words[:half])), Classifier.parse(" ".join(words[half:]))
