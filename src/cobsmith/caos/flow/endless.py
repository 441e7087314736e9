"""Loops that freeze the game, because they never end and give no other agent a turn."""

from cobsmith.caos.flow.run import Run, shared_name
from cobsmith.caos.flow.trace import RiskKind
from cobsmith.caos.syntax.tree import (
    CodeBlock,
    Command,
    Variable,
    assigned_variables,
)
from cobsmith.diagnostics import Severity


def check_end(run: Run, block: CodeBlock, closer: Command, *, ends: bool) -> None:
    """For a loop in which no other agent gets a turn."""
    inside = list(block.every_command())
    if any("blocks" in each.signature.effects or each.name in ("slow", "gsub") for each in inside):
        return
    if ends and not _tests_what_it_leaves_alone(closer, inside[:-1]):
        return
    run.command = block.head
    why = f"{run.role} code runs in one go" if run.in_one_go else 'it runs under "inst"'
    what = "nothing in this loop changes what it tests" if ends else "this loop never ends"
    remedy = "give it a way out" if run.in_one_go else 'add a "wait", or give it a way out'
    severity = Severity.WARNING if ends else Severity.ERROR
    run.report(
        RiskKind.ENDLESS_LOOP,
        severity,
        block.head,
        f"{what}, and {why}, so the game freezes",
        remedy,
    )


def _tests_what_it_leaves_alone(closer: Command, body: list[Command]) -> bool:
    """Whether `untl` looks only at variables that the loop never assigns to."""
    tested = closer.calls()[1:]
    variables = [call for call in tested if isinstance(call, Variable)]
    changed = list(assigned_variables(body))
    if len(variables) < len(tested):
        return False
    if any(variable.bank != "va" for variable in variables):
        # Other variables have several names, and depend on TARG and on the scripts that start.
        effects = (
            word for each in body for call in each.calls() for word in call.signature.effects
        )
        if (
            any(variable.bank not in ("va", "ov", "mv") for variable in variables)
            or any(variable.bank == "avar" for variable in changed)
            or any(word.startswith(("targ=", "calls", "clobbers")) for word in effects)
        ):
            return False
    return set(map(shared_name, changed)).isdisjoint(map(shared_name, variables))
