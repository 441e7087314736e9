import pytest

from cobsmith.addon.load.open import open_addon
from cobsmith.edits.diff.addons import compare
from cobsmith.formats.fields import Thumbnail
from cobsmith.formats.pray import Block, PrayFile, write_pray
from cobsmith.formats.sprites.kinds import SpriteKind
from cobsmith.formats.tags import TagLists, write_tags
from tests.support.corpus import corpus_files
from tests.support.edits import C1_VENDOR, C2_BALL, DS_TOP, DS_TOP_REMOVER, agent_with, sprite


def top(script=DS_TOP, remover=DS_TOP_REMOVER, **more):
    return agent_with("ds", script, remover, **more)


def summary(old, new):
    found = compare(getattr(old, "addon", old), getattr(new, "addon", new)).differences
    return [f"{d.part} {d.change} {d.name}: {d.summary}".rstrip(": ") for d in found]


def pray(*blocks):
    return open_addon(write_pray(PrayFile(list(blocks))))


def tags(integers=(), strings=()):
    return Block.create("DSAG", "Toy", write_tags(TagLists(list(integers), list(strings))))


def test_order_and_overridden_repeats_make_no_difference():
    sound, old_sound = Block.create("FILE", "a.wav", b"new"), Block.create("FILE", "a.wav", b"old")
    old = pray(tags(strings=[("A", "0"), ("A", "1"), ("B", "2")]), old_sound, sound)
    assert summary(old, pray(sound, tags(strings=[("B", "2"), ("A", "1")]))) == []


def test_layout_of_a_script_makes_no_difference():
    respaced = DS_TOP.replace("\t", "    ").replace("\n\n", "\n").replace("\n", " \r\n")
    assert summary(top(), top(respaced)) == []


def test_order_of_event_scripts_and_dependencies_makes_no_difference():
    files = {"ball.s16": b"1", "boin.wav": b"2"}
    reordered = agent_with("c2", C2_BALL[::-1], files=dict(reversed(files.items())))
    assert summary(agent_with("c2", C2_BALL, files=files), reordered) == []


def test_tags():
    old = pray(tags([("Gone", 1), ("Kind", 0), ("Both", 1)], [("Text", "a"), ("Both", "x")]))
    new = pray(tags([("Both", 2)], [("Kind", "0"), ("Text", "b"), ("New", ""), ("Both", "x")]))
    assert summary(old, new) == [
        "tag changed Both: 1 -> 2",
        "tag removed Gone: 1",
        'tag changed Kind: 0 -> "0"',
        'tag added New: ""',
        'tag changed Text: "a" -> "b"',
    ]


def test_a_long_tag_is_shown_as_lines():
    old, new = top(), top()
    old.description, new.description = "It spins.\nSlowly.", "It spins.\nFast."
    [found] = compare(old.addon, new.addon).differences
    assert found.lines == ["@@ -1,2 +1,2 @@", " It spins.", "-Slowly.", "+Fast."]


def test_a_count_matters_only_where_it_departs_from_its_list():
    new = top(files={"whir.wav": b"RIFF"})
    expected = ["dependency added whir.wav: Sounds", "file added whir.wav: 4 bytes"]
    assert summary(top(), new) == expected
    new.tags["Dependency Count"] = 5
    assert summary(top(), new) == ["tag changed Dependency Count: 0 -> 5", *expected]


def test_a_dependency_sent_elsewhere():
    old, new = top(), top()
    old.add_dependency("top.c16", 1)
    new.add_dependency("top.c16")
    assert summary(old, new) == ["dependency changed top.c16: Sounds -> Images"]


def test_a_script_as_a_unified_diff():
    [found] = compare(top().addon, top(DS_TOP.replace("pose 0", "pose 1")).addon).differences
    assert (found.item, found.name, found.summary) == ("Toy", "Script 1", "1 event script changed")
    assert found.lines[0] == "@@ -9,5 +9,5 @@"
    assert [line for line in found.lines if line[0] in "+-"] == ["-\tpose 0", "+\tpose 1"]


def test_cob_scripts_fields_and_picture():
    old = agent_with("c1", C1_VENDOR, "inst,endm")
    new = agent_with("c1", [C1_VENDOR[0] + " ", C1_VENDOR[2].replace("edit", "slim")])
    new.tags["Quantity"] = 3
    new.record.picture = Thumbnail(1, 1, b"\x20")
    assert summary(old, new) == [
        "tag changed Quantity: 255 -> 3",
        "picture added picture: 1x1",
        "script changed scrp 2 8 200 1: only the spacing differs",
        "script removed scrp 2 6 201 1",
        "script changed Install script 1",
        "script removed Remove script",
    ]


def test_agents_renamed_added_and_removed():
    old, new = top(name="Top 1"), top(name="Top 2")
    old.addon.add_agent("For C3", "c3")
    assert summary(old, new) == [
        'name changed name: "Top 1" -> "Top 2"',
        "item removed For C3: agent, AGNT",
    ]
    assert summary(new, old)[1] == "item added For C3: agent, AGNT"


def test_sprites_by_frame():
    old = top(files={"top.c16": sprite(b"aabb", b"cc", b"dd")})
    new = top(files={"top.c16": sprite(b"aazz", b"cc", b"dddd", b"ee")})
    [found] = compare(old.addon, new.addon).differences
    assert found.summary == "2 frames changed, 1 frame added"
    assert [(frame.number, frame.pixels) for frame in found.frames] == [
        (0, 1),
        (2, None),
        (3, None),
    ]


def test_a_sprite_s_encoding_makes_no_difference():
    plain = top(files={"top.c16": sprite(b"aabb", kind=SpriteKind.S16)})
    assert summary(top(files={"top.c16": sprite(b"aabb")}), plain) == []


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("a.wav", "other content, 3 bytes"),
        ("a.c16", "not readable as sprites, 3 bytes"),
        ("a.catalogue", "3 bytes"),
    ],
)
def test_other_files(name, expected):
    old, new = top(files={name: b"one"}), top(files={name: b"two"})
    assert summary(old, new) == [f"file changed {name}: {expected}"]


def warnings(old, new):
    return [
        warning.message.partition(": ")[2] for warning in compare(old.addon, new.addon).warnings
    ]


def test_warns_when_the_new_remover_cannot_remove_the_old_version():
    moved = top(DS_TOP.replace("21 1000", "21 7"), DS_TOP_REMOVER.replace("21 1000", "21 7"))
    assert warnings(top(), moved) == [
        "it leaves the 2 21 1000 objects, script 2 21 1000 1, script 2 21 1000 9"
    ]
    assert len(warnings(top(), top(remover=None))) == 1


@pytest.mark.parametrize(
    "remover",
    [
        DS_TOP_REMOVER + " scrx 2 21 7 1",
        "enum 2 21 0 kill targ next scrx 2 21 1000 1 scrx 2 21 1000 9",
        "enum 2 21 _p1_ kill targ next scrx 2 21 1000 _p2_",
    ],
)
def test_no_warning_if_it_can(remover):
    assert warnings(top(), top(remover=remover)) == []


def test_no_warning_for_what_both_versions_leave():
    assert warnings(top(remover="inst"), top(DS_TOP + "stop", remover="inst")) == []


@pytest.mark.parametrize("path", corpus_files("cob/*", "pray/*"))
def test_a_real_add_on_does_not_differ_from_itself(path):
    comparison = compare(open_addon(path), open_addon(path))
    assert (comparison.differences, comparison.warnings) == ([], [])
