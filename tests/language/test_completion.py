import pytest

from cobsmith.caos.classifier import ScriptKey
from cobsmith.language.completion import complete
from cobsmith.language.scope import Scope
from cobsmith.profiles.games import Variant
from tests.support.carets import at_caret, scope_of

SCOPE = scope_of(
    {
        "top.c16": b"",
        "spin.spr": b"",
        "whir.wav": b"",
        "mine.gen": b"",
        "top.catalogue": b'TAG "Top words"\n"hello"\n',
    },
    [ScriptKey(2, 21, 900, 1000)],
)


def labels(marked, variant=Variant.DS):
    return [item.label for item in complete(*at_caret(marked, variant), SCOPE).items]


def accepted(marked, label, variant=Variant.DS):
    document, offset = at_caret(marked, variant)
    start, end, items = complete(document, offset, SCOPE)
    [item] = [item for item in items if item.label == label]
    return document.text[:start] + item.text + document.text[end:]


@pytest.mark.parametrize(
    ("marked", "offered", "left_out"),
    [
        ("|", "setv", "rand"),
        ("inst\r\n  SE|", "setv", "inst"),
        ("pose 1 |", "wait", "rand"),
        ("nonsense 1 2\n|", "setv", "rand"),
        ("setv |", "va00", "rand"),
        ("setv va00 |", "rand", "vtos"),
        ("sets va00 |", "vtos", "rand"),
        ("targ |", "ownr", "posx"),
        ("velo rand 1 |", "posx", "ownr"),
        ("velo\n  1\n  |", "posx", "setv"),
        ("doif |", "ownr", "setv"),
        ("doif posx |", "ge", "bt"),
        ("doif targ eq |", "null", "posx"),
        ('doif "a" eq |', "vtos", "posx"),
        ("doif posx gt 1 |", "and", "rand"),
        ("doif posx gt 1\n|", "setv", "and"),
        ("doif posx gt 1 and |", "posy", "setv"),
        ("doif posx gt 1 and attr eq |", "1 carryable", "null"),
        ("setv va07 1\nsetv |", "va07", "va08"),
        ("setv va0|", "va08", "va10"),
        ("scrp 2 21 900 |", "9 timer", "1000"),
        ("scrp 2 21 900 tim|", "9 timer", "1 activate 1"),
        ("scrp 2 |", "21 toy", "9 timer"),
        ("enum |", "2 21 900", "9 timer"),
        ("mesg writ ownr |", "1000", "21 toy"),
        ("scrp 2 21 5 777\nendm\ncall |", "777", "21 toy"),
        ("new: simp 2 21 900 |", "top", "whir"),
        ('snde "|', "whir", "top"),
        ('snde "|', "whir", "vtos"),
        ('sets va00 read "|', "Top words", "top"),
        ('setv game "mine_a" 1\nsetv eame "b" 1\nsetv game "|', "mine_a", "b"),
        ('setv name "size" 1\nsetv mame "|', "size", "top"),
        ("scrp 1 1 1 1\ngsub |\nsubr go\nretn\nendm\nscrp 1 1 1 2\nsubr other", "go", "other"),
        ("gsub a\ngsub b\nstop\nsubr a\nretn\nsubr |", "b", "a"),
        ("*# |", "Attach", "Thumbnail"),
        ("*# agent d|", "Agent Description", "Attach"),
        ("* cobsmith: ig|", "ignore-next-line", "null-agent"),
        ("* cobsmith: ignore file-unused, nu|", "null-agent", "file-unused"),
    ],
)
def test_what_is_offered_fits_the_seat(marked, offered, left_out):
    assert offered in labels(marked)
    assert left_out not in labels(marked)


@pytest.mark.parametrize(
    ("marked", "offered", "left_out"),
    [
        ("inst,new: simp |", "spin", "top"),
        ("doif attr |", "bt", "and"),
        ("setv |", "var0", "va00"),
        ("gsub |\nendm\nsubr turn\nretn", "turn", "setv"),
        ("*# |", "Thumbnail", "Join"),
    ],
)
def test_creatures_1_has_its_own_words(marked, offered, left_out):
    assert offered in labels(marked, Variant.C1)
    assert left_out not in labels(marked, Variant.C1)


@pytest.mark.parametrize("marked", ["* a remark on se|", 'outs "se|', "anim [1 |", '"|'])
def test_nothing_is_offered_in_a_comment_or_in_free_text(marked):
    assert labels(marked) == []


@pytest.mark.parametrize(
    ("marked", "label", "result", "variant"),
    [
        ("new: si|", "new: simp", "new: simp", Variant.DS),
        ("new: |", "new: simp", "new: simp", Variant.DS),
        ("simp|", "new: simp", "new: simp", Variant.DS),
        ("snde wh|", "whir", 'snde "whir"', Variant.DS),
        ('snde "wh|', "whir", 'snde "whir"', Variant.DS),
        ('snde "wh|"', "whir", 'snde "whir"', Variant.DS),
        ("scrp 2 21 9 ti|", "9 timer", "scrp 2 21 9 9", Variant.DS),
        ("snde |", "whir", "snde whir", Variant.C1),
        ("sndv |", "whir", "sndv [whir]", Variant.C1),
        ("sndv [w|", "whir", "sndv [whir]", Variant.C1),
        ("new: gene |", "mine", "new: gene tokn mine", Variant.C1),
        ("*# thu|", "Thumbnail", "*# Thumbnail = ", Variant.C2),
    ],
)
def test_an_accepted_item_gives_valid_code(marked, label, result, variant):
    assert accepted(marked, label, variant) == result


def test_the_games_own_names_follow_the_addons_once_a_letter_is_typed():
    assert labels('new: simp 2 21 900 "|') == ["top"]
    first, *stock = labels('new: simp 2 21 900 "t|')
    assert first == "top"
    assert stock


def test_stimuli_are_named():
    assert any(label.startswith("97 ") for label in labels("stim writ from |"))


def test_a_directive_offers_the_files_beside_the_source(tmp_path):
    (tmp_path / "art").mkdir()
    for name in ("a b.wav", "agent.cos", "art/top.c16"):
        (tmp_path / name).touch()

    def texts(marked):
        document, offset = at_caret(marked, file=str(tmp_path / "agent.cos"))
        return [item.text for item in complete(document, offset, Scope()).items]

    assert texts("*# Attach x.c16 a|") == ['"a b.wav"', "art"]
    assert texts('*# Attach "a |') == ["a b.wav"]
    assert texts("*# Attach art\\|") == ["top.c16"]
