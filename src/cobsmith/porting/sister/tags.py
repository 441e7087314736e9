"""The tags that the two games' injectors read differently."""

from collections.abc import Iterator

from cobsmith.addon.agent import Agent
from cobsmith.addon.items import Asset
from cobsmith.addon.tags import Value
from cobsmith.files.names import suffix_of
from cobsmith.formats.catalogue import read_catalogue
from cobsmith.porting.notes import Fit, Note
from cobsmith.porting.sister.stock import Borrowings
from cobsmith.profiles.games import Game

BIOENERGY: dict[str, Value] = {"Agent Bioenergy Value": 0}
"""The Creator of Creatures 3 needs a price. An agent from another game never had one."""

_FIRST_IMAGE = "Agent Sprite First Image"
_ANIMATION = "Agent Animation String"
_LOOP = 255


def mend_tags(agent: Agent, source: Game, borrowings: Borrowings) -> Iterator[Note]:
    """`agent` is the new block, which still has the old block's tags."""
    if agent.preview:
        agent.tags.setdefault(_ANIMATION, "0")
    if agent.game is Game.C3:
        agent.tags.update(
            {name: value for name, value in BIOENERGY.items() if name not in agent.tags}
        )
        yield from _count_poses_from_zero(agent)
        yield from _overrides(agent)
    else:
        agent.tags.setdefault(_FIRST_IMAGE, 0)
        if not agent.description.strip():
            agent.description = _help_text(agent) or f"Ported from {source.profile.title}."
    camera = [agent.tags.pop(name, 0) for name in ("Camera X", "Camera Y")]
    if any(camera):
        yield Note(Fit.DROPPED, "sister-place", "Camera X and Camera Y, a place in the old game")
    yield from _dependencies(agent, source, borrowings)


def _count_poses_from_zero(agent: Agent) -> Iterator[Note]:
    """The Creator knows no first image."""
    if not agent.tags.number(_FIRST_IMAGE) or not (preview := agent.preview):
        return
    if max(preview.frames) >= _LOOP:
        message = f"the Creator ignores {_FIRST_IMAGE}, and so shows other frames of the picture"
        yield Note(Fit.APPROXIMATE, "sister-preview", message)
        return
    repeats = str(_LOOP) in (agent.tags.text(_ANIMATION) or "").split()
    agent.tags[_ANIMATION] = " ".join(map(str, [*preview.frames, *[_LOOP] * repeats]))
    del agent.tags[_FIRST_IMAGE]


def _overrides(agent: Agent) -> Iterator[Note]:
    for asset in _catalogues(agent):
        if any(entry.override for entry in read_catalogue(asset.read()).entries):
            message = f"Creatures 3 rejects the OVERRIDE in {asset.name}, and then every catalogue"
            yield Note(Fit.TODO, "sister-catalogue", message)


def _catalogues(agent: Agent) -> list[Asset]:
    """A translation has a hyphen in its name, and comes last."""
    assets = (a for a in agent.addon.assets if suffix_of(a.name) == ".catalogue")
    return sorted((a for a in assets if agent.needs(a.name)), key=lambda a: "-" in a.name)


def _help_text(agent: Agent) -> str | None:
    """Docking Station shows a description, where Creatures 3 has only Agent Help."""
    entries = [e for asset in _catalogues(agent) for e in read_catalogue(asset.read()).entries]
    made = (creation.classifier for script in agent.scripts for creation in script.facts.created)
    tags = (f"Agent Help {classifier}" for classifier in made)
    texts = (e.strings[1] for tag in tags for e in entries if e.name == tag and e.strings[1:])
    return next(texts, None)


def _dependencies(agent: Agent, source: Game, borrowings: Borrowings) -> Iterator[Note]:
    kept, title = [], source.profile.title
    for name, category, *_ in agent.declared_dependencies:
        if borrowings.lacks(name):
            message = f"the dependency {name}, which only {title} has"
            yield Note(Fit.DROPPED, "sister-file", message)
            continue
        kept.append((name, category))
        if category in source.profile.categories.keys() - agent.game.profile.categories.keys():
            message = f"{agent.game.profile.title} refuses category {category}, which {name} has"
            yield Note(Fit.TODO, "sister-file", message)
    for name in sorted(agent.preview_files):
        if borrowings.lacks(name):
            message = f"the picture {name} comes with {title}: pack it, or choose another"
            yield Note(Fit.TODO, "sister-file", message)
    listed = {name for name, _ in kept}
    added = [(name, None) for name in dict.fromkeys(borrowings.packed) if name not in listed]
    if added or len(kept) < len(agent.declared_dependencies):
        agent.set_dependencies([*kept, *added])
