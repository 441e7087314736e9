"""The classifiers that a user chooses for a port."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from cobsmith.caos.classifier import Classifier
from cobsmith.diagnostics import Diagnostic, listing
from cobsmith.edits.numbering import stock_object
from cobsmith.edits.remover import require_own_classifier
from cobsmith.errors import CobsmithError
from cobsmith.porting.naming import Taken
from cobsmith.profiles.games import Game

AnyClassifier = str | tuple[int, int, int]
Choices = Mapping[Any, AnyClassifier]
"""From old to new. A key is an `AnyClassifier` too, but a mapping's key type is invariant."""
Pairs = Sequence[tuple[Classifier, Classifier]]


def read_choices(typed: Choices, species: int | None, target: Game) -> dict[Classifier, Classifier]:
    largest = target.profile.largest_species
    if species is not None and not 1 <= species <= largest:
        raise CobsmithError(f"a species in {target.profile.title} is from 1 to {largest:,}")
    chosen = {_classifier(old): _classifier(new) for old, new in typed.items()}
    if len(set(chosen.values())) < len(chosen):
        message = "two classes cannot share a classifier, since each has scripts of its own"
        raise CobsmithError(message, remedy="give each a species of its own")
    return chosen


def _classifier(given: AnyClassifier) -> Classifier:
    return Classifier.parse(given) if isinstance(given, str) else Classifier(*given)


def require_honoured(chosen: Mapping[Classifier, Classifier], given: Pairs, target: Game) -> None:
    """Raise if a choice is for a class that the add-on lacks, or cannot be an add-on's own."""
    owned = [old for old, _ in given]
    if strangers := [old for old in chosen if old not in owned]:
        remedy = f"it has {listing(owned, 12)}" if owned else None
        raise CobsmithError(f"the add-on has no class {listing(strangers)}", remedy=remedy)
    for _, new in given:
        require_own_classifier(new, target.variant)
        if new != new.wrapped(target.variant):
            raise CobsmithError(f"the game would take {new} for {new.wrapped(target.variant)}")
        if listed := stock_object(new, target.variant):
            message = f"{new} is {listed}, whose scripts the port would replace"
            raise CobsmithError(message, remedy="choose another species")


def rivals(given: Pairs, taken: Taken) -> Iterator[Diagnostic]:
    """Only a user's choice can be taken. That may be meant, as for a second try at one port."""
    for _, new in given:
        if taken.classifier(new):
            message = f"an add-on in your library also uses {new}"
            yield Diagnostic(message, remedy="unless the port replaces it, choose another species")
