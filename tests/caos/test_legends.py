from collections import Counter
from pathlib import Path

import pytest

from cobsmith.caos import legends
from cobsmith.caos.legends import legend_at, legend_of_value
from cobsmith.caos.syntax.parser import parse
from cobsmith.caos.syntax.tree import integer_of
from cobsmith.profiles.games import Variant

C1, C2, CV, C3, DS = Variant


@pytest.mark.parametrize(
    ("variant", "code", "index", "spelt"),
    [
        (DS, "attr 67", 0, "carryable (1) + mouseable (2) + suffer collisions (64)"),
        (DS, "attr 1024", 0, "rotatable (1024)"),
        (C3, "attr 1024", 0, "unknown (1024)"),
        (DS, "attr 0", 0, "no bits"),
        (DS, "attr -1", 0, None),
        (C1, "setv attr 66", 1, "mouseable (2) + wallbound (64)"),
        (C2, "orrv attr 128", 1, "suffer physics (128)"),
        (DS, "bhvr 48", 0, "eat (16) + pick up (32)"),
        (C2, "bhvr 3 64", 0, "toggle"),
        (C2, "bhvr 3 64", 1, "eat (64)"),
        (DS, "scrp 2 21 1000 9", 1, "toy"),
        (DS, "scrp 2 21 1000 9", 3, "timer"),
        (DS, "scrp 2 21 1000 1000", 3, None),
        (C2, "enum 2 21 0", 1, "seed"),
        (DS, "enum 4 1 0", 0, "creature"),
        (C1, "setv clas 34223104", 1, "2 10 52 (animal)"),
        (DS, "mesg writ targ 0", 1, "activate 1 (script 1)"),
        (DS, "mesg writ targ 2", 1, "deactivate (script 0)"),
        (C1, "mesg writ targ 8", 1, "enter scope (script 7)"),
        (DS, "stim writ from 79 1", 1, "ate food"),
        (C1, "stm# writ from 79", 1, None),
        (DS, "chem 148 1", 0, "pain"),
        (C1, "chem 35 200", 0, "hunger reducer"),
        (C2, "chem 37 200", 0, "hunger reducer"),
        (DS, "driv 11 1", 0, "boredom"),
        (DS, "sway sign 11 1 255 0 255 0 255 0", 2, "no drive"),
        (DS, "emit 8 0.3", 0, "food"),
        (DS, "cato 36", 0, "norn"),
    ],
)
def test_numbers_are_spelt_out(variant, code, index, spelt):
    command = parse(code, variant).commands[0]
    assert legend_at(command, index, variant).spell(integer_of(command.arguments[index])) == spelt


@pytest.mark.parametrize(
    ("variant", "code", "index"),
    [
        (DS, "enum va00 21 0", 1),
        (DS, "enum 2 21 0", 2),
        (DS, "setv va00 195", 1),
        (DS, "attr 1", 5),
        (C2, "setv game 1 2 3", 1),
        (CV, "attr 195", 0),
    ],
)
def test_what_is_not_known_has_no_legend(variant, code, index):
    assert legend_at(parse(code, variant).commands[0], index, variant) is None


def test_an_argument_that_is_not_yet_typed_has_its_legend():
    assert legend_at(parse("rtar 3", DS).commands[0], 1, DS).title == "genera of family 3"


def test_a_value_has_the_legend_of_what_it_yields():
    comparison = parse("doif drv! eq 0 endi", DS).commands[0].condition.comparisons[0]
    assert legend_of_value(comparison.left, DS).spell(0) == "pain"


def test_no_number_has_two_names():
    rows = Path(legends.__file__).with_suffix(".tsv").read_text("ascii").splitlines()
    cells = (row.split("\t") for row in rows)
    keys = Counter((game, *row[1:3]) for row in cells for game in row[0].split())
    assert keys.most_common(1)[0][1] == 1
