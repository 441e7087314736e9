"""What an add-on will put in a game's folders, and what it needs to find there."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from cobsmith.addon.addon import AddOn
from cobsmith.addon.agent import Agent
from cobsmith.addon.items import Asset
from cobsmith.files.names import safe_name, split_suffix
from cobsmith.game.installation import Installation
from cobsmith.profiles.games import Folder, Game, games_of


class PackedFile(NamedTuple):
    """A file inside an add-on, and where the game writes it."""

    folder: Folder
    name: str
    """As the game spells it on disk."""
    asset: Asset
    declared: bool
    """False for one that only a script or another add-on could ask for."""


def packed_files(addon: AddOn, installation: Installation) -> list[PackedFile]:
    """Only the kinds of file that the game uses: a packed program or setting is never touched."""
    profile = installation.game.profile
    if addon.generation != profile.generation:
        return []
    declared: dict[str, dict[Folder | None, None]] = {}
    for agent in addon.agents:
        for name, folder in _declared(agent, installation.game):
            declared.setdefault(name.lower(), {})[folder] = None
    found = {}
    for asset in addon.assets:
        name = _name_on_disk(asset.name, installation.game)
        usual = profile.folder_for(name)
        if asset.block_id.upper() != "FILE" or usual is None or name != safe_name(name):
            continue
        for folder in declared.get(asset.name.lower(), [usual]):
            if folder is not None and folder is not Folder.MAIN:
                packed = PackedFile(folder, name, asset, asset.name.lower() in declared)
                found[folder, name.lower()] = packed
    return list(found.values())


def needs(addon: AddOn, name: str) -> bool:
    """Whether the add-on lists a file of this name, or one of its scripts uses it."""
    name = name.lower()
    stem = split_suffix(name)[0]
    for agent in addon.agents:
        if any(listed.lower() == name for listed, _ in _declared(agent, agent.game)):
            return True
        # Searching the text first spares nearly every script from being parsed.
        scripts = (script for script in agent.scripts if stem in script.text.lower())
        uses = (use for script in scripts for use in script.facts.files)
        if any(name in map(str.lower, use.candidates) for use in uses):
            return True
    return False


def is_creature(addon: AddOn) -> bool:
    """Whether it is somebody's own creature, and not a starter family or part of an agent."""
    return not addon.agents and any(not creature.is_starter for creature in addon.creatures)


def games_for(addon: AddOn) -> tuple[Game, ...]:
    """The games that can use an add-on, also one that holds no agent."""
    if not addon.agents and (creatures := addon.creatures):
        return tuple(game for game in Game if any(game in each.games for each in creatures))
    return addon.games or games_of(addon.generation)


def suits(addon: AddOn, installation: Installation) -> bool:
    return not installation.playable.isdisjoint(games_for(addon))


def is_listed(agent: Agent, installation: Installation) -> bool:
    return not installation.playable.isdisjoint(agent.games)


def agent_names(addon: AddOn) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, (agent.name.strip() for agent in addon.agents))))


def _declared(agent: Agent, game: Game) -> Iterator[tuple[str, Folder | None]]:
    for dependency in agent.declared_dependencies:
        if dependency.category is not None:
            yield dependency.name, game.profile.categories.get(dependency.category)
    yield from ((picture, Folder.IMAGES) for picture in sorted(agent.preview_files))


def _name_on_disk(name: str, game: Game) -> str:
    return re.sub(r'[\\/?*"<>:|]', "_", name).strip(" .").lower() if game is Game.DS else name
