"""Telling which game a script is for, by which one finds the least wrong with it."""

from collections.abc import Iterable

from cobsmith.caos.syntax.parser import parse
from cobsmith.limits import DEFAULT_LIMITS, Limits
from cobsmith.profiles.games import Variant

# Ties go to the earlier: Docking Station runs nearly all that Creatures 3 does.
_LIKELIEST_FIRST = (Variant.DS, Variant.C3, Variant.C1, Variant.C2, Variant.CV)


def detect_variant(
    text: str, candidates: Iterable[Variant] = _LIKELIEST_FIRST, limits: Limits = DEFAULT_LIMITS
) -> Variant:
    mistakes = {}
    for variant in sorted(candidates, key=_LIKELIEST_FIRST.index):
        mistakes[variant] = len(parse(text, variant, limits).problems)
        if not mistakes[variant]:
            break
    return min(mistakes, key=mistakes.__getitem__)
