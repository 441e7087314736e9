"""What a player can do about each side of a clash, for the buttons of its card."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from cobsmith.game.installation import Installation
from cobsmith.game.state.filenames import is_hidden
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
        self._loose: set[str] = set()
        for each in (e for e in installed if e.keeper and e.keeper.root == game.root):
            for file in (file for file in each.files if not is_hidden(Path(file))):
                self._owners[file].append(str(each.entry.path or each.entry.name))
            self._loose |= {*each.files} - {*each.addon_files}

    def is_new(self, file: str) -> bool:
        return self._order is not None and file not in self._owners and self._order.brings(file)

    def label(self, file: str) -> str:
        """A word that tells a newcomer from the other side. Empty where there is no newcomer."""
        if self._order is None:
            return ""
        new, old = ("new", "installed") if self._order.installs else ("disabled", "enabled")
        return new if self.is_new(file) else old

    def owners(self, files: Iterable[str]) -> list[str]:
        """The installed add-ons that have these files, by the names that uninstalling takes."""
        return list(dict.fromkeys(name for file in files for name in self._owners.get(file, ())))

    def changeable(self, clash: Finding) -> list[str]:
        """All but the game's own files, a docked game's, and those that nothing accounts for."""
        return [file for file in clash.files if self.is_new(file) or file in self._owners]

    def usually_changed(self, clash: Finding) -> list[str]:
        """The newcomers. Among installed sides, settling itself begins with the latest."""
        return list(filter(self.is_new, clash.files)) or self.changeable(clash) or clash.files

    def rivals(self, clash: Finding, kept: str) -> list[str]:
        """What has to go for `kept` to stay alone. Empty if any of it cannot go."""
        own = set(self.owners([kept]))
        others = [f for f in clash.files if f != kept and own.isdisjoint(self.owners([f]))]
        can_go = set(self.changeable(clash))
        if self._order and not self._order.installs:
            can_go -= self._loose  # The rival would be disabled, which leaves its loose files.
        return others if can_go.issuperset(others) else []
