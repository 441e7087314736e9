"""Checking an add-on that is being edited, with heed to the comments that turn rules off.

A COB stores no comments, so the rules cannot see the comments in its script boxes by themselves.
"""

from collections.abc import Iterable, Sequence

from cobsmith.addon.addon import AddOn
from cobsmith.editor.form import AgentForm
from cobsmith.errors import CobsmithError
from cobsmith.rules.checks.damage import damage_findings
from cobsmith.rules.findings import Fault, Finding, Fix
from cobsmith.rules.fix.compiled import fixes_in
from cobsmith.rules.ignoring import IgnoredLine, ignored_as_typed, ignored_in
from cobsmith.rules.runner import addon_outcomes, check_alone, check_together


def rules_ignored_in(forms: Sequence[AgentForm]) -> set[str]:
    fields = (field for form in forms for field in (*form.script_fields, form.remover))
    return {name for field in fields for name in ignored_in(field.typed)}


def findings_for(addon: AddOn, forms: Sequence[AgentForm], ignored: Iterable[str]) -> list[Finding]:
    """Damage that stops the check is a finding too."""
    rules = rules_ignored_in(forms).union(ignored)
    try:
        checked = check_alone(addon, ignored=rules, comparable=False)
        lines = checked.ignored_lines | _ignored_lines(forms)
        return check_together([checked._replace(ignored_lines=lines)])
    except CobsmithError as error:
        return damage_findings(error)


def fixes_for(addon: AddOn, forms: Sequence[AgentForm], ignored: Iterable[str]) -> list[Fix]:
    rules, lines = rules_ignored_in(forms).union(ignored), _ignored_lines(forms)
    outcomes = (
        (rule, fault)
        for rule, fault in addon_outcomes(addon)
        if isinstance(fault, Fault) and IgnoredLine.at(rule.name, fault.at) not in lines
    )
    return fixes_in(outcomes, lambda name: name not in rules)


def _ignored_lines(forms: Sequence[AgentForm]) -> set[IgnoredLine]:
    return {
        line
        for form in forms
        if form.agent.variant.is_classic
        for field, code, script in form.placed()
        for line in ignored_as_typed(script, code, field.typed)
    }
