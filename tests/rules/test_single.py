"""Each rule about one add-on, with what sets it off and what nearly does."""

# ruff: noqa: C408, E501

from datetime import date

import pytest

from cobsmith.addon.load.open import open_addon
from cobsmith.addon.loose import LooseScript
from cobsmith.diagnostics import NOWHERE
from cobsmith.profiles.games import Game
from cobsmith.rules.runner import check_addon, check_script, check_together
from tests.support.rules import cos, findings, remover, sprite, stock, toy, verdicts

KILL = "enum 2 21 200 kill targ next"
HELP = b'TAG "toy words"\n"one" "two"\n'
SOUND = {"ding.wav": b"RIFF"}

CASES = {
    "unknown command": (dict(body="posee 1"), "error caos-syntax"),
    "too few arguments": (dict(body="mvto 1"), "error caos-syntax"),
    "no endi": (dict(body="doif 1 = 1"), "error caos-syntax"),
    "no next": (dict(game="c2", body="enum 2 1 1"), "error caos-syntax"),
    "undefined label": (dict(body="gsub jump"), "error caos-syntax"),
    "defined label": (dict(body="gsub jump\nsubr jump\nretn"), None),
    "rscr in the remove tag": (dict(remove=f"rscr {remover()}"), "error caos-syntax"),
    "endm in the remove tag": (dict(remove=f"{remover()} endm"), None),
    "a mistake that is never read": (dict(script=cos() + "rscr\nnonsense\n"), None),
    "comment after code": (dict(body="pose 1 * up\npose 0"), "error comment-swallows-code"),
    "comment on its own line": (dict(body="pose 1\n* up\npose 0"), None),
    "comment after the last code": (dict(body="pose 1 * up"), "note comment-swallows-code"),
    "DS command in C3": (dict(game="c3", body="alph 100 1"), "warning wrong-game"),
    "DS command in DS": (dict(body="alph 100 1"), None),
    "C2 command in C1": (dict(game="c1", body="setv rest 1"), "error wrong-game"),
    "script after rscr": (dict(script=cos() + "rscr\nscrp 2 21 200 2\nendm\n"), "warning script-layout"),
    "script twice": (dict(script=cos() + "scrp 2 21 200 1\nendm\n"), "warning duplicate-script"),
    "same script twice": (dict(script=cos() + "scrp 2 21 200 1\npose 1\nendm\n"), "note duplicate-script"),
    "long sound name": (dict(body='snde "dingo"', files=SOUND), "warning sound-name"),
    "sound name of four": (dict(body='snde "ding"', files=SOUND), None),
    "owner in install code": (dict(install="setv mv00 1"), "error owner-missing"),
    "owner in an event": (dict(body="setv mv00 1"), None),
    "empty loop": (dict(body="loop\never"), "warning suspicious-code"),
    "loop that waits": (dict(body="loop\nwait 1\never"), None),
    "bhvr without its script": (dict(install="bhvr 3"), "warning behaviour-unscripted"),
    "bhvr with its script": (dict(install="bhvr 33"), None),
    "no remover": (dict(remove=None), "warning remover-missing"),
    "no RCB": (dict(game="c1", remove=None), "warning remover-missing"),
    "a patch with no remover": (dict(script="scrp 2 8 1 9\nendm\n", remove=None), "note remover-missing"),
    "only uses a stock class": (dict(script="enum 2 8 1\nkill targ\nnext\n", remove=None), None),
    "only makes a class that may be stock": (dict(script='new: simp 2 8 1 "blnk" 1 0 1\n', remove=None, tags={"Agent Animation File": "toyy.c16"}), "note remover-missing"),
    "scripts left of a class made elsewhere": (dict(script="scrp 2 21 200 1\nendm\n", remove=KILL), "warning remover-incomplete"),
    "scripts left": (dict(remove=KILL), "warning remover-incomplete"),
    "scripts left in C2": (dict(game="c2", remove="enum 2 21 200,kill targ,next,endm"), "warning remover-incomplete"),
    "objects left": (dict(remove="scrx 2 21 200 1"), "warning remover-incomplete"),
    "scrp for scrx": (dict(remove=f"{KILL} scrp 2 21 200 1"), "error remover-incomplete"),
    "computed scrx": (dict(remove=f"{KILL} reps 9 scrx 2 21 200 va00 addv va00 1 repe"), None),
    "puts the original back": (dict(remove=f'{KILL} new: simp 2 21 200 "toyy" 2 0 1'), None),
    "stock class made by an event": (dict(body='new: simp 2 8 1 "toyy" 2 0 1'), "warning remover-incomplete"),
    "pop-up made by an event": (dict(body='new: simp 1 2 46 "warning" 2 0 1'), None),
    "wildcard kill": (dict(remove="enum 2 21 0 kill targ next scrx 2 21 200 1"), "error remover-overreach"),
    "kills creatures": (dict(remove=f"{remover()} enum 4 1 1 kill targ next"), "error remover-overreach"),
    "makes creatures die": (dict(remove=f"{remover()} enum 4 0 0 dead next"), "error remover-overreach"),
    "kills the selected creature": (dict(remove=f"{remover()} targ norn doif targ ne null kill targ endi"), "error remover-overreach"),
    "deletes a creature's script": (dict(remove=f"{remover()} scrx 4 0 0 16"), "warning remover-overreach"),
    "deletes a stranger's script": (dict(remove=f"{remover()} scrx 2 8 1 9"), "note remover-overreach"),
    "deletes a spare script of its own": (dict(remove=f"{remover()} scrx 2 21 200 9"), None),
    "chooses what to kill": (dict(remove=f"{remover()} enum 2 0 0 doif ov99 = 7 kill targ endi next"), None),
    "only visits creatures": (dict(remove=f"{remover()} enum 4 0 0 zomb 0 next"), None),
    "count too low": (dict(files=SOUND, tags={"Dependency Count": 1}), "error dependency-count"),
    "count too high": (dict(tags={"Dependency Count": 2}), "error dependency-count"),
    "spare entry beyond the count": (dict(tags={"Dependency 2": "toyy.c16"}), "warning dependency-count"),
    "sprite to Sounds": (dict(tags={"Dependency Category 1": 1}), "error dependency-category"),
    "picture to Sounds": (dict(tags={"Dependency Category 1": 1, "Agent Animation File": "toyy.c16"}), "warning dependency-category"),
    "no category": (dict(tags={"Dependency Category 1": None}), "error dependency-category"),
    "refused category": (dict(tags={"Dependency Category 1": 8}), "error dependency-category"),
    "clothing": (dict(files={"hat.c16": sprite()}, tags={"Dependency Category 2": 5}), None),
    "not packed": (dict(tags={"Dependency Count": 2, "Dependency 2": "a.wav", "Dependency Category 2": 1}), "warning dependency-missing"),
    "packed in another case": (dict(tags={"Dependency 1": "Toyy.c16"}), "error dependency-missing"),
    "unknown sound": (dict(body='snde "ding"'), "note file-undeclared"),
    "no Agent Type": (dict(tags={"Agent Type": None}), "error tag-missing"),
    "no name": (dict(name=" ", look="toyy", file_name="toy.agents"), "warning tag-missing"),
    "a number for text": (dict(tags={"Agent Animation String": 0}), "warning tag-missing"),
    "Remove Script": (dict(remove=None, tags={"Remove Script": remover()}), "error tag-misspelt"),
    "Catagory": (dict(tags={"Dependency Category 1": None, "Dependency Catagory 1": 2}), "error tag-misspelt"),
    "lower-case description": (dict(tags={"agent description": "A toy"}), "warning tag-misspelt"),
    "translated description": (dict(tags={"Agent Description-de": "Ein Ding"}), None),
    "a tag of its own": (dict(tags={"Agent Version": 2, "Script Notes": "none"}), None),
    "script beyond the count": (dict(tags={"Script 2": "inst"}), "error script-count"),
    "script absent": (dict(tags={"Script Count": 2}), "error script-count"),
    "second script": (dict(tags={"Script 2": "inst\n", "Script Count": 2}), None),
    "too few frames": (dict(files={"toyy.c16": sprite(1)}), "error sprite-frames"),
    "pose beyond the sprite": (dict(body="pose 2"), "error sprite-frames"),
    "pose of a new object": (dict(install="pose 2"), "error sprite-frames"),
    "animation beyond the sprite": (dict(body="anim [0 2 255]"), "error sprite-frames"),
    "animation beyond it in C1": (dict(game="c1", body="anim [012R]"), "warning sprite-frames"),
    "animation that loops": (dict(body="anim [0 1 0 1 255 2]"), None),
    "pose of another object": (dict(body="targ from pose 9"), None),
    "pose of a creature that eats it": (dict(game="c1", event=17, body="pose 73"), None),
    "pose in another gallery": (dict(install='gall "wide" 0', files={"toyy.c16": sprite(1), "wide.c16": sprite(10)}), "note sprite-frames"),
    "count beyond the sprite": (dict(body="pose 0", files={"toyy.c16": sprite(1)}), "note sprite-frames"),
    "picture beyond the sprite": (dict(tags={"Agent Animation File": "toyy.c16", "Agent Animation String": "2"}), "warning sprite-frames"),
    "picture that loops": (dict(tags={"Agent Animation File": "toyy.c16", "Agent Animation String": "0 1 255"}), None),
    "sprite cut short": (dict(files={"toyy.c16": sprite()[:-1]}), "error damaged-file"),
    "many sprites cut short": (dict(files=dict.fromkeys(("toyy.c16", "more.c16"), sprite()[:-1])), "error damaged-file"),
    "sprite of no known kind": (dict(files={"toyy.c16": b"something else"}), "warning damaged-file"),
    "byte order mark": (dict(files={"toy.catalogue": b"\xef\xbb\xbf" + HELP}), "error catalogue-syntax"),
    "stray word": (dict(files={"toy.catalogue": HELP + b"three"}), "error catalogue-syntax"),
    "override in C3": (dict(game="c3", files={"toy.catalogue": b'TAG OVERRIDE "a" "b"'}), "error catalogue-syntax"),
    "override in DS": (dict(files={"toy.catalogue": b'TAG OVERRIDE "a" "b"'}), None),
    "string past the end": (dict(files={"toy.catalogue": HELP}, body='sets va00 read "toy words" 2'), "warning catalogue-missing"),
    "last string": (dict(files={"toy.catalogue": HELP}, body='sets va00 read "toy words" 1'), None),
    "unknown tag": (dict(body='sets va00 read "words" 0'), "note catalogue-missing"),
    "tested tag": (dict(body='doif reaq "words" = 1 sets va00 read "words" 0 endi'), None),
    "past its date": (dict(game="c1", tags={"Expiry Date": "1999-12-31"}), "error expired"),
    "not yet past it": (dict(game="c2", tags={"Expiry Date": f"{date.today().year + 2}-01-01"}), None),
    "out of stock": (dict(game="c2", tags={"Quantity": 0}), "error expired"),
    "out of stock in C1": (dict(game="c1", tags={"Quantity": 0}), "warning expired"),
}  # fmt: skip


@pytest.mark.parametrize("game", list(Game))
def test_a_sound_addon_has_no_findings(game):
    assert check_addon(toy(game=game.value)) == []


@pytest.mark.parametrize(("changes", "verdict"), CASES.values(), ids=CASES)
def test_one_change_gives_one_verdict(changes, verdict):
    assert verdicts(toy(**changes)) == ([verdict] if verdict else [])


def test_a_loose_script_can_be_for_creatures_village(tmp_path, run):
    (tmp_path / "a.cos").write_text("scrp 2 21 45001 1\n\tmirr 1 1\n\tscle 1 1.5\n\tprnt 1\nendm\n")
    assert "nothing found" in run("check", tmp_path / "a.cos").stdout
    assert "Creatures Village" in run("check", tmp_path / "a.cos", "--for", "ds", status=1).stdout


@pytest.mark.parametrize(("game", "severity"), [("ds", "warning"), ("c3", "error")])
def test_a_long_line_is_as_bad_as_the_game_makes_it(game, severity):
    assert verdicts(toy(game=game, body="* " + "-" * 1030)) == [f"{severity} script-layout"]


def test_a_file_is_found_however_its_accents_are_stored(tmp_path):
    world = stock(tmp_path, {"cafe\u0301.wav": b"RIFF"})
    assert verdicts(toy(body='snde "Caf\xe9"'), world=world) == []


def test_a_finding_has_its_place_effect_and_remedy():
    (found,) = findings(toy(body="posee 1"))
    assert found.locations[0][:5] == ("toy.agents", "toy", "Script 1", 4, 1)
    assert found.excerpt == "posee 1"
    assert "pose" in found.remedy
    assert "error box" in found.effect


def with_c3_block(addon, name="toy (C3)", remove=True):
    first, twin = addon.agents[0], addon.add_agent(name, "c3")
    twin.tags.update(first.tags)
    if not remove:
        twin.set_remover(None)
    return addon


def test_the_blocks_of_both_games_do_not_clash():
    assert verdicts(with_c3_block(toy())) == []


def test_a_fault_in_both_blocks_is_one_finding_with_two_places():
    (found,) = findings(with_c3_block(toy(body="posee 1")))
    assert [at.block for at in found.locations] == ["toy", "toy (C3)"]


def test_a_remover_in_only_one_block():
    (found,) = findings(with_c3_block(toy(), remove=False))
    assert (found.rule, found.locations[0].block) == ("remover-missing", "toy (C3)")


def test_a_class_that_another_agent_in_the_file_needs_may_stay():
    marker = 'new: simp 2 22 9 "toyy" 1 0 0'
    addon = toy(install=marker)
    assert verdicts(addon) == ["warning remover-incomplete"]
    second = with_c3_block(addon).agents[1]
    second.set_scripts([cos("2 4 201", install=marker)])
    second.set_remover(remover("2 4 201"))
    assert verdicts(addon) == []


def test_both_blocks_under_one_name():
    (found,) = findings(with_c3_block(toy(), "toy"))
    assert (found.rule, found.severity) == ("block-name-clash", "error")
    assert "AGNT hides the DSAG" in found.message


@pytest.mark.parametrize("game", ["c2", "ds"])
def test_a_packed_file_that_is_not_listed(game):
    used = toy(game=game, body='snde "ding"' if game == "ds" else "snde ding")
    unused = toy(game=game)
    for addon in (used, unused):
        addon.add_asset("ding.wav", b"RIFF")
    assert verdicts(used) == ["warning file-undeclared"]
    assert verdicts(unused) == ["warning file-unused"]


@pytest.mark.parametrize(
    "changes", [{"tags": {"Web Icon": "icon"}}, {"install": 'setv va00 pray file "icon.c16" 2 1'}]
)
def test_a_file_that_a_tag_or_script_unpacks_is_used(changes):
    addon = toy(**changes)
    addon.add_asset("icon.c16", sprite())
    assert verdicts(addon) == []


def test_stray_bytes():
    assert verdicts(open_addon(toy().to_bytes() + b"??")) == ["warning file-oddity"]


def test_the_game_settles_what_is_missing(tmp_path):
    addon = toy(
        body='sets va00 read "words" 0',
        install='bhvr 3 gall "look" 0',
        tags={"Dependency Count": 2, "Dependency 2": "ding.wav", "Dependency Category 2": 1},
    )
    assert verdicts(addon, world=stock(tmp_path, {})) == [
        "error dependency-missing",
        "error file-undeclared",
        "warning behaviour-unscripted",
        "warning catalogue-missing",
    ]
    files = {
        "ding.wav": b"RIFF",
        "look.s16": sprite(),
        "game.catalogue": 'TAG "words" "one"',
        "toys.cos": "scrp 2 21 0 2\nendm\n",
    }
    assert verdicts(addon, world=stock(tmp_path, files)) == []


def test_a_game_of_another_generation_settles_nothing(tmp_path):
    world = stock(tmp_path, {}, Game.C2)
    assert verdicts(toy(body='snde "ding"'), world=world) == ["note file-undeclared"]


def test_a_game_that_does_not_list_the_agent_settles_nothing(tmp_path):
    addon = toy(game="c3", install='gall "look" 0')
    assert verdicts(addon, world=stock(tmp_path, {})) == ["warning file-undeclared"]


@pytest.mark.parametrize("changes", [{"body": 'gall "look" 0'}, {"body": 'snde "ding"'}])
def test_a_missing_file_that_does_not_stop_the_injection(tmp_path, changes):
    assert verdicts(toy(**changes), world=stock(tmp_path, {})) == ["warning file-undeclared"]


def test_frames_of_a_stock_sprite(tmp_path):
    world = stock(tmp_path, {"look.c16": sprite(3)})
    assert verdicts(toy(body='gall "look" 3'), world=world) == ["warning sprite-frames"]
    assert verdicts(toy(body='gall "look" 2'), world=world) == []


def test_a_remover_that_deletes_a_stock_script(tmp_path):
    addon = toy(remove=f"{remover()} scrx 2 8 1 12")
    assert verdicts(addon, world=stock(tmp_path, {})) == []
    world = stock(tmp_path, {"fruit.cos": "scrp 2 8 1 12\nendm\n"})
    assert verdicts(addon, world=world) == ["error remover-overreach"]


def test_a_comment_turns_rules_off():
    comment = "* cobsmith: ignore remover-missing, suspicious-code\n"
    addon = toy(script=comment + cos(body="loop\never\nposee"), remove=None)
    assert verdicts(addon) == ["error caos-syntax"]
    assert check_addon(addon, ignored=["caos-syntax"]) == []


@pytest.mark.parametrize(
    ("text", "game", "expected"),
    [
        (cos(look="blnk"), Game.DS, []),
        (cos(look="blnk") + "rscr\n" + KILL, Game.DS, [("remover-incomplete", 6)]),
        (cos(look="blnk") + "rscr\nnonsense\n" + remover(), Game.DS, [("caos-syntax", 7)]),
        ("scrp 2 21 200 1\n  * spin\n  anim [01R]\nendm\n", None, []),
        ("scrp 2 21 200 1\n  anim [01R]\n  posee 1\nendm\n", Game.C1, [("caos-syntax", 3)]),
    ],
)
def test_a_script_as_it_is_typed(text, game, expected):
    found = check_together([check_script(LooseScript(text, game, NOWHERE))])
    assert [(f.rule, f.locations[0].line) for f in found] == expected


def test_a_source_with_no_remover_is_told_what_to_add(tmp_path, run):
    source = tmp_path / "plum.cos"
    code = "new: simp plum 1 0 3500 0\nsetv clas 34457600"
    source.write_text(f'**CAOS2Cob C1\n*# C1-Name "Plum"\niscr\n{code}\nendm\n', "ascii")
    assert 'add an "rscr" block' in run("check", source).stdout
