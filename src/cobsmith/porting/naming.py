"""The numbers and names that one port gives out. No two are alike, and nothing else has them."""

from collections.abc import Hashable, Mapping
from typing import Protocol

from cobsmith.caos.classifier import Classifier
from cobsmith.edits.free_names import free_classifier, free_file_name, free_title
from cobsmith.files.digests import digest_of
from cobsmith.profiles.games import Game


class Taken(Protocol):
    """What other add-ons have. The game's own content is looked up apart from this."""

    def classifier(self, classifier: Classifier) -> bool: ...

    def file(self, name: str) -> bool: ...

    def title(self, name: str) -> bool: ...


class Namer:
    def __init__(
        self,
        target: Game,
        taken: Taken,
        *,
        seed: str = "",
        chosen: Mapping[Classifier, Classifier] | None = None,
        species: int | None = None,
    ) -> None:
        """The user may choose a class's new classifier, and the first `species` for the rest.

        `seed` stands for the add-on, so that ports that never meet are still unlikely to clash.
        """
        self._target = target
        self._taken = taken
        self._seed = seed
        self._chosen = dict(chosen or {})
        self._next_species = species
        self._classes: dict[tuple[Classifier, Hashable], Classifier] = {}
        self._files: set[str] = set()
        self._titles: set[str] = set()

    @property
    def classifiers(self) -> list[tuple[Classifier, Classifier]]:
        """Each old classifier with its new classifier."""
        return [(old, new) for (old, _), new in self._classes.items()]

    def classifier(self, old: Classifier, edition: Hashable, family: int, genus: int) -> Classifier:
        """Two COBs may mean different things by one classifier, and `edition` tells them apart."""
        if (old, edition) not in self._classes:
            self._classes[old, edition] = self._new_classifier(old, Classifier(family, genus, 0))
        return self._classes[old, edition]

    def _new_classifier(self, old: Classifier, kind: Classifier) -> Classifier:
        given = set(self._classes.values())
        if old in self._chosen and self._chosen[old] not in given:
            return self._chosen[old]
        given.update(self._chosen.values())
        while self._next_species is not None:
            new = kind._replace(species=self._next_species)
            self._next_species += 1
            if new not in given:
                return new
        return free_classifier(
            kind,
            self._target.variant,
            lambda new: new in given or self._taken.classifier(new),
            seed=f"{old} {self._seed}",
        )

    def file(self, like: str, content: bytes = b"") -> str:
        """The game never replaces a file that it has, so other content should get another name."""
        name = free_file_name(
            like,
            self._target,
            lambda name: name in self._files or self._taken.file(name),
            seed=self._seed + digest_of(content),
        )
        self._files.add(name)
        return name

    def title(self, wanted: str) -> str:
        def is_taken(title: str) -> bool:
            return title.casefold() in self._titles or self._taken.title(title)

        title = free_title(wanted, is_taken) if is_taken(wanted) else wanted
        self.reserve(title)
        return title

    def reserve(self, title: str) -> None:
        self._titles.add(title.casefold())
