"""Classifiers that a script keeps in variables, as far as the flow analysis shows their values."""

from typing import NamedTuple

from cobsmith.caos.analysis.arguments import classifier_site, names_by_variable, resolved_forms
from cobsmith.caos.classifier import Classifier
from cobsmith.caos.flow.analysis import first_pass
from cobsmith.caos.syntax.tree import Argument, Call, ScriptSlice, Variable, integer_of
from cobsmith.profiles.games import Variant


class KnownSite(NamedTuple):
    """A classifier with a variable in it, whose every value is known."""

    classifiers: set[Classifier]
    literals: list[Argument] | None
    """Where each of its numbers is written, if a change there would change only this classifier."""


def known_sites(script: ScriptSlice, variant: Variant) -> dict[Call, KnownSite]:
    calls = [call for command in script.commands if command.complete for call in command.calls()]
    sites = {
        call: site
        for call in calls
        if (site := classifier_site(call, variant)) and names_by_variable(call, variant)
    }
    resolved = first_pass(script, variant).resolved if sites else {}
    values: dict[Call, set[Classifier]] = {}
    for call in sites:
        forms = (
            classifier_site(form, variant) for form in resolved_forms(call, resolved.get(call, []))
        )
        found = [site.classifier if site else None for site in forms]
        if None not in found:
            values[call] = set(filter(None, found))
    meanings: dict[Argument, object] = {
        node: (position, frozenset(values[call]))
        for call in values
        for position, node in enumerate(sites[call].nodes)
    }
    sources = _sole_sources(calls, meanings)
    known = {}
    for call, classifiers in values.items():
        nodes = sites[call].nodes
        literals = [
            sources.get(node.number, node)
            if isinstance(node, Variable) and node.bank == "va"
            else node
            for node in nodes
        ]
        is_written_out = all(integer_of(node) is not None for node in literals)
        known[call] = KnownSite(classifiers, literals if is_written_out else None)
    return known


def _sole_sources(
    calls: list[Call], meanings: dict[Argument, object]
) -> dict[int | None, Argument]:
    """For each `va` that is set once and always means the same, the value that it is set to."""
    assigned = {call.arguments[0]: call.arguments[-1] for call in calls if call.name == "setv"}
    uses: dict[int | None, list[Call]] = {}
    for call in calls:
        if isinstance(call, Variable) and call.bank == "va":
            uses.setdefault(call.number, []).append(call)
    return {
        number: assigned[first]
        for number, (first, *later) in uses.items()
        if first in assigned
        and all(use in meanings for use in later)
        and len({meanings[use] for use in later}) == 1
    }
