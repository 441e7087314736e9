"""What the commands on a game's folders share: naming the game, and agreeing on a plan."""

import sys
from collections import defaultdict
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

import click

from cobsmith.cli import output
from cobsmith.cli.findings import findings_json, show_findings
from cobsmith.cli.options import for_option, game_option, json_option, limits_option
from cobsmith.cli.remedies import advice
from cobsmith.diagnostics import Diagnostic, Severity, count, listing, listing_in_full
from cobsmith.game.installation import Installation
from cobsmith.game.ledger.plan import Action, Choice, Plan, Verb
from cobsmith.game.ledger.transaction import OutdatedPlanError
from cobsmith.operations.game import apply_plan
from cobsmith.progress import over_all_passes
from cobsmith.remedies import Means, offers

_COLOURS = {Verb.ADD: "green", Verb.REPLACE: "yellow", Verb.REMOVE: "red", Verb.RESTORE: "green"}
_LABELS = {Verb.SKIP: "leave out"}
_LARGEST_GROUP = 8
_ATTEMPTS = 5
_T = TypeVar("_T")


class Consent(NamedTuple):
    """What the user said on the command line."""

    dry_run: bool
    yes: bool
    as_json: bool
    force: bool = False


def say_heading(installation: Installation) -> None:
    notes = [installation.edition, "docked with Creatures 3" if installation.docked else ""]
    edition = ", ".join(filter(None, notes))
    output.say(
        output.style(installation.game.profile.title, bold=True),
        f" ({edition})" if edition else "",
        f" in {installation.root}",
    )


def installation_json(installation: Installation) -> dict[str, Any]:
    return {
        "game": installation.game,
        "title": installation.game.profile.title,
        "edition": installation.edition,
        "path": str(installation.root),
        "home": str(installation.home),
        "docked": installation.docked,
    }


def plan_options(command: Callable[..., None]) -> Callable[..., None]:
    """The options of every command that changes a game's folders."""
    dry_run = click.option("--dry-run", is_flag=True, help="Show the plan and change nothing.")
    yes = click.option("-y", "--yes", is_flag=True, help="Do not ask before making the changes.")
    for option in (limits_option, json_option, yes, dry_run, for_option, game_option):
        command = option(command)
    return command


def with_progress(
    operation: Callable[..., _T], *arguments: Any, **options: Any
) -> Callable[[], _T]:
    """A call of an operation that looks through a whole game, with a progress bar."""

    def call() -> _T:
        with output.progress_bar("Checking") as progress:
            return operation(*arguments, **options, progress=over_all_passes(progress))

    return call


def run_plan(make_plan: Callable[[], Plan], consent: Consent) -> Plan:
    """Ends the command with status 1 if the plan is refused or declined, or leaves a part out."""
    plan, applied = carry_out(make_plan, consent)
    refused = plan.needs_force and not consent.force
    if consent.as_json:
        findings = [*findings_json(plan.clashes), *findings_json(plan.findings)]
        output.say_json({**plan_json(plan, applied=applied), "findings": findings})
    else:
        if plan.may_settle and not plan.unsettled and not consent.force:
            output.say("To keep both sides of a clash, add --settle.")
        if refused:
            _say_how_to_go_on(plan)
        else:
            say_outcome(plan, consent, applied=applied)
    if refused or plan.left_out or (plan.proposal and not applied and not consent.dry_run):
        raise click.exceptions.Exit(output.ANSWER_IS_NO)
    return plan


def carry_out(make_plan: Callable[[], Plan], consent: Consent) -> tuple[Plan, bool]:
    """Show a plan, ask, and apply it. Return the plan and whether it was applied.

    If another run changes the game first, the plan is made afresh.
    """
    attempts_left = _ATTEMPTS
    while True:
        with listing_in_full(consent.as_json):
            plan = make_plan()
        if not consent.as_json:
            _show(plan)
        refusals = (_as_reported(each, consent) for each in (*plan.unsettled, *plan.refusals))
        output.report([*plan.warnings, *refusals])
        stopped = consent.dry_run or (plan.needs_force and not consent.force)
        if plan.proposal is None or stopped or not _agreed(consent):
            return plan, False
        try:
            with output.progress_bar("Writing") as progress:
                apply_plan(plan, force=consent.force, progress=progress)
        except OutdatedPlanError:
            attempts_left -= 1
            if not attempts_left:
                raise
            output.tell("The game's folders changed in the meantime. Here is a new plan.")
        else:
            return plan, True


def _say_actions(actions: list[Action]) -> None:
    """Like actions, such as a breed's hundred files or forty readmes, are cut short."""
    groups = defaultdict(list)
    for action in actions:
        groups[action.verb, action.target and action.target.parent, action.reason].append(action)
    for group in groups.values():
        shown = group if len(group) <= _LARGEST_GROUP else group[: _LARGEST_GROUP // 2]
        for verb, path, reason, _ in shown:
            label = output.style(f"  {_LABELS.get(verb, verb):<10}", _COLOURS.get(verb))
            output.say(label, path, output.style(f"  ({reason})", dim=True))
        if len(group) > len(shown):
            output.say(f"  {'':<10}and {len(group) - len(shown):,} more like these")


def say_outcome(plan: Plan, consent: Consent, *, applied: bool) -> None:
    if applied and plan.proposal is not None and plan.proposal.is_undo:
        kept = sum(action.verb is Verb.KEEP for action in plan.actions)
        output.say(f"Done, except for {count(kept, 'file')} marked keep." if kept else "Done.")
    elif applied and plan.left_out:
        names = listing(choice.name for choice in plan.left_out)
        output.say(f"Done, except for {names}. `cobsmith undo` reverses it.")
    elif applied and plan.unsettled:
        output.say("Done, except for what could not be settled. `cobsmith undo` reverses it.")
    elif applied:
        output.say("Done. `cobsmith undo` reverses it.")
    elif plan.proposal is None and not plan.unsettled:
        output.say(f"There is nothing to {plan.summary.partition(' ')[0]}.")
    else:
        output.say("Nothing was changed", ", since this is a dry run." if consent.dry_run else ".")


def plan_json(plan: Plan, *, applied: bool) -> dict[str, Any]:
    return {
        "game": installation_json(plan.installation),
        "summary": plan.summary,
        "applied": applied,
        "needs_force": plan.needs_force,
        "actions": [
            {
                "action": verb,
                "path": path,
                "reason": reason,
                "target": None if target is None else str(target),
            }
            for verb, path, reason, target in plan.actions
        ],
        "refusals": list(map(_diagnostic_json, (*plan.unsettled, *plan.refusals))),
        "warnings": list(map(_diagnostic_json, plan.warnings)),
        "moves": [
            {"addon": addon, "kind": kind, "old": old, "new": new, "repeated": is_repeated}
            for addon, (kind, old, new), is_repeated in plan.moves
        ],
        "left_out": left_out_json(plan.left_out),
    }


def left_out_json(left_out: list[Choice]) -> list[dict[str, Any]]:
    return [
        {"name": choice.name, "reasons": list(map(_diagnostic_json, choice.reasons))}
        for choice in left_out
    ]


def _show(plan: Plan) -> None:
    say_heading(plan.installation)
    if plan.proposal is not None:
        output.say(f"Plan: {plan.summary}")
    for addon, move, is_repeated in plan.moves:
        again = output.style("  (as before)" if is_repeated else "", dim=True)
        output.say(output.style(f"  {'move':<10}", "cyan"), f"{addon}: {move}", again)
    _say_actions(plan.actions)
    say_left_out(plan.left_out)
    # A player can do nothing about the lesser faults of someone else's add-on.
    serious = [finding for finding in plan.findings if finding.severity is Severity.ERROR]
    if plan.clashes or serious:
        output.say()
        show_findings([*plan.clashes, *serious])
    if lesser := sum(finding.severity is Severity.WARNING for finding in plan.findings):
        output.say(f"`cobsmith doctor` will have {count(lesser, 'smaller remark')} about this.")


def say_left_out(left_out: list[Choice]) -> None:
    if left_out:
        output.say(output.style(f"Left out ({len(left_out):,})", "yellow", bold=True))
    for choice in left_out:
        output.say(f"  {choice.name}")
        for reason in choice.reasons:
            output.say(output.style(f"    {reason.message}", dim=True))
            if not offers(reason.remedy, Means.SETTLE) and (remedy := advice(reason.remedy)):
                output.say(output.style("    help: ", "cyan"), remedy)


def _say_how_to_go_on(plan: Plan) -> None:
    """--force is a poor answer to a folder of downloads of which a few are refused."""
    if len(plan.choices) - len(plan.left_out) < 2:
        output.say("Nothing was changed. To go ahead all the same, add --force.")
        return
    output.say("Nothing was changed. To install the rest, add --skip-refused.")
    output.say("--force would go ahead despite all that is said above.")


def _as_reported(refusal: Diagnostic, consent: Consent) -> Diagnostic:
    """With --force, a refusal is only a warning."""
    return refusal._replace(severity=Severity.WARNING, remedy=None) if consent.force else refusal


def _agreed(consent: Consent) -> bool:
    if consent.yes or consent.as_json or not _at_a_terminal():
        return True
    return click.confirm("Go ahead?", default=True)


def _at_a_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def _diagnostic_json(diagnostic: Diagnostic) -> dict[str, str | int | None]:
    remedy = advice(diagnostic.remedy)
    at = diagnostic.at
    place = {"file": at.file, "block": at.block, "part": at.part, "line": at.line}
    return {"message": diagnostic.message, **place, "remedy": remedy}
