"""One text gives the same scripts in a project, a source, the studio, `check` and `inject`."""

import json
from typing import NamedTuple

import pytest

from cobsmith.addon.load.open import open_addon
from cobsmith.caos.engine_loader import load
from cobsmith.editor.session import new_session
from cobsmith.profiles.games import Game, Variant
from tests.support.live_agents import saved, toy


class Case(NamedTuple):
    game: str
    text: str
    scripts: list[str]
    """What the game gets: event scripts and then install code, each less its last `endm`."""
    mistake: int | None = None
    """The line of an error, for which the game would refuse the agent."""


SCRP, DS_SCRP = "scrp 2 6 200 1", "scrp 2 21 45001 1"
CASES = {
    "a subroutine after endm": Case(
        "c1",
        f"{SCRP}\ngsub bump\nendm\nsubr bump\npose 1\nretn\n",
        [f"{SCRP},gsub bump,endm,subr bump,pose 1,retn"],
    ),
    "install code with no marker": Case(
        "c1",
        f"{SCRP}\npose 1\nendm\ninst\nsetv clas 33998848\nendm\n",
        [f"{SCRP},pose 1", "inst,setv clas 33998848"],
    ),
    "install code after a subroutine": Case(
        "c1",
        f"{SCRP}\ngsub bump\nendm\nsubr bump\nretn\ninst\nsetv clas 33998848\nendm",
        [f"{SCRP},gsub bump,endm,subr bump,retn", "inst,setv clas 33998848"],
    ),
    "an early endm in a block": Case(
        "c1",
        f"{SCRP}\ndoif actv eq 1\nendm\nendi\nsetv actv 1\nendm\n",
        [f"{SCRP},doif actv eq 1,endm,endi,setv actv 1"],
    ),
    "a classic script with no endm": Case(
        "c1",
        f"{SCRP}\nsetv actv 1\nscrp 2 6 200 2\nsetv actv 0\nendm\n",
        [f"{SCRP},setv actv 1", "scrp 2 6 200 2,setv actv 0"],
    ),
    "scripts on one line": Case(
        "c2",
        f"iscr,inst,setv cls2 2 6 200,endm,{SCRP},pose 1,endm",
        [f"{SCRP},pose 1", "inst,setv cls2 2 6 200"],
    ),
    "classic markers in a comment and in text": Case(
        "c2",
        f"{SCRP}\n* iscr\ndde: puts [a,endm,rscr]\nsetv cls2 2 6 200\nendm\n",
        [f"{SCRP},dde: puts [a,endm,rscr],setv cls2 2 6 200"],
    ),
    "markers in a comment and in a string": Case(
        "ds",
        f'{DS_SCRP}\n* rscr\nouts "endm rscr"\nendm\ninst\n',
        [f'{DS_SCRP} outs "endm rscr"', "inst"],
    ),
    "a last line with no line end": Case(
        "ds", f'{DS_SCRP}\npose 1\nendm\nouts "in"', [f"{DS_SCRP} pose 1", 'outs "in"']
    ),
    "no endm before scrp": Case(
        "ds", f"scrp 2 21 45001 9\n\tpose 1\n\n{DS_SCRP}\n\tpose 0\nendm\n", [], 4
    ),
    "no endm before rscr": Case("ds", f'{DS_SCRP}\nouts "a"\nrscr\nscrx 2 21 45001 1\n', [], 3),
    "iscr after install code": Case("ds", 'outs "a"\niscr\nouts "b"\nendm\n', [], 2),
}


def cases(*, sound):
    chosen = {name: case for name, case in CASES.items() if sound == (case.mistake is None)}
    return pytest.mark.parametrize("case", chosen.values(), ids=chosen)


def project(folder, case):
    manifest = (
        f'version = 1\n[[agent]]\nname = "Toy"\ngame = "{case.game}"\nscripts = ["toy.cos"]\n'
    )
    (folder / "cobsmith.toml").write_text(manifest)
    loose(folder, case)
    return folder


def directives(folder, case):
    """CAOS2Cob or CAOS2Pray."""
    (folder / "main.cos").write_text(f'*# {case.game.upper()}-Name "Toy"\n*# Link toy.cos\n')
    loose(folder, case)
    return folder / "main.cos"


def pray_source(folder, case):
    text = '"en-GB"\ngroup DSAG "Toy"\n"Agent Type" 0\n"Script Count" 1\n"Script 1" @ "toy.cos"\n'
    (folder / "toy.txt").write_text(text)
    loose(folder, case)
    return folder / "toy.txt"


def loose(folder, case):
    (folder / "toy.cos").write_text(case.text)
    return folder / "toy.cos"


def studio(folder, case):
    session = new_session("Toy", Game(case.game), None)
    session.form(0).set_script(0, case.text)
    return session.save_copy(folder, "toy")


def sources_for(case):
    return [project, directives, *([pray_source] if case.game == "ds" else [])]


def made(route, tmp_path, case):
    (tmp_path / route.__name__).mkdir()
    return route(tmp_path / route.__name__, case)


def as_the_game_gets(path):
    [agent] = open_addon(path).agents
    if agent.game.is_classic:
        return [script.text.removesuffix(",endm") for script in agent.scripts]
    loaded = load(agent.scripts[0].text, Variant.DS)
    events = [f"scrp {script.key} {script.code}" for script in loaded.events]
    return events + [script.code for script in loaded.installs]


def layout_errors(run, path, case):
    rules = ["--select", "script-layout", "--select", "caos-syntax"]
    report = json.loads(
        run("check", path, "--for", case.game, *rules, "--json", status=None).stdout
    )
    errors = (found for found in report["findings"] if found["severity"] == "error")
    return [found["locations"][0]["line"] for found in errors]


@cases(sound=True)
def test_every_build_has_the_same_scripts(run, tmp_path, case):
    for route in sources_for(case):
        run("build", made(route, tmp_path, case), "-o", built := tmp_path / f"{route.__name__}.out")
        assert as_the_game_gets(built) == case.scripts, route
    assert as_the_game_gets(made(studio, tmp_path, case)) == case.scripts


@cases(sound=True)
def test_check_finds_no_error(run, tmp_path, case):
    for route in [*sources_for(case), loose, studio]:
        assert layout_errors(run, made(route, tmp_path, case), case) == [], route


@cases(sound=True)
def test_inject_sends_the_same_scripts(run, request, engine, tmp_path, case):
    if case.game == "ds":
        run("inject", loose(tmp_path, case), *request.getfixturevalue("over_tcp"))
        sent = [f"scrp {key} {code}" for key, code in engine.scriptorium.items()] + engine.log[1:]
    else:
        ole = request.getfixturevalue("ole")
        run("inject", loose(tmp_path, case), "--for", case.game)
        sent = [code.removesuffix(",endm") for code in ole.scheduled]
    assert sent == case.scripts


@cases(sound=False)
def test_what_the_game_refuses_is_an_error_by_every_route(run, engine, over_tcp, tmp_path, case):
    # CAOS2Pray takes `rscr` and all after it out of the script, so the game never meets it there.
    routes = [r for r in sources_for(case) if r is not directives or "rscr" not in case.text]
    for route in [*routes, loose, studio]:
        path = made(route, tmp_path, case)
        assert layout_errors(run, path, case) == [case.mistake], route
        assert 'has no "endm"' in run("inject", path, *over_tcp, status=1).stderr
        if route in routes:
            assert 'has no "endm"' in run("build", path, "-o", path.parent / "out").stderr
    assert engine.log == []


def test_a_compiled_file_that_loses_its_last_line_is_reported_and_kept(run, over_tcp, tmp_path):
    path = saved(toy(scripts=[CASES["a last line with no line end"].text]), tmp_path)
    assert "drops this last line" in run("check", path, status=None).stdout
    assert "drops this last line" in run("inject", path, *over_tcp).stderr
    assert "a build will end" in run("unpack", path, "-o", tmp_path / "s", "--as", "source").stderr
    run("unpack", path, "-o", tmp_path / "project")
    manifest = tmp_path / "project" / "cobsmith.toml"
    # The first release wrote no such key.
    for text in (manifest.read_text(), manifest.read_text().replace("end_last_line = false", "")):
        manifest.write_text(text)
        run("build", manifest, "-o", tmp_path / "again.agents")
        assert (tmp_path / "again.agents").read_bytes() == path.read_bytes()


def test_an_unpacked_script_that_is_edited_keeps_its_last_line(run, tmp_path):
    case = CASES["a last line with no line end"]
    run("unpack", saved(toy(), tmp_path), "-o", tmp_path / "project")
    (tmp_path / "project/scripts/Toy.cos").write_text(case.text)
    run("build", tmp_path / "project", "-o", tmp_path / "again.agents")
    assert as_the_game_gets(tmp_path / "again.agents") == case.scripts
