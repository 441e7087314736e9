"""Unified diffs of code, blind to indentation, blank lines and the kind of line end."""

from typing import NamedTuple

from cobsmith.edits.diff.matching import LineMatcher, unified
from cobsmith.sourcetext import LINE_END

_CONTEXT = 3


class _Line(NamedTuple):
    number: int
    text: str


def code_diff(old: str, new: str) -> list[str]:
    """The lines of the diff, from its first `@@`. Empty if the texts are alike."""
    before, after = _lines(old), _lines(new)

    def heading(old: range, new: range) -> str:
        return f"@@ -{_range(before, old)} +{_range(after, new)} @@"

    old_texts, new_texts = ([line.text for line in lines] for lines in (before, after))
    matcher = LineMatcher(*([text.strip() for text in texts] for texts in (old_texts, new_texts)))
    return unified(matcher, old_texts, new_texts, _CONTEXT, heading)


def _lines(text: str) -> list[_Line]:
    numbered = enumerate(LINE_END.split(text), 1)
    return [_Line(number, line) for number, line in numbered if line.strip()]


def _range(lines: list[_Line], shown: range) -> str:
    return f"{lines[shown.start].number},{len(shown)}" if shown else "0,0"
