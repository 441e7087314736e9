import pytest

from cobsmith.caos.commands import ArgumentType, NameRole, table_for
from cobsmith.profiles.games import Variant


def test_a_signature_has_names_types_needs_effects_and_help():
    mvto = table_for(Variant.DS)[NameRole.COMMAND].signatures["mvto"]
    assert mvto.parameters == (("x", ArgumentType.FLOAT), ("y", ArgumentType.FLOAT))
    assert mvto.needs == ("targ:not-skeletal",)
    kill = table_for(Variant.C1)[NameRole.COMMAND].signatures["kill"]
    assert (kill.parameters[0].type, kill.grammar) == (ArgumentType.AGENT, (ArgumentType.NUMBER,))
    assert (kill.effects, kill.help) == (("kills:arg1",), "Remove an object from the world.")


@pytest.mark.parametrize("variant", Variant)
def test_every_row_is_whole(variant):
    for vocabulary in table_for(variant).values():
        for signature in vocabulary.signatures.values():
            is_documented = signature.help and all(name for name, _ in signature.parameters)
            assert is_documented or variant is Variant.CV, signature.name
            indexes = [index for each in signature.references for index in each.indexes]
            assert all(0 <= index < len(signature.parameters) for index in indexes), signature.name
