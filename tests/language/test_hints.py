import pytest

from cobsmith.language.document import Document
from cobsmith.language.hints import parameter_hints
from cobsmith.profiles.games import Variant


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("pose 1 setv va00 2", []),
        ("mesg writ ownr 1", ["message"]),
        ("doif totl 2 21 va00 gt 1 endi", ["family", "genus"]),
        ("mvto 1", ["x"]),
    ],
)
def test_only_bare_arguments_among_several_are_named(text, names):
    hints = parameter_hints(Document(text, Variant.DS), 0, len(text))
    assert [hint.name for hint in hints] == names


def test_hints_are_given_only_for_the_lines_in_view():
    hints = parameter_hints(Document("mvto 1 2\nmvto 3 4\nmvto 5 6\n", Variant.DS), 9, 17)
    assert [hint.offset for hint in hints] == [14, 16]
