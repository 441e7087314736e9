import pytest

from cobsmith.addon.load.open import open_addon
from cobsmith.edits.dependencies import derive_dependencies
from tests.support.corpus import corpus_files
from tests.support.edits import C1_VENDOR, C2_BALL, DS_TOP, agent_with


@pytest.mark.parametrize(
    ("game", "scripts", "needed", "spare"),
    [
        ("ds", DS_TOP, ["Top.C16", "whir.wav"], ["top.s16", "other.c16", "top.wav", "readme.txt"]),
        ("ds", DS_TOP, ["top.s16", "top.catalogue", "tune.mng"], ["b.agents"]),
        ("ds", 'gene load targ 1 "norn.x*"', ["norn.x1.gen", "norn.x1.gno"], ["norn.y.gen"]),
        ("ds", "inst", ["a00z.c16", "a00z.att", "over_hat.c16"], ["b00z.c16"]),
        ("ds", "gall va00 0", ["any.c16", "any.wav"], ["notes.txt"]),
        ("c2", C2_BALL, ["ball.s16", "boin.wav"], ["ball.c16", "cube.s16", "a00z.att"]),
        ("c1", C1_VENDOR, ["nuts.spr", "vend.spr", "chnk.wav"], ["vend.rcb", "cube.spr"]),
    ],
)
def test_takes_what_the_scripts_need(game, scripts, needed, spare):
    assert derive_dependencies(agent_with(game, scripts), spare + needed) == needed


def test_takes_the_preview_and_the_link_s_icon():
    agent = agent_with("ds", "inst")
    agent.tags.update({"Agent Animation File": "look.c16", "Web Icon": "logo"})
    names = ["look.c16", "logo.c16", "other.c16"]
    assert derive_dependencies(agent, names) == names[:2]


@pytest.mark.parametrize("path", corpus_files("pray/*", "cob/*.cob"))
def test_finds_every_packed_file_that_a_real_script_names(path):
    addon = open_addon(path)
    names = [asset.name for asset in addon.assets]
    for agent in addon.agents:
        derived = {name.lower() for name in derive_dependencies(agent, names)}
        for use in (use for script in agent.scripts for use in script.facts.files):
            candidates = {name.lower() for name in use.candidates}
            assert candidates & derived or not candidates & {name.lower() for name in names}
