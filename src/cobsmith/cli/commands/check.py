"""`cobsmith check`"""

import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from cobsmith.cli import output
from cobsmith.cli.findings import escaped, findings_json, findings_markdown, show_findings, tally
from cobsmith.cli.options import (
    GAME,
    PATH,
    exclude_option,
    game_option,
    index_option,
    json_option,
    limits_option,
    search_option,
    zip_encoding_option,
)
from cobsmith.cli.output import SEVERITY_COLOURS, say, size_text, style
from cobsmith.diagnostics import Severity, count, listing
from cobsmith.limits import Limits
from cobsmith.operations.check.check import CheckReport, check
from cobsmith.operations.check.selection import find_rule
from cobsmith.profiles.games import Game, titles
from cobsmith.rules.checks.scriptorium import Load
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
@click.option("--dry-run", is_flag=True, help="With --fix: show the fixes, and change nothing.")
@click.option("--no-backup", is_flag=True, help="With --fix: leave no .bak files.")
@click.option("--select", multiple=True, metavar="RULES", help="Report only these, and in full.")
@click.option("--ignore", multiple=True, metavar="RULES", help="Leave these out.")
@exclude_option
@search_option
@click.option("--strict/--no-strict", default=None, help="Exit with 1 for a warning too.")
@click.option("--baseline", type=PATH, metavar="FILE", help="Leave out the findings in this file.")
@click.option("--update-baseline", is_flag=True, help="Put today's findings in the baseline.")
@click.option("--no-baseline", is_flag=True, help="Report the known findings too.")
@click.option("--explain", metavar="RULE", help="Say what a rule means, and check nothing.")
@json_option
@click.option("--markdown", is_flag=True, help="Print Markdown, for pasting into a forum.")
@click.option("--sarif", is_flag=True, help="Print SARIF, for GitHub's code scanning.")
@zip_encoding_option
@limits_option
def command(
    paths: tuple[Path, ...],
    game: Game | None,
    game_folder: Path | None,
    library: bool,
    index: Path | None,
    fixing: bool,
    dry_run: bool,
    no_backup: bool,
    select: tuple[str, ...],
    ignore: tuple[str, ...],
    exclude: tuple[str, ...],
    search: tuple[Path, ...],
    strict: bool | None,
    baseline: Path | None,
    update_baseline: bool,
    no_baseline: bool,
    explain: str | None,
    as_json: bool,
    markdown: bool,
    sarif: bool,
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
    misuses = {
        "name something to check": not paths,
        "choose one of --json, --markdown and --sarif": as_json + markdown + sarif > 1,
        "--dry-run and --no-backup go with --fix": (dry_run or no_backup) and not fixing,
        "a dry run changes nothing, so it takes no --update-baseline": dry_run and update_baseline,
        "--no-baseline goes with no other baseline option": no_baseline
        and (baseline or update_baseline),
    }
    for message, is_misused in misuses.items():
        if is_misused:
            raise click.UsageError(message)
    fixed = None
    if fixing:
        from cobsmith.operations.check.fix import fix  # Would slow every plain check.

        with output.progress_bar("Fixing") as progress:
            fixed = fix(
                paths,
                game=game,
                select=select,
                ignore=ignore,
                search=search,
                exclude=exclude,
                dry_run=dry_run,
                backup=not no_backup,
                limits=limits,
                progress=progress,
            )
        output.report(fixed.warnings)
        if not (as_json or markdown or sarif):
            _show_fixes(fixed)
    with output.progress_bar("Checking") as progress:
        result = check(
            paths,
            game=game,
            game_folder=game_folder,
            library=index or library,
            select=select,
            ignore=ignore,
            search=search,
            exclude=exclude,
            baseline=baseline or not no_baseline,
            update_baseline=update_baseline,
            strict=strict,
            in_full=as_json or sarif or bool(select),
            limits=limits,
            progress=progress,
        )
    output.report(result.warnings)
    if as_json:
        _show_json(result, fixed)
    elif markdown:
        _show_markdown(result, fixed)
    elif sarif:
        from cobsmith.cli.sarif import sarif_log

        output.say_json(sarif_log(result.findings, paths[0]))
        output.tell(_verdict(result))
    else:
        _show_text(result, brief=not select)
    if not result.ok:
        raise click.exceptions.Exit(output.ANSWER_IS_NO)


def _show_text(result: CheckReport, *, brief: bool) -> None:
    show_findings(result.findings, brief=brief)
    for load in result.load:
        say(_scriptorium(load))
    say(style(_verdict(result), None if result.findings else "green", bold=True))
    for line in _remarks(result):
        say(line)
    if fixable := sum(finding.fixable for finding in result.findings):
        say(f"--fix can fix {fixable:,} of them.")


def _show_markdown(result: CheckReport, fixed: "Fixed | None") -> None:
    for line in ("## cobsmith check", "", _verdict(result), ""):
        say(line)
    for line in _remarks(result):
        say(escaped(line))
        say()
    if fixed and fixed.files:
        heading = "Can be fixed" if fixed.is_dry_run else "Fixed first"
        say(f"{heading}: {escaped(listing(file.name for file in fixed.files))}.")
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
    if result.excluded:
        value["checked"]["excluded"] = result.excluded
    if known := result.baseline:
        value["baseline"] = {"file": str(known.file), "known": known.known, "gone": known.gone}
    if fixed:
        value["fixed"] = {
            "dry_run": fixed.is_dry_run,
            "files": [str(file) for file in fixed.files],
            "backups": [str(file) for file in fixed.backups],
            "changes": [{**each.at._asdict(), "diff": each.unified()} for each in fixed.changes],
        }
    output.say_json(value)


def _show_fixes(fixed: "Fixed") -> None:
    output.show_changes(fixed.changes)
    for backup in fixed.backups:
        say(f"Kept the original as {backup}")
    files = count(len(fixed.files), "file")
    if fixed.is_dry_run:
        say(f"Would fix {files}. Nothing was changed.")
    else:
        say(f"Fixed {files}." if fixed.files else "Nothing was fixed.")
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
    found = tally(result.findings)
    if result.baseline and result.baseline.known:
        found = f"{found} beyond the baseline" if result.findings else "nothing new"
    return f"Checked {' and '.join(parts)}: {found}."


def _remarks(result: CheckReport) -> Iterator[str]:
    """What was left out, and why a check with no error fails."""
    if result.excluded:
        yield f"Excluded {count(result.excluded, 'file')}."
    if known := result.baseline:
        faults, gone = count(known.known, "known fault"), count(known.gone, "entry", "entries")
        if known.renewed:
            yield f"Wrote {faults} to {known.file}" + (
                f", and dropped {gone}." if known.gone else "."
            )
        else:
            yield f"Left out {faults}, listed in {known.file}."
        if known.gone and not known.renewed:
            yield f"--update-baseline would drop {gone} that nothing matches now."
    if not result.ok and all(each.severity is not Severity.ERROR for each in result.findings):
        yield "The check is strict, so it fails on a warning."
