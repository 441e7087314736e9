"""What an add-on will put in a game's folders, and whether that game can use it."""

import re
from typing import NamedTuple

from cobsmith.addon.addon import AddOn
from cobsmith.addon.agent import Agent
from cobsmith.addon.items import Asset
from cobsmith.files.names import safe_name
from cobsmith.game.installation import Installation
from cobsmith.profiles.games import Folder, Game


class PackedFile(NamedTuple):
    """A file inside an add-on, and where the game writes it."""

    folder: Folder
    name: str
    """As the game spells it on disk."""
    asset: Asset
    declared: bool
    """False for a file that only a script or another add-on could ask for."""


def packed_files(addon: AddOn, installation: Installation) -> list[PackedFile]:
    """Only the kinds of file that the game uses: a packed program or setting is never touched."""
    profile = installation.game.profile
    if addon.generation != profile.generation:
        return []
    declared: dict[str, dict[Folder | None, None]] = {}
    for agent in addon.agents:
        for name, folder in agent.declared_files(installation.game):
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


def suits(addon: AddOn, installation: Installation) -> bool:
    return not installation.playable.isdisjoint(addon.usable_games)


def is_listed(agent: Agent, installation: Installation) -> bool:
    return not installation.playable.isdisjoint(agent.games)


def _name_on_disk(name: str, game: Game) -> str:
    return re.sub(r'[\\/?*"<>:|]', "_", name).strip(" .").lower() if game is Game.DS else name
