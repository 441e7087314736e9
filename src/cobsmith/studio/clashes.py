"""What a player can do about each side of a clash, for the buttons of its card."""

from collections import defaultdict
from collections.abc import Iterable

from cobsmith.game.installation import Installation
from cobsmith.rules.findings import Finding
from cobsmith.studio.installs import Installed
from cobsmith.studio.orders import Order


class Sides:
    """A side is a file, as a finding names it. With `order`, the cards are in that order's plan."""

    def __init__(
        self, game: Installation, installed: Iterable[Installed], order: Order | None = None
    ) -> None:
        self._order = order
        self._owners: dict[str, list[str]] = defaultdict(list)
        for each in installed:
            for file in each.files if each.keeper and each.keeper.root == game.root else ():
                self._owners[file].append(str(each.entry.path or each.entry.name))

    def is_new(self, file: str) -> bool:
        return self._order is not None and file not in self._owners and self._order.brings(file)

    def owners(self, files: Iterable[str]) -> list[str]:
        """The installed add-ons that have these files, by the names that uninstalling takes."""
        return list(dict.fromkeys(name for file in files for name in self._owners.get(file, ())))

    def changeable(self, clash: Finding) -> list[str]:
        """All but the game's own files, a docked game's, and those that nothing accounts for."""
        return [file for file in _files(clash) if self.is_new(file) or file in self._owners]

    def usually_changed(self, clash: Finding) -> list[str]:
        """The newcomers. Among installed sides, settling itself begins with the latest."""
        return list(filter(self.is_new, _files(clash))) or self.changeable(clash) or _files(clash)

    def rivals(self, clash: Finding, kept: str) -> list[str]:
        """What has to go for `kept` to stay alone. Empty if any of it cannot go."""
        own = set(self.owners([kept]))
        others = [f for f in _files(clash) if f != kept and own.isdisjoint(self.owners([f]))]
        return others if set(others) <= set(self.changeable(clash)) else []


def _files(clash: Finding) -> list[str]:
    return list(dict.fromkeys(at.file for at in clash.locations if at.file))
