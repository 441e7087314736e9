"""Showing what a build wrote, for one add-on or for a whole folder."""

from pathlib import Path
from typing import TYPE_CHECKING

from cobsmith.cli import output
from cobsmith.cli.output import say, size_text, style, tell
from cobsmith.diagnostics import Diagnostic, count, listing
from cobsmith.operations.build.build import Built

if TYPE_CHECKING:
    from cobsmith.operations.build.everything import BuildReport


def show_built(built: Built, *, release: bool) -> None:
    output.report(built.warnings)
    packed = sum(asset.packed for asset in built.addon.assets)
    held = output.counts({"agent": len(built.addon.agents), "file": packed})
    details = ", ".join(filter(None, [held, size_text(built.path.stat().st_size)]))
    say("Built ", style(str(built.path), bold=True), f" ({details})")
    for file in built.files[1:]:
        say(f"Wrote {file} ({size_text(file.stat().st_size)})")
    if release and built.errors:
        _tell_broken({built.files[-1]: built.errors})


def show_report(report: "BuildReport", *, release: bool) -> int:
    """Returns the exit status. What is said of a shared file is said once."""
    from cobsmith.operations.build.everything import Status

    outcomes = report.outcomes
    messages = dict.fromkeys(message for each in outcomes for message in each.messages)
    output.report(messages)
    built = [each for each in outcomes if each.status is Status.BUILT]
    failed = [each for each in outcomes if each.status in (Status.FAILED, Status.REFUSED)]
    skipped = [each for each in outcomes if each.status is Status.SKIPPED]
    for each in built:
        others = ", ".join(file.name for file in each.files[1:])
        errors = f" ({count(len(each.errors), 'error')})" if each.errors else ""
        origin = f" from {each.source}" + (f", with {others}" if others else "")
        say("Built ", style(str(each.files[0]), bold=True), origin, style(errors, "red"))
    for each in skipped:
        say(style(f"Skipped {each.source}: {each.reason}", dim=True))
    for each in failed:
        say(style("Failed ", "red", bold=True), str(each.source))
    rest = {"failed": len(failed), "skipped": len(skipped), "excluded": report.excluded}
    tally = [f"Built {count(len(built), 'add-on')}"]
    if broken := sum(bool(each.errors) for each in built):
        tally[0] += f", {broken:,} with errors"
    tally += (f"{number:,} {word}" for word, number in rest.items() if number)
    say(style("; ".join(tally) + ".", "red" if failed else None if broken else "green", bold=True))
    if release and broken:
        _tell_broken({each.files[-1]: each.errors for each in built if each.errors})
    if any(each.status is Status.FAILED for each in failed):
        return output.FAILED
    return output.ANSWER_IS_NO if failed else 0


def _tell_broken(releases: dict[Path, list[Diagnostic]]) -> None:
    """Last of all, so that it is not lost among the warnings."""
    for archive, errors in releases.items():
        message = f"THIS RELEASE IS BROKEN: {archive} has {count(len(errors), 'error')}"
        tell(style(message, "red", bold=True), ", at ", listing(error.at for error in errors))
    advice = (
        "the game will misbehave, so do not share a broken release; --strict refuses to pack it"
    )
    tell(style("  help: ", "cyan"), advice)
