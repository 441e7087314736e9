"""`cobsmith doctor`"""

from collections.abc import Callable
from pathlib import Path

import click

from cobsmith.cli import output
from cobsmith.cli.findings import findings_json, show_findings, tally
from cobsmith.cli.game import (
    Consent,
    carry_out,
    plan_json,
    plan_options,
    say_heading,
    say_outcome,
    with_progress,
)
from cobsmith.diagnostics import Severity, count, listing_in_full
from cobsmith.game.ledger.plan import Plan
from cobsmith.limits import Limits
from cobsmith.operations.doctor import Checkup, doctor, plan_settling
from cobsmith.profiles.games import Game
from cobsmith.remedies import Means, offers
from cobsmith.rules.registry import is_clash


@click.command("doctor")
@click.argument("name", required=False)
@click.option("--fix", is_flag=True, help="Fix what is marked fixable. `undo` reverses it.")
@click.option(
    "--settle",
    is_flag=True,
    help="Change one side of each clash so that both work; with NAME, only that add-on.",
)
@click.option("--all", "in_full", is_flag=True, help="Show every finding, with the notes.")
@plan_options
def command(
    name: str | None,
    fix: bool,
    settle: bool,
    in_full: bool,
    game_folder: Path | None,
    game: Game | None,
    limits: Limits,
    **options: bool,
) -> None:
    """Find what is wrong in a game's folders.

    With NAME, which is part of an agent's or a file's name, say why that one is missing from the
    injector or misbehaves. Changes nothing without --fix or --settle. Exits with 1 if there are
    errors, or if --settle has left a clash.
    """
    if fix and name is not None:
        raise click.UsageError("--fix covers the whole game, so leave out NAME")
    if fix and settle:
        raise click.UsageError("give --settle and --fix in two runs, so that each can be undone")
    consent = Consent(**options)
    to_change, name = ([name], None) if settle and name is not None else ([], name)
    all_names = in_full or consent.as_json

    def check_game() -> Checkup:
        with listing_in_full(all_names):
            return with_progress(doctor, name, game_folder, game, limits=limits)()

    if fix:
        checkup, plan, applied = _fix(check_game, consent)
    elif settle:
        settle_game = with_progress(plan_settling, to_change, game_folder, game, limits=limits)
        plan, applied = _carry_out(settle_game, consent)
        checkup = check_game()
    else:
        checkup = check_game()
        plan, applied = checkup.fixes, False
        output.report(plan.warnings)
        if not consent.as_json:
            say_heading(plan.installation)
    if consent.as_json:
        sightings = [sighting._asdict() for sighting in checkup.sightings]
        answer = {"findings": findings_json(checkup.findings), "agents": sightings}
        answer["disabled"] = [{"path": str(path)} for path in checkup.disabled]
        output.say_json({**plan_json(plan, applied=applied), **answer})
    elif name is None:
        _show(checkup, in_full=in_full)
        if not settle:
            _offer_settling(checkup)
    else:
        _answer(name, checkup)
    in_doubt = any(sighting.in_doubt for sighting in checkup.sightings)
    is_left = plan.unsettled or plan.needs_force
    if not checkup.ok or is_left or (name is not None and (in_doubt or not checkup.sightings)):
        raise click.exceptions.Exit(output.ANSWER_IS_NO)


def _fix(check_game: Callable[[], Checkup], consent: Consent) -> tuple[Checkup, Plan, bool]:
    """Return the checkup that holds afterwards, the plan of fixes, and whether it was applied."""
    checkups = []

    def make_plan() -> Plan:
        checkups.append(check_game())
        return checkups[-1].fixes

    plan, applied = _carry_out(make_plan, consent)
    return check_game() if applied else checkups[-1], plan, applied


def _carry_out(make_plan: Callable[[], Plan], consent: Consent) -> tuple[Plan, bool]:
    plan, applied = carry_out(make_plan, consent)
    if not consent.as_json:
        say_outcome(plan, consent, applied=applied)
        output.say()
    return plan, applied


def _show(checkup: Checkup, *, in_full: bool) -> None:
    shown = [f for f in checkup.findings if in_full or f.severity is not Severity.NOTE]
    show_findings(shown, brief=not in_full, see_all="--all")
    hint = " --all shows the notes." if len(shown) < len(checkup.findings) else ""
    output.say(f"Checked {count(checkup.checked, 'add-on')}: {tally(checkup.findings)}.", hint)
    if checkup.disabled:
        output.say(f"Not checked: {count(len(checkup.disabled), 'disabled add-on')}.")
    _offer_fixes(checkup)


def _answer(name: str, checkup: Checkup) -> None:
    show_findings(checkup.findings)
    for agent, path, listed_in, in_doubt in checkup.sightings:
        verdict = "may be kept out of {} by the above" if in_doubt else "should be in {}"
        shown = checkup.fixes.installation.shown(Path(path))
        output.say(f'"{agent.strip()}", in {shown}, {verdict.format(listed_in)}.')
    for file in checkup.disabled:
        output.say(f'{file.name} is disabled. To bring it back: cobsmith enable "{file.name}"')
    if not checkup.sightings and not checkup.findings and not checkup.disabled:
        output.say(f'No agent or add-on here has "{name}" in its name.')
        output.say("If you have downloaded it, `cobsmith install` puts it in the right place.")
    elif checkup.sightings and not any(sighting.in_doubt for sighting in checkup.sightings):
        output.say("If you do not see it there, start the game again.")
    _offer_fixes(checkup)


def _offer_fixes(checkup: Checkup) -> None:
    if fixable := sum(finding.fixable for finding in checkup.findings):
        output.say(f"`cobsmith doctor --fix` can fix {count(fixable, 'problem')}.")


def _offer_settling(checkup: Checkup) -> None:
    clashes = (f for f in checkup.findings if is_clash(f) and not f.fixable)
    if number := sum(offers(clash.remedy, Means.SETTLE) for clash in clashes):
        output.say(f"`cobsmith doctor --settle` may settle {count(number, 'clash', 'clashes')}.")
