"""Matching the lines of two texts, in time that grows in step with their length.

difflib can take the square of the length, or worse, so it gets only short stretches. A long
stretch is first cut at anchors: pairs of equal lines that keep their order, as in a patience diff.
Scripts repeat themselves, so where no line is unique the nth copy is paired with the nth copy.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from difflib import Match, SequenceMatcher

_SHORT = 400
"""Lines on both sides together."""

_MAY_ANCHOR: Sequence[Callable[[int, int], bool]] = (
    lambda old, new: old == new == 1,
    lambda old, new: old == new,
    lambda old, new: True,
)
"""By a line's number of copies on each side, from the surest test to the last resort."""

Pair = tuple[int, int]
"""The index of a line in the old text, and of the same line in the new text."""


class LineMatcher(SequenceMatcher[str]):
    """difflib's opcodes and hunks, over the matches that this module finds."""

    def __init__(self, old: Sequence[str], new: Sequence[str]) -> None:
        super().__init__()
        self._old, self._new = old, new

    def get_matching_blocks(self) -> list[Match]:
        ends = len(self._old), len(self._new)
        blocks: list[Match] = []
        for a, b in self._pairs(range(ends[0]), range(ends[1]), 0):
            if blocks and (a - blocks[-1].a, b - blocks[-1].b) == (blocks[-1].size,) * 2:
                blocks[-1] = Match(blocks[-1].a, blocks[-1].b, blocks[-1].size + 1)
            else:
                blocks.append(Match(a, b, 1))
        return [*blocks, Match(*ends, 0)]

    def _pairs(self, old: range, new: range, level: int) -> Iterator[Pair]:
        head = self._common_length(old, new)
        tail = self._common_length(old[head:][::-1], new[head:][::-1])
        yield from zip(old[:head], new[:head], strict=True)
        old_end, new_end = len(old) - tail, len(new) - tail
        yield from self._inner_pairs(old[head:old_end], new[head:new_end], level)
        yield from zip(old[old_end:], new[new_end:], strict=True)

    def _common_length(self, old: range, new: range) -> int:
        pairs = enumerate(zip(old, new, strict=False))
        differing = (n for n, (a, b) in pairs if self._old[a] != self._new[b])
        return next(differing, min(len(old), len(new)))

    def _inner_pairs(self, old: range, new: range, level: int) -> Iterator[Pair]:
        if not old or not new or len(old) == len(new) == 1:
            return
        if len(old) + len(new) <= _SHORT:
            lines = self._old[old.start : old.stop], self._new[new.start : new.stop]
            for a, b, size in SequenceMatcher(None, *lines).get_matching_blocks():
                yield from zip(old[a : a + size], new[b : b + size], strict=True)
        elif level < len(_MAY_ANCHOR):
            old_start, new_start = old.start, new.start
            for a, b in self._anchors(old, new, _MAY_ANCHOR[level]):
                yield from self._pairs(range(old_start, a), range(new_start, b), level + 1)
                yield a, b
                old_start, new_start = a + 1, b + 1
            rest = range(old_start, old.stop), range(new_start, new.stop)
            yield from self._pairs(*rest, level + 1)

    def _anchors(
        self, old: range, new: range, may_anchor: Callable[[int, int], bool]
    ) -> list[Pair]:
        places: defaultdict[str, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
        for side, (lines, stretch) in enumerate(((self._old, old), (self._new, new))):
            for index in stretch:
                places[lines[index]][side].append(index)
        wanted = (sides for sides in places.values() if may_anchor(*map(len, sides)))
        return _longest_rising(sorted(p for a, b in wanted for p in zip(a, b, strict=False)))


def unified(
    matcher: LineMatcher,
    old: Sequence[str],
    new: Sequence[str],
    context: int,
    heading: Callable[[range, range], str],
) -> list[str]:
    """The hunks of a unified diff. `old` and `new` are the matcher's lines as they are shown."""
    shown = []
    for steps in matcher.get_grouped_opcodes(context):
        (_, old_start, _, new_start, _), (_, _, old_end, _, new_end) = steps[0], steps[-1]
        shown.append(heading(range(old_start, old_end), range(new_start, new_end)))
        for action, old_start, old_end, new_start, new_end in steps:
            if action != "equal":
                shown += ["-" + line for line in old[old_start:old_end]]
            mark = " " if action == "equal" else "+"
            shown += [mark + line for line in new[new_start:new_end]]
    return shown


def _longest_rising(pairs: list[Pair]) -> list[Pair]:
    """Of pairs that are in the old text's order, the most that are in the new text's order too."""
    ends: list[Pair] = []  # The best last pair of a run of each length.
    previous: dict[Pair, Pair | None] = {}
    for pair in pairs:
        length = bisect_left(ends, pair[1], key=lambda end: end[1])
        previous[pair] = ends[length - 1] if length else None
        ends[length : length + 1] = [pair]
    run, last = [], ends[-1] if ends else None
    while last:
        run.append(last)
        last = previous[last]
    return run[::-1]
