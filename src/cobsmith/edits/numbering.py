"""Classifiers that are not as free as they look: the game's own, and numbers that wrap."""

from collections.abc import Iterator

from cobsmith.caos.classifier import Classifier
from cobsmith.diagnostics import Diagnostic
from cobsmith.profiles.games import Variant
from cobsmith.profiles.stock import Stock, StockObject

KEEP_IN_RANGE = "keep family and genus below 256, and species and event below 65536"


def stock_object(classifier: Classifier, variant: Variant) -> StockObject | None:
    """The game's own object that has this classifier, if the list of stock content has it."""
    wrapped = classifier.wrapped(variant)
    return None if wrapped.has_wildcard else Stock.of(variant).object(wrapped)


def cautions_about(classifier: Classifier, variant: Variant) -> Iterator[Diagnostic]:
    if (wrapped := classifier.wrapped(variant)) != classifier:
        message = f"the game takes {classifier} for {wrapped} [classifier-range]"
        yield Diagnostic(message, remedy=KEEP_IN_RANGE)
    if taken := stock_object(classifier, variant):
        yield Diagnostic(f"{wrapped} is {taken}", remedy="choose another species")
