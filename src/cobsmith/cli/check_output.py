"""What `cobsmith check` prints around its findings."""

import textwrap
from typing import TYPE_CHECKING, Any

from cobsmith.cli.findings import escaped, findings_json, findings_markdown, show_findings, tally
from cobsmith.cli.output import SEVERITY_COLOURS, say, say_json, size_text, style
from cobsmith.diagnostics import count, listing
from cobsmith.operations.check.check import CheckReport
from cobsmith.profiles.games import titles
from cobsmith.rules.checks.damage import Load
from cobsmith.rules.registry import Rule

if TYPE_CHECKING:
    from cobsmith.operations.check.fix import Fixed

_WIDTH = 78


def show_text(result: CheckReport, *, brief: bool) -> None:
    show_findings(result.findings, brief=brief)
    for load in result.load:
        say(_load(load))
    say(style(_verdict(result), None if result.findings else "green", bold=True))
    if fixable := sum(finding.fixable for finding in result.findings):
        say(f"--fix can repair {fixable:,} of them.")


def show_markdown(result: CheckReport, fixed: "Fixed | None") -> None:
    for line in ("## cobsmith check", "", _verdict(result), ""):
        say(line)
    if fixed and fixed.files:
        say(f"Fixed first: {escaped(listing(file.name for file in fixed.files))}.")
        say()
    for line in findings_markdown(result.findings):
        say(line)
    for load in result.load:
        say(f"- {_load(load)}")


def show_json(result: CheckReport, fixed: "Fixed | None") -> None:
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
    say_json(value)


def show_fixes(fixed: "Fixed") -> None:
    from cobsmith.cli.changes import show_changes

    show_changes(fixed.changes)
    for backup in fixed.backups:
        say(f"Kept the original as {backup}")
    say(f"Fixed {count(len(fixed.files), 'file')}." if fixed.files else "Nothing was fixed.")
    say()


def show_rule(rule: Rule) -> None:
    say(style(rule.name, bold=True), " ", style(rule.severity, SEVERITY_COLOURS[rule.severity]))
    facts = f"In the game: {rule.effect}."
    games = f"Games: {titles(rule.games)}."
    for paragraph in (*rule.explanation.split("\n\n"), facts, games):
        say()
        for line in textwrap.wrap(" ".join(paragraph.split()), _WIDTH, break_on_hyphens=False):
            say(line)


def _load(load: Load) -> str:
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
