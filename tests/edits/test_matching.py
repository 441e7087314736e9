from difflib import unified_diff

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cobsmith.diagnostics import NOWHERE
from cobsmith.edits.changes import TextChange
from cobsmith.edits.diff import matching
from cobsmith.edits.diff.text import code_diff

lines = st.lists(st.sampled_from("abcdefgh"), max_size=30)


@given(lines, lines, st.sampled_from([0, 6, 400]))
def test_the_steps_turn_the_old_lines_into_the_new(old, new, short):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(matching, "_SHORT", short)
        steps = matching.LineMatcher(old, new).get_opcodes()
    pieces = [old[a:b] if action == "equal" else new[c:d] for action, a, b, c, d in steps]
    assert [line for piece in pieces for line in piece] == new
    assert [line for _, a, b, _, _ in steps for line in old[a:b]] == old


@pytest.mark.parametrize(("old", "new"), [("a", "b"), ("", "a"), ("abcdef", "bcdxef"), ("ab", "")])
def test_a_change_is_shown_as_diff_shows_it(old, new):
    expected = list(unified_diff(list(old), list(new), n=1, lineterm=""))[2:]
    assert TextChange(NOWHERE, "\n".join(old), "\n".join(new)).unified() == expected


@pytest.mark.parametrize("heading", ["scrp 2 21 9 {}", "inst"])
def test_a_long_repetitive_script_shows_only_the_lines_that_changed(heading):
    def script(value):
        return "".join(f"{heading.format(n)}\nsetv va00 {value}\nendm\n" for n in range(4_000))

    changed = [line for line in code_diff(script(1), script(2)) if line[0] in "+-"]
    assert changed == ["-setv va00 1", "+setv va00 2"] * 4_000
