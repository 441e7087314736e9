"""What each kind of classic code becomes. Lines of the port are joined by " | "."""

import pytest

from cobsmith.caos.classifier import Classifier
from cobsmith.porting.notes import CannotPortError, Fit
from cobsmith.profiles.games import Game
from tests.support.classic_generator import classifying
from tests.support.translating import Shelf, faults, translated

TOY, FOOD = Classifier(2, 13, 200), Classifier(2, 6, 201)


def made(game="c2", old=TOY, rest="setv attr 199,bhvr 2 0", sprite="abcd 8 0"):
    return f"new: simp {sprite} 500 0,{classifying(Game(game).variant, old)},{rest}"


def flat(text):
    lines = (line.strip() for line in text.split("\n"))
    return " | ".join(line for line in lines if line and line[0] != "*")


def port(game, *scripts, **options):
    text, notes = translated(game, scripts, **options)
    assert faults(text, options.get("to", "ds")) == []
    return flat(text), notes


def in_script(code, game="c2"):
    """The port of a toy's script 5, up to its helpers."""
    text, notes = port(game, made(game), f"scrp {TOY} 5,{code},endm")
    body = text.partition("scrp 2 21 50200 5 | ")[2].removesuffix("endm")
    return body.partition("stop | subr find_")[0].strip(" |"), notes


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("setv var0 obv1", "setv va00 ov01"),
        ("rndv va10 1 6", "setv va10 rand 1 6"),
        ("setv var0 from,setv var0 0", "seta va00 from | seta va00 null"),
        ("doif norn gt 0,stop,endi", "inst | doif norn ne null | stop | endi"),
        ("setv objp from", "seta mv98 from"),
        (
            "setv var0 from,targ var0,setv var0 5,addv var0 1",
            "seta va99 null | seta va99 from | targ va99 | setv va00 5 | addv va00 1",
        ),
        ("doif obv0 bt 4,stop,endi", "setv va99 ov00 | andv va99 4 | doif va99 ne 0 | stop | endi"),
        ("modv var0 obv0", "doif ov00 ne 0 | modv va00 ov00 | endi"),
        ("divv var0 0", "stop"),
        ("setv var0 posl", "setv va00 ftoi posl"),
        ("reps obv0,wait 3,repe", "doif ov00 gt 0 | reps ov00 | wait 6 | repe | endi"),
        ("reps 2,pose 1,repe", "reps 2 | pose 1 | wait 2 | repe"),
        ("loop,pose 1,ever", "loop | pose 1 | wait 2 | ever"),
        ("loop,wait 1,inst,ever", "loop | wait 2 | inst | ever"),
        (
            "loop,inst,doif obv0 eq 1,wait 1,endi,ever",
            "loop | inst | doif ov00 eq 1 | wait 2 | endi | wait 2 | ever",
        ),
        ("sndq abcd 5,sndv [abcdefg],snde none", 'sndq "abcd" 10 | snde "abcd"'),
        ("anim [012R]", "anim [0 1 2 255]"),
        ("anim [01R],over,pose 0", "anim [0 1 255] | stop"),
        ("doif spcs eq 200,pose 1,else,pose 2,endi,doif gnus ne 13,pose 3,endi", "pose 1"),
        ("rndv velx 1 4", "setv va99 rand 1 4 | mulv va99 0.5 | setv velx va99"),
        ("enum 2 6 0,kill targ,next", "inst | enum 2 11 0 | kill targ | next"),
        ("sys: camt", "doif room targ ne -1 | cmrt 0 | endi"),
        (
            "rtar 2 13 200,anim [012],over",
            "rtar 2 21 50200 | inst | doif targ ne null | anim [0 1 2] | endi | wait 6",
        ),
        ("rtar 2 13 200,over", "rtar 2 21 50200 | doif targ eq ownr | over | endi"),
        ("pose 9", "pose 7"),
        ("pose obv0", "doif ov00 ge 0 and ov00 le 7 | pose ov00 | endi"),
        ("rndv var0 0 3,pose var0", "setv va00 rand 0 3 | pose va00"),
        ("base 6,anim [012]", "anim [] | base 6 | anim [0 1 1]"),
        ("targ from,pose 0,anim [01]", "targ from"),
        ("mvby 3 0", "inst | doif tmvb 3 0 eq 1 | mvby 3 0 | endi"),
        ("setv velx 9,addv vely -3,negv velx", "setv velx 4.5 | addv vely -1.5 | negv velx"),
        (
            "setv accg 6,setv rest 30,setv aero 19,setv size 255",
            "accg 1.5 | elas 70 | aero 10 | inst | doif tmvb 0 0 eq 1 | perm 100 | endi",
        ),
        ("setv attr 195", "inst | doif tmvb 0 0 eq 1 | attr 195 | endi"),
        (
            "rndv var0 2400 2900,mvto var0 905",
            "setv va00 rand 2400 2900 | setv va99 rand -100 100 | inst"
            " | doif tmvb va99 0 eq 1 | mvby va99 0 | endi",
        ),
        ("setv puhl -1 5 6", "puhl -1 5 6"),
        ("doif lite gt 51,stop,endi", "doif prop room targ 1 gt 0.2 | stop | endi"),
        ("doif rmno eq -1,stop,endi", "doif room targ eq -1 | stop | endi"),
        (
            "enum 4 0 0,slow,aslp 1,next",
            "enum 4 0 0 | slow | inst | doif targ ne null | aslp 1 | endi | next",
        ),
        ("rtar 4 1 0,aslp 1", "rtar 4 1 0 | inst | doif targ ne null | aslp 1 | endi"),
        (
            "targ from,aslp 1,sayn",
            "targ from | inst | doif targ ne null | doif crea targ eq 1"
            " | aslp 1 | sayn | endi | endi",
        ),
        (
            "targ from,doif carr eq 0,stop,endi",
            "targ from | inst | seta va98 targ | targ ownr | seta va99 carr | targ va98"
            " | doif va99 eq null | stop | endi",
        ),
        ("setv var0 totl 2 13 200", "setv va00 totl 2 21 50200"),
        ("setv var0 totl 2 6 0", "setv va00 totl 2 11 0"),
        ("kill ownr,snde abcd", 'snde "abcd" | kill ownr'),
        ("stm# shou 3,stm# writ from 5", "stim shou 3 1"),
        ("stim from 0 0 0 0 45 51 27 102 0 0 0 0", "sway writ from 11 -0.2 10 0.4 255 0 255 0"),
        ("mesg tact 0", "inst | etch 4 0 0 | mesg writ targ 0 | next | targ ownr"),
        ("dde: puts [hi],sys: wtop,slim,scrx 2 13 200 5", "stop"),
    ],
)
def test_a_command(old, new):
    text, notes = in_script(old)
    assert text == new
    assert [note for note in notes if note.fit is Fit.TODO] == []


@pytest.mark.parametrize(
    ("old", "reason"),
    [
        ("mvto 3000 900", "place in Albia"),
        ("doif posl gt 3000,stop,endi", "place in Albia"),
        ("doif rmno eq 12,stop,endi", "place in Albia"),
        ("enum 2 6 1,kill targ,next", "an object of the old game"),
        ("setv cls2 2 13 9", "cannot change"),
        ("setv var0 grnd 4", "map of Albia, so 0 stands in"),
        ("wiggle 3", "could not be read"),
    ],
)
def test_what_has_no_counterpart_is_quoted_under_a_mark(old, reason):
    text, notes = translated("c2", [made(), f"scrp {TOY} 5,{old},endm"])
    [note] = [note for note in notes if note.fit is Fit.TODO]
    mark, quote = text.split("\n")[note.line - 1 : note.line + 1]
    assert reason in note.message in mark
    assert quote.strip("* ") == old.split(",")[0]


def test_a_missing_sound_is_named():
    assert any("none.wav was not supplied" in note.message for note in in_script("snde none")[1])


def test_creatures_1_has_letters_for_frames_and_shows_a_new_base():
    assert in_script("anim [1a],base 0", "c1")[0] == "anim [1 7] | anim [] | base 0 | pose 0"


def test_a_creatures_1_object_that_climbs_is_spared_gravity():
    text, _ = in_script("mvby 0 -8", "c1")
    assert text == "accg 0 | inst | doif tmvb 0 -8 eq 1 | mvby 0 -8 | endi | accg 3"


@pytest.mark.parametrize(
    ("game", "rest", "settings"),
    [
        ("c1", "setv attr 67", "attr 195 | accg 3 | elas 0 | fric 100 | perm 60 | puhl -1 20 15"),
        ("c2", "setv attr 128", "attr 194 | accg 2.5 | aero 11 | elas 60 | perm 50 | fric 50"),
        ("c2", "setv attr 36", "attr 36 | clac -1 | bhvr 0 | tran 0 0 | flto 40 40"),
    ],
)
def test_a_new_object_gets_the_settings_whose_defaults_differ(game, rest, settings):
    text, _ = port(game, made(game, rest=rest, sprite="abcd 2 3"))
    assert f'new: simp 2 21 50200 "abcd" 5 3 500 | {settings}' in text


def test_scenery_is_unseen_and_what_is_huge_never_collides():
    text, _ = port("c1", "new: scen huge 8 2 10,mvto 3000 200")
    assert 'new: simp 1 1 50000 "huge" 6 2 10 | attr 16' in text
    assert "mvsf" not in text


def test_objects_keep_their_offsets_from_the_first():
    text, _ = port("c2", f"{made()},mvto 3000 900,{made(old=FOOD)},mvto 3040 880")
    assert "doif tmvb 40 -20 eq 1 | mvby 40 -20" in text
    assert "3000" not in text


def test_only_the_frames_that_a_colliding_object_shows_are_padded():
    shelf = Shelf()
    translated("c2", [made(sprite="abcd 2 1"), f"scrp {TOY} 5,pose 3,endm"], shelf=shelf)
    assert shelf.evened == {("abcd", 1, 4)}


def test_parts_count_from_part_0_and_hotspots_become_buttons():
    install = (
        "new: comp abcd 7 1 0,setv cls2 3 3 9,setv attr 4,new: part 0 0 0 1 200,"
        "new: part 1 8 4 4 203,spot 0 0 0 9 9,spot 1 9 2 20 9,knob 1 1,knob 3 0,knob 4 1"
    )
    text, _ = port("c2", install, *(f"scrp 3 3 9 {n},setv actv 0,endm" for n in (1, 2)))
    assert 'new: comp 3 3 50009 "abcd" 6 2 200' in text
    assert "clac -1 | bhvr 2" in text
    assert 'pat: dull 1 "abcd" 5 8 4 3' in text
    assert 'pat: butt 2 "clear" 0 1 0 0 13 [] 0 0 | pat: butt 3 "clear" 0 1 9 2 13 [] 1 0' in text


def test_a_busy_object_refuses_clicks_and_pushes_until_it_is_reset_or_interrupted():
    scripts = f"scrp {TOY} 1,wait 5,setv actv 0,endm", f"scrp {TOY} 4,pose 0,endm"
    text, _ = port("c1", made("c1", rest="setv attr 71,bhvr 1 7"), *scripts)
    assert "1 | clac -1 | bhvr 36 | wait 10 | clac 0 | bhvr 33 | endm" in text
    assert "4 | clac 0 | bhvr 33 | pose 0" in text


def test_a_state_that_nothing_could_see_leaves_no_code():
    text, _ = port(
        "c2", made(rest="setv attr 71,bhvr 1 9"), f"scrp {TOY} 1,pose 1,setv actv 0,endm"
    )
    assert "clac 0 | bhvr 33" in text
    assert text.endswith("scrp 2 21 50200 1 | pose 1 | endm")


def test_entering_scope_is_renumbered_and_a_hand_animation_is_left_out():
    scripts = (f"scrp {TOY} {event},pose 1,endm" for event in (7, 10, 50))
    text, notes = port("c2", made(rest="mesg writ targ 8"), *scripts)
    assert text.count("mesg writ targ 1007") == text.count("scrp") == 1
    assert [note.message[:18] for note in notes if note.rule == "event"][1:] == [
        "script 2 13 200 10",
        "script 2 13 200 50",
    ]


def test_scripts_that_message_each_other_cannot_freeze_the_game():
    scripts = f"scrp {TOY} 1,mesg writ ownr 1,endm", f"scrp {TOY} 2,mesg writ ownr 0,endm"
    assert "mesg wrt+ ownr 1 0 0 1" in port("c2", made(), *scripts)[0]


def test_creatures_1_food_is_eaten_with_what_script_17_gave():
    mime = f"scrp {FOOD} 17,appr,snde gulp,chem 68 51,mesg writ _it_ 0,kill _it_,done,endm"
    text, _ = port(
        "c1", made("c1", FOOD, "setv attr 67,bhvr 0 1"), mime, f"scrp {FOOD} 1,pose 1,endm"
    )
    assert "clac -1 | bhvr 48" in text
    meal = text.partition("scrp 2 11 50201 ")[2]
    assert meal.startswith('12 | lock | bhvr 32 | snde "gulp" | stim writ from 79 1')
    assert meal.endswith("chem 75 0.2 | endi | targ ownr | pose 1 | kill ownr | endm")


def test_the_meal_is_the_script_that_feeds_and_may_leave_a_core():
    food, push = made("c1", FOOD, "setv attr 67,bhvr 0 3"), f"scrp {FOOD} 1,pose 1,setv actv 0,endm"
    text, _ = port("c1", food, push, f"scrp {FOOD} 2,stim from 0 0 0 0 35 9 0 0 0 0 0 0,kill ownr")
    assert text.endswith("12 | lock | stim writ from 79 1 | kill ownr | endm")
    for ending, is_eaten in (("kill ownr", True), ("setv actv 0", False)):
        text, _ = port("c1", food, f"scrp {FOOD} 1,{made('c1', rest='targ ownr')},{ending}")
        assert ("scrp 2 11 50201 12" in text) == is_eaten


def test_a_toy_gives_what_its_script_17_gave():
    mime = f"scrp {TOY} 17,appr,stim writ ownr 0 0 0 0 43 51 0 0 0 0 0 0,endm"
    text, _ = port("c1", made("c1"), mime, f"scrp {TOY} 1,setv actv 0,endm")
    assert text.endswith("1 | sway writ from 11 -0.2 255 0 255 0 255 0 | endm")


def test_food_that_relied_on_the_games_scripts_gets_a_plain_meal():
    text, _ = port("c1", made("c1", FOOD, "setv attr 67,bhvr 0 1"))
    assert text.endswith("12 | lock | stim writ from 79 1 | kill ownr | endm")


def test_install_code_starts_on_the_norn_and_never_waits():
    text, _ = port("c1", "aslp 1,wait 5,over,endm")
    assert text == "inst | targ norn | doif targ ne null | aslp 1 | endi"


@pytest.mark.parametrize("to", ["ds", "c3"])
def test_added_state_is_in_spare_variables_that_a_comment_explains(to):
    text, _ = translated("c1", [made("c1"), f"scrp {TOY} 5,setv objp from,endm"], to)
    assert text.startswith('* ov98 holds what "objp" held.\n\ninst\n')
    assert "seta ov98 null" in text
    assert "seta mv98 from" in text


def test_install_code_leaves_the_camera_and_tests_a_place_that_it_has_measured():
    install = "targ norn,setv var0 posl,new: scen abcd 8 0 5"
    text, _ = port("c2", f"{install},mvto var0 var0,sys: camt,sys: cmra var0 var0")
    assert "doif tmvt va00 va00 eq 1 | mvto va00 va00 | endi | stop" in text


def test_each_object_that_does_not_fall_stands_on_the_floor_or_above_the_first():
    places = ("3000 700", "3050 800", "3000 640")
    text, _ = port("c1", ",".join(f"new: scen abcd 8 0 5,mvto {each}" for each in places))
    moves = [line for line in text.split(" | ") if line.startswith(("mvby", "gsub put"))]
    down = "gsub put_on_floor"
    assert moves[:-1] == [down, "mvby 50 0", down, down, "mvby 0 -60"]


@pytest.mark.parametrize(
    "hunt",
    [
        "loop,rndv va00 0 wldw,rndv va01 0 wldh,mvto va00 va01,untl rtyp eq 2,pose 1",
        "mvto 900 900,doif rtyp ne 1,kill targ,else,pose 1,endi",
        "mvto 900 900,doif lite gt 99,pose 1,else,kill targ,endi",
        "mvto 900 900,doif rtyp eq 2,kill targ,endi,pose 1",
    ],
)
def test_a_hunt_for_a_suitable_room_succeeds_at_the_injector(hunt):
    text, notes = port("c2", made(rest=f"setv attr 195,{hunt}"))
    assert "pose 1" in text
    assert {"loop", "kill", "rtyp", "prop"}.isdisjoint(text.split())
    assert Fit.TODO not in {note.fit for note in notes}


@pytest.mark.parametrize(("home", "is_kept"), [("2500", False), ("posl", True)])
def test_a_place_in_albia_is_known_in_an_object_variable(home, is_kept):
    install = made(rest=f"setv attr 195,setv obv0 {home},setv obv1 post")
    text, _ = port("c2", install, f"scrp {TOY} 5,mvto obv0 obv1,endm")
    assert ("mvto ov00 ov01" in text) == is_kept


def test_food_that_script_17_emptied_lasts_and_fills_again():
    mime = "chem 35 99,targ _it_,pose 1,tick 50,targ ownr,pose 73,done"
    scripts = [f"scrp {FOOD} 17,{mime},endm", f"scrp {FOOD} 9,pose 0,tick 0,endm"]
    text, _ = port("c1", made("c1", FOOD, "setv attr 67"), *scripts)
    assert text.endswith("stim writ from 79 1 | pose 1 | tick 100 | endm")
    assert "scrp 2 11 50201 9" in text


@pytest.mark.parametrize(
    "jump",
    [
        "doif obv0 eq 1,stop,endi,mvby 0 -9",
        "gsub jump,stop,subr jump,mvby 0 -9,retn",
        "mvby 0 -9,anim [01R],over",
    ],
)
def test_gravity_returns_wherever_a_jump_stops(jump):
    text, _ = in_script(jump, "c1")
    assert text.count("accg 3 | stop") == text.count("stop") == 1


def test_a_meal_leaves_out_what_its_script_did_for_the_hand():
    script = f"scrp {FOOD} 1,doif from eq pntr,pose 3,else,kill ownr,endi,setv actv 0,endm"
    text, _ = port("c1", made("c1", FOOD, "setv attr 71,bhvr 1 1"), script)
    click, meal = text.split("scrp 2 11 50201 12")
    assert "pose 3" in click
    assert meal == " | lock | stim writ from 79 1 | kill ownr | endm"


@pytest.mark.parametrize(("before", "eater"), [("setv var0 from,", "var0"), ("", "carr")])
def test_a_meal_is_the_games_own_however_the_eater_is_named(before, eater):
    script = f"scrp {FOOD} 1,{before}stim writ {eater} 0 255 0 0 35 99 57 99 0 0 0 0,kill ownr,endm"
    text, _ = port("c1", made("c1", FOOD, "setv attr 67,bhvr 0 1"), script)
    assert text.endswith(f"stim writ {eater.replace('var', 'va0')} 79 1 | kill ownr | endm")


def test_objects_that_stood_far_apart_do_not_share_a_place():
    places = (made(rest=f"setv attr 195,mvto {x} 900") for x in (1000, 5000))
    assert "mvby 400 0" in port("c2", ",".join(places))[0]


def test_a_new_base_is_not_shown_twice():
    assert in_script("base 2,pose 1", "c1")[0] == "anim [] | base 2 | pose 1"


def test_a_fall_that_gathers_speed_reaches_the_floor():
    text, _ = in_script("loop,mvby 0 var0,addv var0 2,untl posb ge limb", "c1")
    assert "mvby 0 va00 | elif va00 gt 0 | gsub put_on_floor | endi" in text


def test_a_meal_is_locked_once_and_hears_its_own_message():
    food = made(old=FOOD), f"scrp {FOOD} 2,kill ownr,endm"
    for old in ("lock,", ""):
        text, _ = port("c2", *food, f"scrp {FOOD} 12,{old}mesg writ ownr 1,endm")
        assert text.count("lock") == 1
        assert ("unlk | mesg writ ownr 1" in text) == (not old)


def test_the_authors_comments_stay():
    source = f"scrp {TOY} 5\n* Settle down.\npose 0\nendm\n"
    assert "  * Settle down.\n  pose 0" in translated("c2", [made(), source]).text


def test_a_script_for_an_object_that_another_cob_makes_is_ported():
    text, _ = port("c2", f"scrp {TOY} 9,pose 1,endm", companions=[made(rest="tick 5")])
    assert text == "scrp 2 21 50200 9 | pose 1 | endm"


@pytest.mark.parametrize(
    ("scripts", "reason"),
    [
        (["new: lift lift 3 0"], "build lifts"),
        ([made(), f"scrp {TOY} 1,bbd: show 1,endm"], "blackboards"),
        (["scrp 4 0 0 17,done,endm"], "makes no object"),
        (["doif 1 eq 1," * 50 + "endi," * 50], "deep"),
    ],
)
def test_what_cannot_work_is_refused(scripts, reason):
    with pytest.raises(CannotPortError, match=reason):
        translated("c2", scripts)


def test_code_that_would_multiply_without_end_is_refused(monkeypatch):
    monkeypatch.setattr("cobsmith.porting.translate.survey._MOST_WORK", 500)
    with pytest.raises(CannotPortError, match="tangled"):
        translated("c2", ["enum 0 0 0," * 30 + "inst," + "next," * 30])
