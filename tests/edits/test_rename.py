import pytest

from cobsmith.addon.load.open import new_addon, open_addon
from cobsmith.edits.rename import rename_file
from cobsmith.errors import CobsmithError


def made(game, script, *files, **tags):
    addon = new_addon(game)
    agent = addon.add_agent("Ball")
    agent.set_scripts([script])
    agent.tags.update({name.replace("_", " "): value for name, value in tags.items()})
    for name in files:
        addon.add_asset(name, name.encode())
        agent.add_dependency(name)
    return addon


def renamed(addon, old, new):
    result = rename_file(addon, addon.asset(old), new)
    assert addon.asset(new).read() == old.encode()
    return result


@pytest.mark.parametrize(
    ("game", "old", "new", "before", "after"),
    [
        (
            "ds",
            "boom.wav",
            "bang.wav",
            'sndc "BOOM" outs "boom" * boom',
            'sndc "bang" outs "boom" * boom',
        ),
        ("ds", "bounce.wav", "bnce.wav", 'snde "bounce"', 'snde "bnce"'),
        ("ds", "boom.c16", "a b.c16", 'gall "boom" 0 sndc "boom"', 'gall "a b" 0 sndc "boom"'),
        (
            "ds",
            "sky.blk",
            "sea.blk",
            'setv va00 addm 0 0 9 9 "sky"',
            'setv va00 addm 0 0 9 9 "sea"',
        ),
        ("ds", "n1.gen", "n2.gen", 'gene load targ 1 "n1"', 'gene load targ 1 "n2"'),
        ("ds", "n1.gen", "n2.gen", 'gene load targ 1 "n*"', 'gene load targ 1 "n*"'),
        ("c2", "boom.wav", "bang.wav", "snde boom,sndc boom,endm", "snde bang,sndc bang,endm"),
        (
            "c1",
            "brick.spr",
            "brik.spr",
            "new: simp brick 1 0 5 0,endm",
            "new: simp brik 1 0 5 0,endm",
        ),
    ],
)
def test_only_the_arguments_that_name_the_file_change(game, old, new, before, after):
    addon = made(game, before, old)
    assert renamed(addon, old, new).warnings == []
    agent = open_addon(addon.to_bytes()).agents[0]
    assert [script.text for script in agent.scripts] == [after]
    assert [each.name for each in agent.dependencies] == ([] if game == "c1" else [new])


def test_tags_removers_uncounted_scripts_and_packed_scripts_follow():
    code = 'gall "ball" 0'
    tags = {"Agent_Animation_File": "ball.c16", "Agent_Animation_Gallery": "ball"}
    addon = made("ds", code, "ball.c16", Web_Label="ball", Script_2=code, **tags)
    addon.agents[0].set_remover(code)
    addon.add_asset("more.cos", code.encode())
    renamed(addon, "ball.c16", "orb.c16")
    assert [name for name, value in addon.agents[0].tags.items() if "ball" in str(value)] == [
        "Web Label"
    ]
    assert addon.agents[0].tags["Agent Animation Gallery"] == "orb"
    assert addon.asset("more.cos").read() == b'gall "orb" 0'


def test_an_unknown_tag_that_names_the_file_is_reported():
    addon = made("ds", 'gall "ball" 0', "ball.c16", Thumbnail="Ball.c16")
    [warning] = rename_file(addon, addon.asset("ball.c16"), "orb.c16").warnings
    assert (warning.message, warning.at.part) == ("this may mean ball.c16 too", "Thumbnail")


def test_a_sprite_that_another_hides_is_not_the_sprite_that_scripts_mean():
    addon = made("ds", 'gall "ball" 0', "ball.c16", "ball.s16")
    renamed(addon, "ball.s16", "old.s16")
    assert addon.agents[0].scripts[0].text == 'gall "ball" 0'


def test_a_mention_that_no_reference_explains_is_reported():
    addon = made("ds", 'inst\nsetv va00 pray file "tune.mng" 1 1', "tune.mng")
    (warning,) = renamed(addon, "tune.mng", "song.mng").warnings
    assert (warning.at.part, warning.at.line) == ("Script 1", 2)


def test_a_computed_name_is_refused_with_its_line():
    addon = made("ds", 'sndc "boom"\nsndc va00\n', "boom.wav", "ball.c16")
    before = addon.to_bytes()
    with pytest.raises(CobsmithError, match="worked out here") as refusal:
        rename_file(addon, addon.asset("boom.wav"), "bang.wav")
    assert refusal.value.diagnostics[0].at.line == 2
    assert addon.to_bytes() == before
    renamed(addon, "ball.c16", "orb.c16")


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("boom.wav", "bounce.wav", "four characters"),
        ("boom.wav", "boom.mp3", "another extension"),
        ("ball.c16", "../orb.c16", "cannot be a file"),
        ("ball.c16", "ORB.c16", "already"),
        ("ball.c16", "☃.c16", "code page"),
        ("ball.c16", "b" * 130 + ".c16", "name"),
        ("n1.gen", "g1.gen", "pattern"),
    ],
)
def test_a_refused_name_changes_nothing(old, new, reason):
    script = 'gall "ball" 0 gene load targ 1 "n*"'
    addon = made("ds", script, "boom.wav", "ball.c16", "orb.s16", "n1.gen")
    before = addon.to_bytes()
    with pytest.raises(CobsmithError, match=reason):
        rename_file(addon, addon.asset(old), new)
    assert addon.to_bytes() == before


def test_a_variable_that_is_known_to_hold_another_name_is_no_obstacle():
    addon = made("ds", 'sets va00 "ding" snde va00 snde "boom"', "boom.wav")
    rename_file(addon, addon.asset("boom.wav"), "bang.wav")
    assert 'snde va00 snde "bang"' in addon.agents[0].scripts[0].text


def test_code_in_a_string_is_warned_of():
    addon = made("ds", r'sets va00 caos 0 0 0 0 "snde \"boom\"" 0 0 va01', "boom.wav")
    [warning] = rename_file(addon, addon.asset("boom.wav"), "bang.wav").warnings
    assert "may mean boom.wav" in warning.message
