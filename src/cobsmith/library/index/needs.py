"""What an add-on uses and does not pack: files, catalogue tags and breeds.

A file or a tag that is known to come with the games is no need.
"""

from collections.abc import Iterator, Sequence

from cobsmith.addon.addon import AddOn
from cobsmith.addon.agent import Agent
from cobsmith.caos.analysis.arguments import FileKind
from cobsmith.caos.classifier import ScriptRole
from cobsmith.claims.records import ClaimKind, Summary, key
from cobsmith.claims.summary import excess_text
from cobsmith.codepage import readable
from cobsmith.library.records import Need, NeedKind
from cobsmith.profiles.stock import Stock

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
    for name, _ in agent.declared_files(agent.game):
        if name.strip() and not Stock(agent.games).file(name).is_listed:
            yield _need(NeedKind.FILE, [name])


def _used(agent: Agent) -> Iterator[Need]:
    stock, facts = Stock(agent.games), [script.facts for script in agent.scripts]
    files = (use for each in facts for use in each.files if use.role is not ScriptRole.REMOVE)
    for file in files:
        is_named = file.kind is not FileKind.SCRIPT and not {"*", "?"} & set(file.name)
        if is_named and not stock.file(*file.candidates).is_listed:
            yield _need(NeedKind.FILE, file.candidates)
    tags = [use for each in facts for use in each.catalogue_tags]
    optional = {use.tag for use in tags if not use.required}
    for tag in (use.tag for use in tags if use.role is not ScriptRole.REMOVE):
        if tag not in optional and not stock.catalogue_tag(tag).is_listed:
            yield _need(NeedKind.CATALOGUE_TAG, [tag])


def _need(kind: NeedKind, names: Sequence[str]) -> Need:
    """Any of the names will do. The first is shown."""
    keys = (key(_CLAIMS[kind], name).encode(errors="replace").decode() for name in names)
    return Need(kind, readable(names[0]).encode(errors="replace").decode(), tuple(keys))
