"""What an add-on uses and does not pack: files, catalogue tags and breeds."""

from collections.abc import Iterator, Sequence

from cobsmith.addon.addon import AddOn
from cobsmith.addon.agent import Agent
from cobsmith.caos.analysis.arguments import FileKind
from cobsmith.caos.classifier import ScriptRole
from cobsmith.claims.records import ClaimKind, Summary, key
from cobsmith.claims.summary import excess_text
from cobsmith.codepage import readable
from cobsmith.library.records import Need, NeedKind

_MOST_NEEDS = 200
_CLAIMS = {
    NeedKind.FILE: ClaimKind.FILE,
    NeedKind.CATALOGUE_TAG: ClaimKind.CATALOGUE_TAG,
    NeedKind.BREED: ClaimKind.BREED_SLOT,
}


def needs_of(addon: AddOn, summary: Summary) -> tuple[Need, ...]:
    """A file that is both listed and used counts once, under the name in the list."""
    wanted = [need for agent in addon.agents for need in _listed(agent)]
    if excess_text(addon) is None:
        wanted += (need for agent in addon.agents for need in _used(agent))
    for creature in addon.creatures:
        wanted += (_need(NeedKind.BREED, [str(each.breed)]) for each in creature.breeds)
    accounted_for, needs = summary.keys, []
    for need in wanted:
        if accounted_for.isdisjoint(need.keys):
            accounted_for.update(need.keys)
            needs.append(need)
    return tuple(needs[:_MOST_NEEDS])


def _listed(agent: Agent) -> Iterator[Need]:
    names = (name for name, _ in agent.declared_files(agent.game))
    return (_need(NeedKind.FILE, [name]) for name in names if name.strip())


def _used(agent: Agent) -> Iterator[Need]:
    facts = [script.facts for script in agent.scripts]
    for file in (use for each in facts for use in each.files):
        is_pattern = bool({"*", "?"} & set(file.name))
        if (
            file.role is not ScriptRole.REMOVE
            and file.kind is not FileKind.SCRIPT
            and not is_pattern
        ):
            yield _need(NeedKind.FILE, file.candidates)
    tags = [use for each in facts for use in each.catalogue_tags]
    optional = {use.tag for use in tags if not use.required}
    for use in tags:
        if use.role is not ScriptRole.REMOVE and use.tag not in optional:
            yield _need(NeedKind.CATALOGUE_TAG, [use.tag])


def _need(kind: NeedKind, names: Sequence[str]) -> Need:
    """Any of the names will do. The first is shown."""
    keys = (key(_CLAIMS[kind], name).encode(errors="replace").decode() for name in names)
    return Need(kind, readable(names[0]).encode(errors="replace").decode(), tuple(keys))
