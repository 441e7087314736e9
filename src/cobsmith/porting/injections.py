"""Cutting COBs into what becomes one agent each.

A Creatures 1 COB may hold several install scripts, of which each injection runs the next. A vendor
may rely on another COB for the scripts of its products. The later games have neither custom, so
each injection becomes an agent that brings all the scripts that it needs.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from cobsmith.addon.addon import AddOn
from cobsmith.addon.agent import Agent
from cobsmith.addon.script import Script
from cobsmith.caos.analysis.facts import normalised_code
from cobsmith.caos.classifier import Classifier, ScriptRole
from cobsmith.porting.original import Original, title_of

_PLACING = frozenset({"mvto", "mcrt", "sys: cmra", "sys: cmrp"})

_Editions = dict[Classifier, Hashable]
"""For each class with scripts, a value that is equal where COBs give it the same scripts."""


class Injection(NamedTuple):
    original: Original
    agent: Agent
    install: list[Script]
    events: list[Script]
    companions: list[Script]
    """The other scripts of its COB, and of the COBs in the download that it works with."""
    editions: _Editions
    alternatives: int
    """How many install scripts the Injector chooses from."""

    @property
    def title(self) -> str:
        return title_of(self.agent)


def only_removes(agent: Agent) -> bool:
    """Whether it is a remover in the form of a COB, as many authors shipped beside their COBs."""
    all_facts = [script.facts for script in agent.scripts]
    adds = any(facts.created or facts.scripts for facts in all_facts)
    return not adds and any(facts.removed_scripts for facts in all_facts)


def injections_of(
    original: Original, agent: Agent, download: Sequence[Original]
) -> list[Injection]:
    """`download` has all the COBs that came together, `original` among them."""
    others = [o.addon for o in download if o.addon.format == original.addon.format]
    addons, editions = _family(original.addon, others)
    agents = list(dict.fromkeys([agent, *(a for addon in addons for a in addon.agents)]))
    choices = list(_install_choices(agent))
    injections = []
    for install in {_without_places(choice): choice for choice in choices}.values():
        events = _with_borrowed(install, agents)
        rest = [s for each in agents for s in each.scripts if s not in install and s not in events]
        injections.append(Injection(original, agent, install, events, rest, editions, len(choices)))
    return injections


def _family(addon: AddOn, others: Sequence[AddOn]) -> tuple[list[AddOn], _Editions]:
    """The COBs that share classes with this COB, however indirectly, and their editions.

    A COB that gives one of those classes other scripts is a rival, and stays out.
    """
    family, classes, editions = [addon], _classes(addon), _editions(addon)
    waiting = {other: _classes(other) for other in others if other is not addon}
    while joining := [other for other, theirs in waiting.items() if theirs & classes]:
        for other in joining:
            their_classes, theirs = waiting.pop(other), _editions(other)
            if all(editions.get(each, edition) == edition for each, edition in theirs.items()):
                family.append(other)
                classes |= their_classes
                editions |= theirs
    return family, editions


def _classes(addon: AddOn) -> set[Classifier]:
    all_facts = [script.facts for agent in addon.agents for script in agent.scripts]
    named = {creation.classifier for facts in all_facts for creation in facts.created}
    named.update(mention.classifier for facts in all_facts for mention in facts.mentions)
    named.update(event.key.classifier for facts in all_facts for event in facts.scripts)
    return {classifier for classifier in named if not classifier.has_wildcard}


def _install_choices(agent: Agent) -> Iterator[list[Script]]:
    """What each injection runs, until the Injector starts to repeat itself."""
    last = None
    for earlier in range(len(agent.scripts) + 1):
        choice = [s for s in agent.injection_after(earlier) if s.role is not ScriptRole.EVENT]
        if choice == last:
            return
        yield (last := choice)


def _without_places(install: Iterable[Script]) -> str:
    """A port starts at the injector, so scripts that differ only in a place are the same to it."""
    commands = (command for script in install for command in script.facts.program.commands)
    return normalised_code([command for command in commands if command.name not in _PLACING])


def _editions(addon: AddOn) -> _Editions:
    by_class = defaultdict(set)
    scripts = (script for agent in addon.agents for script in agent.scripts)
    for event in (event for script in scripts for event in script.facts.scripts):
        by_class[event.key.classifier].add((event.key.event, event.digest))
    return {classifier: frozenset(events) for classifier, events in by_class.items()}


def _with_borrowed(install: list[Script], agents: Sequence[Agent]) -> list[Script]:
    """The first agent's event scripts, and other agents' for whatever it makes with no scripts."""
    events = [script for script in agents[0].scripts if script.role is ScriptRole.EVENT]
    known = {key.classifier for script in (*install, *events) for key in script.events}
    waiting = [*install, *events]
    while waiting:
        for made in waiting.pop().facts.created:
            if made.classifier not in known:
                known.add(made.classifier)
                offers = (_scripts_for(made.classifier, agent) for agent in agents[1:])
                borrowed = next(filter(None, offers), [])
                events += borrowed
                waiting += borrowed
    return events


def _scripts_for(classifier: Classifier, agent: Agent) -> list[Script]:
    events = (script for script in agent.scripts if script.role is ScriptRole.EVENT)
    return [each for each in events if any(key.classifier == classifier for key in each.events)]
