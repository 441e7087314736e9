import pytest

from cobsmith.caos.commands import NameRole, table_for
from cobsmith.caos.help import help_for, help_of, look_up
from cobsmith.caos.syntax.parser import parse
from cobsmith.errors import CobsmithError
from cobsmith.profiles.games import Variant


@pytest.mark.parametrize("variant", Variant)
def test_every_name_has_help_in_plain_words(variant):
    for role, vocabulary in table_for(variant).items():
        for name in vocabulary.signatures:
            found = help_for(name, role, variant)
            assert found.usage.startswith(name)
            assert found.summary.endswith(".")
            assert not any("arg1" in need or ".." in need for need in found.needs)


@pytest.mark.parametrize(
    ("name", "role", "needs"),
    [
        ("chem", NameRole.VALUE, ("TARG is a creature", "chemical is from 0 to 255")),
        ("mesg writ", NameRole.COMMAND, ("agent is not null",)),
        ("reps", NameRole.COMMAND, ("count is at least 1",)),
        ("ordr writ", NameRole.COMMAND, ()),
        (
            "stim writ",
            NameRole.COMMAND,
            ("stimulus is from 0 to 98, which the game does not check",),
        ),
    ],
)
def test_needs_name_the_parameter(name, role, needs):
    assert help_for(name, role, Variant.DS).needs == needs


@pytest.mark.parametrize(
    ("typed", "variant", "found"),
    [
        ("attr", Variant.DS, ["command attr", "value attr"]),
        ("attr", Variant.C1, ["variable attr", "value attr"]),
        (" NEW:  Simp", Variant.DS, ["command new: simp"]),
        ("new simp", Variant.C2, ["command new: simp"]),
        ("va07", Variant.DS, ["variable va07"]),
        ("vaxx", Variant.DS, ["variable vaxx"]),
        ("mesg", Variant.DS, ["command mesg writ", "command mesg wrt+"]),
    ],
)
def test_a_name_is_found_however_it_is_typed(typed, variant, found):
    assert [f"{each.kind} {each.name}" for each in look_up(typed, variant)] == found


@pytest.mark.parametrize(
    ("typed", "variant", "said"),
    [
        ("atrt", Variant.DS, 'did you mean "attr"'),
        ("mesg wirt", Variant.DS, 'did you mean "mesg writ"'),
        ("simp", Variant.DS, 'it is a word of "new: simp"'),
        ("endif", Variant.DS, 'did you mean "endi"'),
        ("stm# writ", Variant.DS, "it belongs to Creatures 1 and Creatures 2"),
        ("call", Variant.C3, "it belongs to Docking Station"),
        ("va00", Variant.C1, "use var0 to var9"),
        ("", Variant.DS, 'has no ""'),
    ],
)
def test_an_unknown_name_gets_a_hint(typed, variant, said):
    with pytest.raises(CobsmithError, match=said):
        look_up(typed, variant)


def test_a_node_has_the_role_in_which_it_stands():
    commands = parse("setv attr attr", Variant.C1).commands
    kinds = [help_of(call, Variant.C1).kind for call in commands[0].calls()]
    assert kinds == ["command", "variable", "value"]


def test_a_docking_station_name_in_a_creatures_3_script_has_help():
    [command] = parse("call 1000 0 0", Variant.C3).commands
    assert help_of(command, Variant.C3).usage == "call event:int p1:any p2:any"
