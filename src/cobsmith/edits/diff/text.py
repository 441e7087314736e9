"""Unified diffs of code, blind to indentation, blank lines and the kind of line end."""

from difflib import SequenceMatcher
from typing import NamedTuple

from cobsmith.sourcetext import LINE_END

_CONTEXT = 3
# Matching can take the square of the length. Beyond this, what differs is shown as one piece.
_MOST_LINES_TO_MATCH = 20_000

_Step = tuple[str, int, int, int, int]


class _Line(NamedTuple):
    number: int
    text: str


def code_diff(old: str, new: str) -> list[str]:
    """The lines of the diff, from its first `@@`. None at all if the texts are alike."""
    before, after = _lines(old), _lines(new)
    shown = []
    for steps in _hunks([line.text.strip() for line in before], [t.strip() for _, t in after]):
        (_, old_start, _, new_start, _), (_, _, old_end, _, new_end) = steps[0], steps[-1]
        ranges = _range(before[old_start:old_end]), _range(after[new_start:new_end])
        shown.append("@@ -{} +{} @@".format(*ranges))
        for action, old_start, old_end, new_start, new_end in steps:
            if action != "equal":
                shown += ["-" + line.text for line in before[old_start:old_end]]
            mark = " " if action == "equal" else "+"
            shown += [mark + line.text for line in after[new_start:new_end]]
    return shown


def _lines(text: str) -> list[_Line]:
    numbered = enumerate(LINE_END.split(text), 1)
    return [_Line(number, line) for number, line in numbered if line.strip()]


def _hunks(before: list[str], after: list[str]) -> list[list[_Step]]:
    if before == after:
        return []
    if len(before) + len(after) <= _MOST_LINES_TO_MATCH:
        return [
            [*hunk] for hunk in SequenceMatcher(None, before, after).get_grouped_opcodes(_CONTEXT)
        ]
    head = _common_length(before, after)
    tail = _common_length(before[head:][::-1], after[head:][::-1])
    return [[("replace", head, len(before) - tail, head, len(after) - tail)]]


def _common_length(first: list[str], second: list[str]) -> int:
    pairs = enumerate(zip(first, second, strict=False))
    return next((index for index, (a, b) in pairs if a != b), min(len(first), len(second)))


def _range(lines: list[_Line]) -> str:
    return f"{lines[0].number},{len(lines)}" if lines else "0,0"
