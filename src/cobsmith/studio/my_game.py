"""Bringing an add-on that is open, wherever it came from, to one of the player's games."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import mkdtemp

from cobsmith.addon.addon import AddOn
from cobsmith.errors import CobsmithError
from cobsmith.files.digests import digest_of_file
from cobsmith.files.names import safe_name
from cobsmith.game.installation import Installation
from cobsmith.game.state.inventory import Listed, Status
from cobsmith.game.state.packed_files import games_for, suits
from cobsmith.operations.game import Inventory
from cobsmith.profiles.games import Folder, Game, titles


def game_for(addon: AddOn, games: Sequence[Installation]) -> Installation:
    """The first that can use it."""
    found = next((game for game in games if suits(addon, game)), None)
    if found is None:
        raise CobsmithError(
            f"this is for {titles(games_for(addon))}, and no such game has been found",
            remedy="open My game and show where yours is",
        )
    return found


def usual_agent(addon: AddOn, games: Sequence[Installation]) -> int:
    """The number of its first agent for the player's game, or else for the latest game."""
    for game in (*(installation.game for installation in games), *reversed(Game)):
        for number, agent in enumerate(addon.agents):
            if game in agent.games:
                return number
    return 0


def stage(addon: AddOn, scratch: Path) -> list[Path]:
    """Write the add-on, and what goes beside it, for the operations that take files."""
    return addon.save(Path(mkdtemp(dir=scratch), safe_name(addon.file_name)))


def by_digest(inventory: Inventory) -> dict[str, Listed]:
    """What is in the game, by the digest that the library knows the same file by."""
    digests = ((_digest(entry), entry) for entry in inventory.addons)
    return {digest: entry for digest, entry in digests if digest}


def _digest(entry: Listed) -> str | None:
    claim = entry.package.main_claim if entry.package else None
    if entry.status is Status.INSTALLED and claim and claim.stamp:
        return claim.stamp.digest
    if entry.path is None or entry.status is Status.MISSING:
        return None
    try:
        return digest_of_file(entry.path)
    except OSError:
        return None


def last_touched(game: Installation) -> tuple[int, ...]:
    """Changes whenever an add-on is put into the game or taken out, by whatever means."""
    kinds = (game.game.profile.addon_folder, Folder.MY_CREATURES)
    return tuple(folder.stat().st_mtime_ns for kind in kinds for folder in game.read_folders(kind))
