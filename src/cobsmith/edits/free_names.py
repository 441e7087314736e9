"""Choosing a classifier, a name or a slot that nothing has yet.

The list of stock content is consulted here. The caller says what else is taken. The same question
always gets the same answer, so a plan that is made twice is the same plan.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, count, islice, product
from string import ascii_lowercase, digits
from zlib import crc32

from cobsmith.caos.classifier import Classifier
from cobsmith.edits.numbering import stock_object
from cobsmith.edits.rename import has_four_characters, namesakes
from cobsmith.errors import CobsmithError
from cobsmith.files.names import safe_name, split_suffix, suffix_of
from cobsmith.profiles.breeds import SPECIES, Breed, Species, breed_slot
from cobsmith.profiles.games import Game, Variant
from cobsmith.profiles.stock import Stock

_LONGEST_STEM = 100
"""A block's name has room for 127 characters."""
_ENDINGS = digits[2:] + ascii_lowercase


def free_classifier(
    old: Classifier, variant: Variant, is_taken: Callable[[Classifier], bool], *, seed: str = ""
) -> Classifier:
    """Another species of the same family and genus, which tell creatures what an object is.

    Authors count up from their first species, so the next number is the likeliest to come with a
    later add-on. The search starts in the upper half instead, at a place that `seed` chooses.
    """
    end = 256 if variant is Variant.C1 else 65_536
    start = end // 2 + _hash(f"{old} {seed}") % (end // 2)
    for species in chain(range(start, end), range(start - 1, 0, -1)):
        new = old._replace(species=species)
        if new != old and not stock_object(new, variant) and not is_taken(new):
            return new
    message = f"every species of family {old.family} and genus {old.genus} is taken"
    raise CobsmithError(message, remedy="uninstall an add-on of that genus first")


def free_file_name(old: str, game: Game, is_taken: Callable[[str], bool], *, seed: str = "") -> str:
    """A name like `old` that scripts can use. A sprite's is free with each of its extensions.

    Add-ons that cannot see each other's choices are unlikely to meet if each gives its own `seed`.
    """
    stock = Stock.of(game.variant)
    for stem in _stems_like(old, game, seed):
        new = stem + suffix_of(old.strip())
        if new == old.lower() or new != safe_name(new) or breed_slot(new):
            continue
        if not any(is_taken(name) or stock.file(name).is_listed for name in namesakes(new, game)):
            return new
    raise CobsmithError(f"every name like {old} is taken")


def _stems_like(name: str, game: Game, seed: str) -> Iterator[str]:
    """In lower case, as Docking Station unpacks files. A hyphen would pass for a language."""
    stem, suffix = split_suffix(name.strip().lower())
    # The short endings are passed over, and then as many of the longer as the seed says.
    skipped = len(_ENDINGS) + _hash(seed) % len(_ENDINGS) ** 2 if seed else 0
    if has_four_characters(name.strip(), game):
        stem = re.sub("[^a-z0-9]", "", stem).ljust(4, "0")
        endings = (ending for size in (1, 2, 3) for ending in product(_ENDINGS, repeat=size))
        return (
            stem[: 4 - len(ending)] + "".join(ending) for ending in islice(endings, skipped, None)
        )
    stem = re.sub("[^a-z0-9_ ]", "_", stem)[:_LONGEST_STEM]
    if suffix == ".gen":  # The pattern `moss*` would still find `moss_2`.
        return (f"{number}_{stem}" for number in count(2 + skipped))
    return chain([] if seed else [stem], (f"{stem}_{number}" for number in count(2 + skipped)))


def _hash(text: str) -> int:
    return crc32(text.encode(errors="replace"))


def free_title(old: str, is_taken: Callable[[str], bool]) -> str:
    """`Ball 2`, for an agent or a catalogue tag."""
    titles = (f"{old.strip()[:_LONGEST_STEM]} {number}" for number in count(2))
    return next(title for title in titles if not is_taken(title))


def free_slot(
    old: Breed, generation: int, free: Iterable[Breed], species: Species | None = None
) -> Breed:
    """The first of the `free` slots that has `species`, or else that suits the breed in `old`."""
    # From Creatures 2 on, a creature can wear the sprites of any species.
    others = SPECIES[::-1] if generation > 1 and species is None else ()
    slots = list(free)
    for wanted in (species or old.species, *others):
        if found := next((breed for breed in slots if breed.species is wanted), None):
            return found
    kind = "" if others else f"{(species or old.species).title()} "
    raise CobsmithError(f"the game has no free {kind}slot", remedy="uninstall a breed first")
