"""Each rule that compares add-ons, with what sets it off and what nearly does."""

import pickle

import pytest

from cobsmith.claims.summary import summarise
from cobsmith.claims.versions import same_addon, version_groups
from cobsmith.library.summaries import packed, unpacked
from cobsmith.profiles.games import Game
from cobsmith.profiles.language_suffix import loaded_one
from cobsmith.rules.checks.scriptorium import scriptorium_loads
from cobsmith.rules.runner import check_alone, check_together
from tests.support.breeds import part_att
from tests.support.rules import (
    CLASSIFIER,
    SummaryWorld,
    cos,
    findings,
    other,
    remover,
    sprite,
    stock,
    toy,
    verdicts,
)

BOTH = ["error classifier-clash", "error script-clash"]


def rival(name="plant", **changes):
    return toy(name, **{"body": "pose 0", **changes})


@pytest.mark.parametrize("game", list(Game))
def test_unrelated_addons_get_along(game):
    assert verdicts(toy(game=game.value), other(game=game.value)) == []


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        *((game, game, BOTH) for game in ("c1", "c2", "c3", "ds")),
        ("c3", "ds", BOTH),
        ("c1", "c2", []),
        ("c2", "ds", []),
    ],
)
def test_only_games_that_meet_can_clash(first, second, expected):
    assert verdicts(toy(game=first), rival(game=second)) == expected


def test_an_undocked_game_runs_only_its_own_agents(tmp_path):
    assert verdicts(toy(game="c3"), rival(), world=stock(tmp_path, {})) == []


def test_a_script_clash_names_both_sides_and_the_winner():
    found = findings(toy(), rival())[1]
    assert found.message == (
        "toy.agents and plant.agents have different scripts for 2 21 200 (event 1); "
        "the one injected last wins"
    )
    assert [(at.file, at.line) for at in found.locations] == [
        ("toy.agents", 3),
        ("plant.agents", 3),
    ]


def test_the_same_code_in_another_layout_is_no_clash():
    assert verdicts(toy(), rival(look="toyy", body="* up\n\tPOSE   1")) == []


def test_one_classifier_with_no_event_in_common():
    assert verdicts(toy(), rival(event=2)) == ["error classifier-clash"]


def test_one_sprite_does_not_make_them_one_object():
    assert verdicts(toy(), rival(look="toyy", event=2)) == ["error classifier-clash"]


def test_unscripted_objects_that_may_be_the_games():
    def maker(name, look):
        script = f'new: simp 2 8 1 "{look}" 1 0 1\n'
        return toy(name, script=script, remove="enum 2 8 1 kill targ next")

    assert "warning classifier-clash" in verdicts(maker("hall", "pear"), maker("yard", "plum"))
    assert "warning classifier-clash" not in verdicts(maker("hall", "pear"), maker("yard", "pear"))


def test_making_more_of_anothers_object_is_no_clash():
    vendor = other(body=f'new: simp {CLASSIFIER} "toyy" 2 0 1')
    assert verdicts(toy(), vendor) == ["note file-undeclared"]


def test_many_on_one_key_are_one_finding():
    crowd = [rival(f"t{n:03}", body=f"setv va00 {n}") for n in range(50)]
    assert [len(found.locations) for found in findings(*crowd)] == [50, 50]


def test_installers_that_take_turns_with_a_dialog():
    def installer(name, body):
        script = "enum 1 2 9\nkill targ\nnext\n" + cos("1 2 9", "useful_screen", body=body)
        return toy(name, script=script, remove=remover("1 2 9"))

    found = verdicts(installer("hall", "pose 0"), installer("yard", "pose 1"))
    assert [verdict for verdict in found if "clash" in verdict] == ["note script-clash"]


def test_replacing_a_stock_script(tmp_path):
    world = stock(tmp_path, {"fruit.cos": "scrp 2 8 1 9\npose 1\nendm\n"})

    def patch(body):
        return toy(script=f"{cos()}scrp 2 8 1 9\n{body}\nendm\n")

    assert verdicts(patch("pose 0"), world=world) == ["warning stock-override"]
    assert verdicts(patch("pose 1"), world=world) == []


def test_more_of_a_stock_object_needs_no_remover(tmp_path):
    script = 'new: simp 2 8 1 "pear" 2 0 1\n'
    world = stock(tmp_path, {"fruit.cos": script, "pear.c16": sprite()})
    assert verdicts(toy(script=script, remove=None), world=world) == []


def test_a_remover_that_takes_another_addons_things():
    greedy = other(remove=f"{remover('2 4 201')} {remover()}")
    assert verdicts(toy(), greedy) == ["warning remover-overreach"] * 2
    assert verdicts(greedy) == ["note remover-overreach"]


@pytest.mark.parametrize("remove", [None, remover()])
def test_a_companion_remover(remove):
    companion = other("toy (Remove)", script=remover() + "\n", remove=remove)
    assert verdicts(toy(remove=None), companion) == []


def test_clearing_itself_away_is_not_a_remover():
    addon = toy(script=f"{remover()}\n{cos()}", remove=None)
    assert verdicts(addon) == ["warning remover-missing"]


@pytest.mark.parametrize(
    ("game", "winner"),
    [("ds", "toy.agents wins"), ("c2", "the one unpacked first wins"), ("c1", "copied last")],
)
def test_one_file_name_with_different_content(game, winner):
    first = toy(game=game, files={"ding.wav": b"one"})
    (found,) = findings(first, other(game=game, files={"DING.wav": b"two"}))
    assert (found.rule, found.severity) == ("file-clash", "error")
    assert winner in found.message
    assert verdicts(first, other(game=game, files={"ding.wav": b"one"})) == []


def test_the_games_own_file_wins(tmp_path):
    (found,) = findings(toy(), world=stock(tmp_path, {"toyy.c16": sprite(colour=9)}))
    assert (found.rule, found.severity) == ("file-clash", "warning")
    assert found.message.endswith("the game's toyy.c16 wins")


def test_a_sprite_that_the_game_converted_is_the_same(tmp_path):
    assert verdicts(toy(), world=stock(tmp_path, {"toyy.c16": sprite(colour=9, flags=0)})) == []


def breed(slot, colour):
    names = (
        f"{part}{sex}{age}{slot}.c16" for part in "abcdefghijklmn" for sex in "04" for age in "0245"
    )
    return dict.fromkeys(names, sprite(192, colour))


def test_two_breeds_in_one_slot_are_one_finding():
    (found,) = findings(toy(files=breed("d", 1)), other(files=breed("d", 2)))
    assert (found.rule, found.severity, len(found.locations)) == ("breed-slot-clash", "error", 2)
    assert "slot Norn D, and differ in 112 files" in found.message
    assert verdicts(toy(files=breed("d", 1)), other(files=breed("a", 2))) == []


def test_two_breeds_that_fill_different_parts_of_a_slot():
    def pair(file):
        content = part_att("a") if file.endswith(".att") else sprite(192)
        return toy(files={"a00d.c16": sprite(192)}), other(files={file: content})

    assert verdicts(*pair("a04d.c16")) == ["warning breed-slot-clash"]
    assert verdicts(*pair("a00d.att")) == verdicts(*pair("a00d.c16")) == []


def test_one_agent_name_in_two_files():
    namesake = other(file_name="weed.agents")
    namesake.agents[0].rename("toy")
    (found,) = findings(toy(), namesake)
    assert found.rule == "block-name-clash"
    assert found.message.endswith("the one in toy.agents is hidden")
    namesake.agents[0].rename("toy ")
    assert verdicts(toy(), namesake) == []


def test_cobs_may_share_an_agent_name():
    namesake = other(game="c2")
    namesake.agents[0].rename("toy")
    assert verdicts(toy(game="c2"), namesake) == []


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("my-toy.agents", "my-plant.agents", ["error hidden-by-name"]),
        ("toy.agents", "toy-v2.agents", ["error hidden-by-name"]),
        ("my_toy.agents", "my_plant.agents", []),
        ("my-toy.agents", "my-plant.agent", []),
        ("toy.agents", "toy-de.agents", []),
        ("a/new.agents", "b/new.agents", ["warning hidden-by-name"]),
    ],
)
def test_file_names_that_hide_each_other(first, second, expected):
    assert verdicts(toy(file_name=first), other(file_name=second)) == expected


def test_hyphens_mean_nothing_to_cobs():
    pair = toy(game="c1", file_name="my-a.cob"), other(game="c1", file_name="my-b.cob")
    assert verdicts(*pair) == []


def test_which_of_a_group_is_loaded():
    assert loaded_one(["toy-v2.agents", "toy.agents"]) == "toy.agents"
    assert loaded_one(["toy-de.agents", "toy.agents", "toy-en.agents"]) == "toy-en.agents"


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("weed.catalogue", b'TAG "help" "two"', ["error catalogue-clash"]),
        ("weed.catalogue", b'TAG "help" "one"', ["error catalogue-clash"]),
        ("weed.catalogue", b'TAG "Help" "two"', []),
        ("toy-de.catalogue", b'TAG "help" "eins"', []),
        ("toy-en-GB.catalogue", b'TAG "help" "one"', []),
        ("weed.catalogue", b'TAG OVERRIDE "help" "two"', []),
        ("herb.catalogue", b'TAG OVERRIDE "help" "two"', ["error catalogue-clash"]),
        ("toy-extra.catalogue", b'TAG "more" "two"', ["error hidden-by-name"]),
    ],
)
def test_one_tag_in_two_catalogues(name, text, expected):
    first = toy(files={"toy.catalogue": b'TAG "help" "one"'})
    assert verdicts(first, other(files={name: text})) == expected


def room(x, y, background):
    y += 5000  # Clear of the games' own rooms.
    files = {f"{background}.blk": b"\1\0\0\0" + bytes(6)}
    return {"install": f'setv va00 addm {x} {y} 800 600 "{background}"', "files": files}


@pytest.mark.parametrize(
    ("second", "overlaps"),
    [
        ((799, 599, "yard"), True),
        ((0, 0, "yard"), True),
        ((800, 0, "yard"), False),
        ((0, 600, "yard"), False),
    ],
)
def test_metarooms(second, overlaps):
    found = verdicts(toy(**room(0, 0, "hall")), other(**room(*second)))
    assert found == ["error metaroom-overlap"] * overlaps


def test_the_very_same_metaroom_may_be_an_update():
    found = verdicts(toy(**room(0, 0, "hall")), other(**room(0, 0, "hall")))
    assert found == ["warning metaroom-overlap"]


def test_a_companion_may_put_a_room_back():
    yard = room(0, 0, "yard")
    companion = other(script=f"{remover()}\n{yard['install']}\n", files=yard["files"], remove=None)
    assert verdicts(toy(**room(0, 0, "hall")), companion) == []


def newer(**changes):
    return toy(
        **{
            "file_name": "toy2.agents",
            "body": "pose 0",
            "files": {"toyy.c16": sprite(3)},
            **changes,
        }
    )


def test_two_versions_are_one_finding():
    (found,) = findings(toy(), newer())
    assert (found.rule, found.severity) == ("duplicate-addon", "warning")
    assert found.message == 'there are 2 versions of "toy"; the game uses the one in toy2.agents'


def test_versions_that_hide_each_other_are_still_one_finding():
    (found,) = findings(toy(), newer(file_name="toy-v2.agents"))
    assert found.message.endswith("the game uses the one in toy.agents")


def test_copies_are_a_note_and_share_their_findings():
    copies = [toy(file_name=f"{folder}/toy.agents", remove=None) for folder in "ab"]
    assert verdicts(*copies) == ["warning remover-missing", "note duplicate-addon"]


def test_translations_are_not_duplicates():
    assert verdicts(toy(), newer(file_name="toy-de.agents")) == []


def test_versions_need_a_name_a_game_and_one_thing_more():
    def related(**changes):
        unlike = {"file_name": "x.agents", "classifier": "2 4 9", "look": "else"}
        pair = summarise(toy()), summarise(toy(**{**unlike, **changes}))
        assert bool(version_groups(pair)) == same_addon(*pair)
        return same_addon(*pair)

    assert not related()
    assert (
        related(file_name="TOY.agents") and related(classifier=CLASSIFIER) and related(look="toyy")
    )
    assert not related(game="c3", classifier=CLASSIFIER)


def test_a_clash_between_two_others_is_not_our_concern():
    world = SummaryWorld([summarise(toy()), summarise(rival())])
    assert verdicts(other("weed"), world=world) == []
    assert verdicts(rival("weed", body="pose 1 stop"), world=world) == BOTH


def test_a_file_does_not_meet_itself_in_a_world():
    assert verdicts(toy(), world=SummaryWorld([summarise(toy())])) == []


def test_the_library_tells_where_a_dependency_is():
    needy = toy(
        tags={"Dependency Count": 2, "Dependency 2": "plan.c16", "Dependency Category 2": 2}
    )
    (found,) = findings(needy, world=SummaryWorld([summarise(other())]))
    assert found.remedy == "your library has it in plant.agents"
    assert verdicts(needy, other()) == []


def test_a_clash_is_ignored_only_if_every_side_asks():
    def run(*ignoring):
        pair = zip((toy(), rival(event=2)), ignoring, strict=True)
        return check_together(
            [check_alone(addon, ignored=["classifier-clash"] * on) for addon, on in pair]
        )

    assert run(True, False)
    assert not run(True, True)


@pytest.mark.parametrize(
    ("scripts", "expected"), [(2000, []), (2001, ["warning scriptorium-full"])]
)
def test_the_scriptorium_of_creatures_1(scripts, expected):
    addon = toy(game="c1")
    for number in range(scripts - 1):
        addon.agents[0].record.event_scripts.append(f"scrp 2 1 {number // 200} {number % 200},endm")
    assert verdicts(addon) == expected


def test_the_load_counts_each_key_once():
    (load,) = scriptorium_loads([summarise(addon) for addon in (toy(), rival(), other())])
    assert (load.scripts, load.limit) == (2, None)
    assert load.size == len("scrp 2 21 200 1 pose 0 endm") + len("scrp 2 4 201 1 pose 1 endm")


def test_what_is_kept_of_an_addon_can_be_stored_and_sent():
    checked = check_alone(toy(body='snde "ding"', files={"toy.catalogue": b'TAG "a" "b"'}))
    assert unpacked(packed(checked.summary).deflated_json) == checked.summary
    assert check_together([pickle.loads(pickle.dumps(checked))]) == check_together([checked]) != []
