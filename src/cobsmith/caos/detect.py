"""Telling which game a script is for, by which one finds the least wrong with it."""

from bisect import bisect_right
from collections.abc import Iterable

from cobsmith.caos.syntax.parser import has_problems, parse
from cobsmith.caos.syntax.tree import Program
from cobsmith.limits import DEFAULT_LIMITS, Limits
from cobsmith.memo import present_memo
from cobsmith.profiles.games import Variant

# Ties go to the earlier: Docking Station runs nearly all that Creatures 3 does.
_LIKELIEST_FIRST = (Variant.DS, Variant.C3, Variant.C1, Variant.C2, Variant.CV)
_COMMANDS_FOR_EACH_SLIP = 100


def detect_variant(
    text: str, candidates: Iterable[Variant] = _LIKELIEST_FIRST, limits: Limits = DEFAULT_LIMITS
) -> Variant:
    memo, candidates = present_memo(), tuple(candidates)
    known: Variant | None = memo.left((detect_variant, text, candidates)) if memo else None
    return known or parse_for_any_game(text, candidates, limits).variant


def parse_for_any_game(
    text: str, candidates: Iterable[Variant] = _LIKELIEST_FIRST, limits: Limits = DEFAULT_LIMITS
) -> Program:
    candidates = tuple(candidates)
    first, *others = sorted(candidates, key=_LIKELIEST_FIRST.index)
    best = parse(text, first, limits)
    if best.problems and len(best.commands) > _COMMANDS_FOR_EACH_SLIP * len(best.problems):
        # A long script with a few slips, as while it is typed. Only those places can differ.
        slips = _around_problems(best)
        known = len(parse(slips, first, limits).problems)
        others = [each for each in others if len(parse(slips, each, limits).problems) < known]
    for variant in others:
        if best.problems and not has_problems(text, variant, limits, at_least=len(best.problems)):
            best = min(best, parse(text, variant, limits), key=lambda each: len(each.problems))
    if memo := present_memo():
        memo.leave((detect_variant, text, candidates), best.variant)
    return best


def _around_problems(program: Program) -> str:
    """The command that each problem lies in, with the command before it and the next two."""
    starts = [0, *(command.start for command in program.commands), len(program.text)]
    stretches = []
    for problem in program.problems:
        after = bisect_right(starts, problem.start)
        first, last = max(after - 2, 0), min(after + 2, len(starts) - 1)
        stretches.append(program.text[starts[first] : starts[last]])
    return "\n".join(stretches)
