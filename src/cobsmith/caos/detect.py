"""Telling which game a script is for, by which one finds the least wrong with it."""

from collections.abc import Iterable

from cobsmith.caos.syntax.parser import has_problems, parse
from cobsmith.caos.syntax.tree import Program
from cobsmith.limits import DEFAULT_LIMITS, Limits
from cobsmith.profiles.games import Variant

# Ties go to the earlier: Docking Station runs nearly all that Creatures 3 does.
_LIKELIEST_FIRST = (Variant.DS, Variant.C3, Variant.C1, Variant.C2, Variant.CV)


def detect_variant(
    text: str, candidates: Iterable[Variant] = _LIKELIEST_FIRST, limits: Limits = DEFAULT_LIMITS
) -> Variant:
    return parse_for_any_game(text, candidates, limits).variant


def parse_for_any_game(
    text: str, candidates: Iterable[Variant] = _LIKELIEST_FIRST, limits: Limits = DEFAULT_LIMITS
) -> Program:
    first, *others = sorted(candidates, key=_LIKELIEST_FIRST.index)
    best = parse(text, first, limits)
    for variant in others:
        if best.problems and not has_problems(text, variant, limits, at_least=len(best.problems)):
            best = min(best, parse(text, variant, limits), key=lambda each: len(each.problems))
    return best
