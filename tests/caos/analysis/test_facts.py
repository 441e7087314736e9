import pytest

from cobsmith.caos.analysis.facts import Subject
from cobsmith.profiles.games import Variant
from tests.support.caos import facts_of

C1, C2, CV, C3, DS = Variant


def test_scripts_that_the_game_passes_over_are_kept_apart():
    facts = facts_of("enum 1 2 3 kill targ next scrp 1 2 3 9", DS)
    assert (facts.scripts, [script.key for script in facts.stray_scripts]) == ([], [(1, 2, 3, 9)])


def digest(body):
    return facts_of(f"scrp 1 2 3 4\n{body}\nendm", DS).scripts[0].digest


def test_the_digest_ignores_layout_and_comments_only():
    plain = digest('doif va00 eq 1 outs "a b" anim [1 2] endi')
    assert digest('DOIF va00=1\n* why\n\touts "a b"\nanim [ 1  2 ]\nendi') == plain
    assert digest('doif va00 eq 1 outs "A b" anim [1 2] endi') != plain
    assert digest('doif va00 ne 1 outs "a b" anim [1 2] endi') != plain


@pytest.mark.parametrize(
    ("variant", "text", "expected"),
    [
        (C1, "new: simp ball 3 2 0 0,setv clas 33998848", ((2, 6, 200), "ball", 5, False)),
        (C2, "new: comp cart 1 0 0,new: part 0 0 0 0 0,setv cls2 3 1 900",
         ((3, 1, 900), "cart", 1, False)),
        (C2, "scrp 1 2 3 4,targ from,setv cls2 2 6 9", ((2, 6, 9), None, None, True)),
        (DS, 'new: simp 2 21 7 "top" 4 1 0', ((2, 21, 7), "top", 5, False)),
        (DS, "new: vhcl 3 1 7 _p1_ 1 0 0", ((3, 1, 7), None, None, False)),
    ],
)  # fmt: skip
def test_creations(variant, text, expected):
    [made] = facts_of(text, variant).created
    assert (made.classifier, made.sprite, made.frames, made.in_event) == expected


def test_classifiers_only_used():
    text = 'new: simp 2 21 7 "a" 1 0 0 rtar 2 21 7 outv totl 4 0 0 targ ncls ownr 2 11 3'
    assert facts_of(text, DS).used == [(4, 0, 0), (2, 11, 3)]


@pytest.mark.parametrize(
    ("text", "kills"),
    [
        ("enum 2 21 7 kill targ next", [((2, 21, 7), False)]),
        ("rtar 2 0 0 doif targ ne null kill targ endi", [((2, 0, 0), False)]),
        ("enum 2 0 0 doif spcs eq 7 kill targ endi next", [((2, 0, 0), True)]),
        ("doif _p1_ eq 1 enum 2 21 7 kill targ next endi", [((2, 21, 7), False)]),
        ("rtar 2 21 7 seta va00 targ targ null kill va00", [((2, 21, 7), False)]),
        ("kill ncls null 2 21 7", [((2, 21, 7), False)]),
        ("enum 2 21 7 next kill targ", []),
        ("enum 2 21 7 targ ov00 kill targ next", []),
        ("enum 2 21 7 kill ownr next", []),
    ],
)
def test_kills(text, kills):
    assert [(kill.classifier, kill.conditional) for kill in facts_of(text, DS).kills] == kills


def test_each_fact_knows_its_section_and_place():
    facts = facts_of("scrx 1 2 3 4\nrscr\n  scrx 1 2 3 5", DS)
    place = facts.program.source.position
    found = [(r.key.event, r.role, place(r.offset).line) for r in facts.removed_scripts]
    assert found == [(4, "install", 1), (5, "remove", 3)]


@pytest.mark.parametrize(
    ("variant", "text", "files"),
    [
        (C1, "new: scen tree 2 3 0,sndv [boin],snde 1234", ["tree.spr 5", "boin.wav", "1234.wav"]),
        (C2, "new: lift cage 1 0,new: gene tokn eve1 0 obv0", ["cage.s16 1", "eve1.gen"]),
        (DS, 'gall "a" 7 sndc "boing"', ["a.c16 a.s16 8", "boin.wav"]),
        (DS, 'pat: butt 1 "a" 2 3 0 0 0 [] 0 0', ["a.c16 a.s16 5"]),
        (DS, 'pat: fixd 1 "" 0 0 0 0 "font"', ["font.c16 font.s16"]),
        (DS, 'bkgd 1 "sky" 0 outs bkgd 1 ject "b.cos" 7', ["sky.blk", "b.cos"]),
        (DS, 'gene load targ 1 "norn*"', ["norn*.gen"]),
    ],
)
def test_files(variant, text, files):
    uses = facts_of(text, variant).files
    assert [" ".join([*use.candidates, str(use.frames or "")]).strip() for use in uses] == files


def test_catalogue_tags():
    facts = facts_of('outs read "a" 2 outv rean "b" outv reaq "c"', DS)
    found = [use[:3] for use in facts.catalogue_tags]
    assert found == [("a", 2, True), ("b", None, True), ("c", None, False)]


def test_metarooms():
    facts = facts_of('setv va00 addm 10 20 800 600 "cave"', DS)
    assert [room[:5] for room in facts.metarooms] == [(10, 20, 800, 600, "cave")]
    assert [use.candidates for use in facts.files] == [("cave.blk",)]


@pytest.mark.parametrize(
    ("variant", "text", "subjects"),
    [
        (C1, "setv clas obv0", [Subject.CREATED]),
        (DS, "enum 2 21 _p1_ kill targ next", [Subject.MENTIONED, Subject.KILLED]),
        (DS, "scrx 2 21 7 _p1_", [Subject.REMOVED_SCRIPT]),
        (DS, "sets va00 vtos posx snde va00", [Subject.FILE]),
        (DS, "outs read va00 0", [Subject.CATALOGUE_TAG]),
        (DS, 'outv addm _p1_ 0 8 6 ""', [Subject.METAROOM]),
    ],
)
def test_what_is_computed_is_unknown(variant, text, subjects):
    facts = facts_of(text, variant)
    assert [unknown.subject for unknown in facts.unknowns] == subjects
    known = (facts.created, facts.kills, facts.removed_scripts, facts.files, facts.metarooms)
    assert not any([*known, facts.catalogue_tags, facts.mentions])


def test_a_variable_whose_value_is_known_counts_as_that_value():
    facts = facts_of(
        'setv va00 7 sets va01 "to" adds va01 "p" new: simp 2 21 va00 va01 1 0 0 '
        "reps 2 enum 2 21 va00 kill targ next scrx 2 21 va00 9 addv va00 1 repe",
        DS,
    )
    assert [(made.classifier, made.sprite) for made in facts.created] == [((2, 21, 7), "top")]
    assert [kill.classifier for kill in facts.kills] == [(2, 21, 7), (2, 21, 8)]
    assert [removal.key for removal in facts.removed_scripts] == [(2, 21, 7, 9), (2, 21, 8, 9)]
    assert facts.unknowns == []
    [made] = facts_of("new: simp spin 1 0 0 0,setv var0 33998848,setv clas var0", C1).created
    assert (made.classifier, made.sprite) == ((2, 6, 200), "spin")


def test_a_kill_is_followed_through_a_subroutine_and_not_in_the_order_of_the_text():
    text = "enum 2 21 7 gsub gone next rtar 2 21 8 stop subr gone kill targ retn"
    assert [kill.classifier for kill in facts_of(text, DS).kills] == [(2, 21, 7)]
