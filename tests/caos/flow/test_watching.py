import pytest

from cobsmith.caos.flow.values import INTEGER, STRING
from cobsmith.caos.flow.watching import values_of
from cobsmith.caos.syntax.parser import parse
from cobsmith.caos.syntax.tree import Variable
from cobsmith.profiles.games import Variant


def types_at_last_variable(text):
    program = parse(text, Variant.DS)
    script = program.scripts[-1]
    variable = [node for node in script.walk() if isinstance(node, Variable)][-1]
    return {value.types for value in values_of(variable, script, program.scripts, Variant.DS)}


@pytest.mark.parametrize(
    ("text", "types"),
    [
        ('sets va00 "a" outs va00', {STRING}),
        ('setv va00 1 sets va00 "a"', {STRING}),
        ('setv va00 1 doif rand 0 1 eq 1 sets va00 "a" endi outv type va00', {INTEGER | STRING}),
        ("stop outv va00", set()),
    ],
)
def test_a_variable_holds_what_the_ways_to_it_gave_it(text, types):
    assert types_at_last_variable(text) == types
