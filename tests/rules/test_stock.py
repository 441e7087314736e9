"""The list of stock content in place of a game, each case with what nearly is that case."""

# ruff: noqa: C408, E501

import shutil
from pathlib import Path

import pytest

import cobsmith
from cobsmith.caos.classifier import Classifier
from cobsmith.edits.remover import cautious_remover, derive_remover, remover_for_classifier
from cobsmith.examples.starters import Starter
from cobsmith.operations.new import new_object
from cobsmith.profiles.games import Game, Variant
from cobsmith.profiles.stock import Presence, Stock
from tests.support.rules import cos, findings, remover, sprite, stock, toy, verdicts

ENGINE_CASES = Path(__file__).with_name("samples") / "engine"
TUBA = "2 11 8"
HIGH = "2 21 50000"


def needs(name, category):
    return {"Dependency Count": 2, "Dependency 2": name, "Dependency Category 2": category}


def makes(classifier, look, more=""):
    return f'new: simp {classifier} "{look}" 1 0 1\n{more}\nmvto 9 9'


# hit_.wav is only in C3, 1bep.wav is only in DS, and blnk.c16 is in both.
CASES = {
    "stock sound": (dict(body='snde "1bep"'), []),
    "stock sound in capitals": (dict(body='snde "1BEP"'), []),
    "sound that is nowhere": (dict(body='snde "1bap"'), ["warning file-undeclared"]),
    "C3 sound in DS": (dict(body='snde "hit_"'), ["note file-undeclared"]),
    "C3 sound in C3": (dict(game="c3", body='snde "hit_"'), []),
    "DS sound in C3": (dict(game="c3", body='snde "1bep"'), ["warning file-undeclared"]),
    "stock sprite that is an S16": (dict(body='gall "hand" 0'), []),
    "stock body sprite": (dict(body='gall "a00d" 0'), []),
    "body sprite of a pack": (dict(body='gall "a00m" 0'), ["note file-undeclared"]),
    "unknown genome in DS": (dict(body='gene load ownr 1 "nosuch"'), ["note file-undeclared"]),
    "unknown genome in C3": (dict(game="c3", body='gene load ownr 1 "nosuch"'), ["warning file-undeclared"]),
    "stock genome": (dict(body='gene load ownr 1 "norn.chichi06.ex47"'), []),
    "stock sound in C1": (dict(game="c1", body="snde argh"), []),
    "unknown sound in C1": (dict(game="c1", body="snde orgh"), ["note file-undeclared"]),
    "unknown sound in C2": (dict(game="c2", body="snde argh"), ["note file-undeclared"]),
    "stock dependency": (dict(tags=needs("1bep.wav", 1)), []),
    "C3 dependency in DS": (dict(tags=needs("hit_.wav", 1)), ["note dependency-missing"]),
    "dependency that is nowhere": (dict(tags=needs("1bap.wav", 1)), ["warning dependency-missing"]),
    "unknown catalogue in DS": (dict(tags=needs("a.catalogue", 7)), ["note dependency-missing"]),
    "stock picture": (dict(tags={"Agent Animation File": "blnk.c16"}), []),
    "absent picture": (dict(tags={"Agent Animation File": "blunk.c16"}), ["warning dependency-missing"]),
    "absent picture that is used": (dict(body='gall "blunk" 0', tags={"Agent Animation File": "blunk.c16"}), ["warning dependency-missing", "warning file-undeclared"]),
    "stock tag": (dict(body='sets va00 read "Agent Categories" 0'), []),
    "stock tag in another case": (dict(body='sets va00 read "agent categories" 0'), ["note catalogue-missing"]),
    "C3 tag in DS": (dict(body='sets va00 read "Crypt" 0'), ["note catalogue-missing"]),
    "help of a stock object": (dict(body=f'sets va00 read "Agent Help {TUBA}" 0'), []),
    "bhvr of its own class": (dict(install="bhvr 3"), ["warning behaviour-unscripted"]),
    "bhvr in an event": (dict(install="bhvr 1", body="bhvr 17"), ["warning behaviour-unscripted"]),
    "bhvr that lacks only hit": (dict(install="bhvr 9"), ["note behaviour-unscripted"]),
    "bhvr of a stock class": (dict(body=makes(TUBA, "tuba", "bhvr 16")), []),
    "bhvr of a class that may be stock": (dict(body=makes("2 11 99", "tuba", "bhvr 16")), ["note behaviour-unscripted"]),
    "bhvr of an egg": (dict(classifier="3 4 50000", install="bhvr 3"), ["note behaviour-unscripted"]),
    "script for a stock class": (dict(script=cos() + f"scrp {TUBA} 1\nendm\n"), ["warning stock-override"]),
    "script for the next species": (dict(script=cos() + "scrp 2 11 10 1\nendm\n"), []),
    "script for a C3 class in DS": (dict(script=cos() + "scrp 2 11 2 1\nendm\n"), ["note stock-override"]),
    "script for a stock wildcard": (dict(script=cos() + "scrp 4 0 0 16\nendm\n"), ["note stock-override"]),
    "stock class with a new sprite": (dict(body=makes(TUBA, "toyy")), ["warning classifier-clash"]),
    "stock class by wrapping": (dict(body=makes("2 11 65544", "toyy")), ["warning classifier-clash", "warning classifier-range"]),
    "more of a stock class": (dict(body=makes(TUBA, "tuba")), []),
    "stock objects and no remover": (dict(script=makes(TUBA, "tuba") + "\n", remove=None, tags={"Agent Animation File": "toyy.c16"}), []),
    "remover kills a stock class": (dict(remove=f"{remover()} enum {TUBA} kill targ next"), ["warning remover-overreach"]),
    "remover kills the stock class that it sells": (dict(body=makes(TUBA, "tuba"), remove=f"{remover()} enum {TUBA} kill targ next"), ["note remover-overreach"]),
    "remover kills the next species": (dict(remove=f"{remover()} enum 2 11 10 kill targ next"), []),
    "remover deletes a stock script": (dict(remove=f"{remover()} scrx {TUBA} 12"), ["warning remover-overreach"]),
    "family 1 left behind": (dict(body=makes("1 1 54321", "blnk")), ["warning remover-incomplete"]),
    "family 1 mistyped": (dict(body=makes("1 1 54321", "blnk", "kill targ") .removesuffix("\nmvto 9 9"), remove=f"{remover()} enum 2 2 54321 kill targ next"), ["warning remover-incomplete"]),
    "family 1 removed": (dict(body=makes("1 1 54321", "blnk"), remove=f"{remover()} enum 1 1 54321 kill targ next"), []),
    "pop-up that goes by itself": (dict(body=makes("1 1 54321", "blnk") + "\nkill targ"), []),
}  # fmt: skip


def without_flow(found):
    """The toys are too bare for the rules about placing and starting things."""
    return [v for v in found if not v.endswith(("suspicious-code", "script-never-runs"))]


@pytest.mark.parametrize(("changes", "expected"), CASES.values(), ids=CASES)
def test_the_list_stands_in_for_the_game(changes, expected):
    assert without_flow(verdicts(toy(**changes))) == expected


def test_a_c3_agent_with_a_ds_twin_may_count_on_docking():
    addon = toy(game="c3", body='snde "1bep"')
    addon.add_agent("twin", "ds")
    [found] = (finding for finding in findings(addon) if finding.rule == "file-undeclared")
    assert (found.severity, found.message) == (
        "note",
        "the scripts use 1bep.wav from Docking Station",
    )


@pytest.mark.parametrize(
    "case",
    ["script for a stock class", "stock class with a new sprite", "remover kills a stock class"],
)
def test_a_stock_classifier_is_named_until_a_game_overrules_the_list(tmp_path, case):
    addon = toy(**CASES[case][0])
    assert any("the Tuba of Docking Station" in found.message for found in findings(addon))
    assert without_flow(verdicts(addon, world=stock(tmp_path, {}))) == []


def test_a_game_overrules_the_list_of_files_both_ways(tmp_path):
    game = stock(tmp_path, {"1bap.wav": b"RIFF"})
    assert without_flow(verdicts(toy(body='snde "1bap"'), world=game)) == []
    assert without_flow(verdicts(toy(body='snde "1bep"'), world=game)) == [
        "warning file-undeclared"
    ]
    assert without_flow(verdicts(toy(install='snde "1bep"'), world=game)) == [
        "error file-undeclared"
    ]


@pytest.mark.parametrize(
    ("name", "verdict", "line"),
    [
        ("sprite-missing", "warning file-undeclared", 2),
        ("sprite-with-extension", "warning file-undeclared", 2),
        ("sound-missing", "warning file-undeclared", 7),
        ("bhvr-without-script", "warning behaviour-unscripted", 5),
        ("genome-missing", "note file-undeclared", 5),
        ("catalogue-tag-missing", "note catalogue-missing", 7),
    ],
)
def test_what_failed_in_the_engine_is_found_at_its_line(name, verdict, line):
    [found] = cobsmith.check(ENGINE_CASES / f"{name}.cos").findings
    assert (f"{found.severity} {found.rule}", found.locations[0].line) == (verdict, line)
    assert ("adds the extension" in found.remedy) == (name == "sprite-with-extension")


LOOSE = f'new: simp {HIGH} "lamp" 1 0 500\nsnde "nosu"\nsnde "nos2"\nsets va00 read "Lamp" 0\nsnde "nosu"\n'
RULES = ["file-undeclared", "catalogue-missing"]
FILES = {"lamp.c16": sprite(), "nosu.wav": b"", "nos2.wav": b"", "a.catalogue": b'TAG "Lamp" "a"'}


def test_each_thing_that_a_loose_script_lacks_has_its_own_lines(tmp_path):
    (tmp_path / "a.cos").write_text(LOOSE)
    found = cobsmith.check(tmp_path / "a.cos", select=RULES).findings
    assert [[at.line for at in each.locations] for each in found] == [[1], [2, 5], [3], [4]]


@pytest.mark.parametrize(
    ("folder", "is_named", "missing"),
    [
        ("mod/scripts", False, 0),
        ("mod/scripts/Images", False, 0),
        ("mod/sounds", False, 0),
        ("mod/old", False, 4),
        ("mod/old", True, 0),
    ],
)
def test_a_loose_script_finds_files_that_are_checked_or_near(tmp_path, folder, is_named, missing):
    script = tmp_path / "mod/scripts/a.cos"
    for path, content in {
        script: LOOSE.encode(),
        **{tmp_path / folder / n: c for n, c in FILES.items()},
    }.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    paths = [script, tmp_path / folder] if is_named else [script]
    assert len(cobsmith.check(paths, select=RULES).findings) == missing


def test_a_start_up_script_does_not_override_itself(tmp_path):
    (tmp_path / "mine.cos").write_text(f"scrp {TUBA} 12\nendm\n")
    shutil.copy(tmp_path / "mine.cos", tmp_path / "DS creatureDoneTo.cos")
    [found] = cobsmith.check(tmp_path, select=["stock-override"]).findings
    assert [Path(at.file).name for at in found.locations] == ["mine.cos"]


def test_nothing_is_known_of_creatures_village():
    village = Stock.of(Variant.CV)
    assert (village.sprite("blnk"), village.object((2, 11, 2))) == (Presence.UNKNOWN, None)


def test_derived_removers_name_a_stock_object_and_eject_spares_it():
    [agent] = toy(classifier=TUBA).agents
    [warning] = derive_remover(agent).warnings
    assert warning.message.startswith(f"{TUBA} is the Tuba of Docking Station")
    assert (
        "the Tuba" in remover_for_classifier(Classifier(2, 11, 8), Variant.DS).warnings[0].message
    )
    assert cautious_remover(agent.scripts, Variant.DS, ()).text == ""
    assert TUBA in cautious_remover(agent.scripts, Variant.DS, [Classifier(2, 1, 1)]).text


@pytest.mark.parametrize("game", list(Game))
def test_new_never_picks_a_stock_species(game):
    picked = {Starter.named(f"Toy {number}", game).species for number in range(3000)}
    assert picked.isdisjoint(Stock((game,)).species())


def test_new_warns_of_a_stock_species_that_it_is_given(tmp_path):
    [warning] = new_object(tmp_path / "a", Game.DS, species=20).warnings
    assert warning.message == "2 21 20 is the Robot Toy of Docking Station"
    assert new_object(tmp_path / "b", Game.DS, species=19).warnings == []
