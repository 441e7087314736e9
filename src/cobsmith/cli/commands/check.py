"""`cobsmith check`"""

import textwrap
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from cobsmith.cli import output
from cobsmith.cli.findings import escaped, findings_json, findings_markdown, show_findings, tally
from cobsmith.cli.options import (
    GAME,
    PATH,
    game_option,
    index_option,
    json_option,
    limits_option,
    zip_encoding_option,
)
from cobsmith.cli.output import SEVERITY_COLOURS, say, size_text, style
from cobsmith.diagnostics import count, listing
from cobsmith.limits import Limits
from cobsmith.operations.check.check import CheckReport, check
from cobsmith.operations.check.selection import find_rule
from cobsmith.profiles.games import Game, titles
from cobsmith.rules.checks.damage import Load
from cobsmith.rules.registry import Rule

if TYPE_CHECKING:
    from cobsmith.operations.check.fix import Fixed

_WIDTH = 78


@click.command("check")
@click.argument("paths", nargs=-1, type=PATH, metavar="PATH...")
@click.option("--for", "game", type=GAME, help="The game that loose scripts and files are for.")
@game_option
@click.option("--library", is_flag=True, help="Compare with the add-ons in your library too.")
@index_option
@click.option("--fix", "fixing", is_flag=True, help="Make the safe fixes, keeping the originals.")
@click.option("--select", multiple=True, metavar="RULES", help="Report only these, and in full.")
@click.option("--ignore", multiple=True, metavar="RULES", help="Leave these out.")
@click.option("--explain", metavar="RULE", help="Say what a rule means, and check nothing.")
@json_option
@click.option("--markdown", is_flag=True, help="Print Markdown, for pasting into a forum.")
@zip_encoding_option
@limits_option
def command(
    paths: tuple[Path, ...],
    game: Game | None,
    game_folder: Path | None,
    library: bool,
    index: Path | None,
    fixing: bool,
    select: tuple[str, ...],
    ignore: tuple[str, ...],
    explain: str | None,
    as_json: bool,
    markdown: bool,
    limits: Limits,
) -> None:
    """Find faults in add-ons, and clashes among them.

    Each PATH is an add-on, a project, a source, a loose script or catalogue, or a folder or zip of
    them. With --game, the game's own scripts and files count too. The exit status is 1 if there is
    an error, which means that the game will misbehave.
    """
    if explain is not None:
        _show_rule(find_rule(explain))
        return
    if not paths:
        raise click.UsageError("name something to check")
    if as_json and markdown:
        raise click.UsageError("choose --json or --markdown, not both")
    fixed = None
    if fixing:
        from cobsmith.operations.check.fix import fix  # Would slow every plain check.

        with output.progress_bar("Fixing") as progress:
            fixed = fix(
                paths, game=game, select=select, ignore=ignore, limits=limits, progress=progress
            )
        output.report(fixed.warnings)
        if not as_json and not markdown:
            _show_fixes(fixed)
    with output.progress_bar("Checking") as progress:
        result = check(
            paths,
            game=game,
            game_folder=game_folder,
            library=index or library,
            select=select,
            ignore=ignore,
            in_full=as_json or bool(select),
            limits=limits,
            progress=progress,
        )
    output.report(result.warnings)
    if as_json:
        _show_json(result, fixed)
    elif markdown:
        _show_markdown(result, fixed)
    else:
        _show_text(result, brief=not select)
    if not result.ok:
        raise click.exceptions.Exit(output.ANSWER_IS_NO)


def _show_text(result: CheckReport, *, brief: bool) -> None:
    show_findings(result.findings, brief=brief)
    for load in result.load:
        say(_scriptorium(load))
    say(style(_verdict(result), None if result.findings else "green", bold=True))
    if fixable := sum(finding.fixable for finding in result.findings):
        say(f"--fix can fix {fixable:,} of them.")


def _show_markdown(result: CheckReport, fixed: "Fixed | None") -> None:
    for line in ("## cobsmith check", "", _verdict(result), ""):
        say(line)
    if fixed and fixed.files:
        say(f"Fixed first: {escaped(listing(file.name for file in fixed.files))}.")
        say()
    for line in findings_markdown(result.findings):
        say(line)
    for load in result.load:
        say(f"- {_scriptorium(load)}")


def _show_json(result: CheckReport, fixed: "Fixed | None") -> None:
    value: dict[str, Any] = {
        "findings": findings_json(result.findings),
        "checked": {"addons": result.addons, "other_files": result.other_files},
        "scriptorium": [
            {
                "games": load.games,
                "scripts": load.scripts,
                "bytes": load.size,
                "limit": load.limit,
                "stock_scripts": load.stock_scripts,
                "stock_bytes": load.stock_size,
            }
            for load in result.load
        ],
    }
    if fixed:
        value["fixed"] = {
            "files": [str(file) for file in fixed.files],
            "backups": [str(file) for file in fixed.backups],
            "changes": [{**each.at._asdict(), "diff": each.unified()} for each in fixed.changes],
        }
    output.say_json(value)


def _show_fixes(fixed: "Fixed") -> None:
    output.show_changes(fixed.changes)
    for backup in fixed.backups:
        say(f"Kept the original as {backup}")
    say(f"Fixed {count(len(fixed.files), 'file')}." if fixed.files else "Nothing was fixed.")
    say()


def _show_rule(rule: Rule) -> None:
    say(style(rule.name, bold=True), " ", style(rule.severity, SEVERITY_COLOURS[rule.severity]))
    facts = f"In the game: {rule.effect}."
    games = f"Games: {titles(rule.games)}."
    for paragraph in (*rule.explanation.split("\n\n"), facts, games):
        say()
        for line in textwrap.wrap(" ".join(paragraph.split()), _WIDTH, break_on_hyphens=False):
            say(line)


def _scriptorium(load: Load) -> str:
    games = titles(load.games)
    limit = f"; a world holds {load.limit:,}, the game's own included" if load.limit else ""
    text = f"Scriptorium, {games}: {count(load.scripts, 'script')}, {size_text(load.size)}"
    if load.stock_scripts:
        scripts, size = load.scripts + load.stock_scripts, load.size + load.stock_size
        text += f"; with the game's own, {count(scripts, 'script')}, {size_text(size)}"
    return text + limit


def _verdict(result: CheckReport) -> str:
    parts = [count(result.addons, "add-on")] if result.addons or not result.other_files else []
    if result.other_files:
        parts.append(count(result.other_files, "other file" if parts else "file"))
    return f"Checked {' and '.join(parts)}: {tally(result.findings)}."
