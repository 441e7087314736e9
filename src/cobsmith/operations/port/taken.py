"""The classifiers and names that the add-ons of the user's library have."""

from pathlib import Path

from cobsmith.caos.classifier import Classifier
from cobsmith.claims.records import ClaimKind, key
from cobsmith.library.compare import Gap
from cobsmith.library.database import existing, index_path
from cobsmith.library.world import library_world
from cobsmith.operations.library.compare import free
from cobsmith.profiles.games import Game


class TakenInLibrary:
    """A user who has started no library has nothing taken. A library that is named must exist."""

    def __init__(self, target: Game, index: Path | None) -> None:
        self._target = target
        self._index = existing(index) if index else index_path(None)
        self._gaps: dict[tuple[int, int], list[Gap]] = {}

    def classifier(self, classifier: Classifier) -> bool:
        if not self._index.exists():
            return False
        group, species = classifier[:2], classifier.species
        if group not in self._gaps:
            self._gaps[group] = free(self._target, group, first=1, index=self._index).gaps
        return not any(gap.first <= species <= gap.last for gap in self._gaps[group])

    def file(self, name: str) -> bool:
        return self._holds(key(ClaimKind.FILE, name))

    def title(self, name: str) -> bool:
        return self._holds(key(ClaimKind.AGENT, name))

    def _holds(self, wanted: str) -> bool:
        if not self._index.exists():
            return False
        with library_world(self._index) as world:
            # The COB that is being ported is often in the library, and is no rival to its port.
            generation = self._target.profile.generation
            rivals = (
                each for each in world.holding([wanted]) if each.generation in (0, generation)
            )
            return any(wanted in rival.keys for rival in rivals)
