import pytest

from tests.support.rules import findings, toy


def marks(body):
    found = [each for each in findings(toy(body=body)) if each.rule == "port-todo"]
    return [(each.severity, each.message) for each in found]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_each_mark_is_a_warning_with_its_reason(line_end):
    body = line_end.join(["* TODO(port): no wind", "* setv wind 1", "\t*TODO(port):", "pose 1"])
    assert marks(body) == [
        ("warning", "hand work is left: no wind"),
        ("warning", "hand work is left"),
    ]


@pytest.mark.parametrize(
    "line", ["* TODO: a better sound", 'outs "* TODO(port): x"', "* The TODO(port): marks are gone"]
)
def test_other_comments_and_strings_are_no_marks(line):
    assert marks(f"{line}\npose 1") == []
