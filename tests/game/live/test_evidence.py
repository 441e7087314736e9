"""`inject` and `eject` say "done" only where the game has shown it, and otherwise "sent"."""

import pytest

from cobsmith.game.detect.practice import make_practice_game
from cobsmith.game.live.address import GameAddress
from cobsmith.operations.inject import eject, inject
from cobsmith.profiles.games import Game
from tests.support.engine import Openc2e, cpx, read_tcp_request, tcp
from tests.support.live_agents import CREATE, REMOVER, SCRIPT, saved, toy

KEY = "2 21 900 1"
CATALOGUE = {"toy.catalogue": b'TAG "toy"\n"Hello"\n'}
READING = 'sets va00 read "toy" 0\n'


@pytest.fixture(params=["tcp", "cpx"])
def openc2e(request, listen):
    """The options that reach openc2e. Its bridge to CPX always gives status 0."""
    serve = tcp(Openc2e()) if request.param == "tcp" else cpx(Openc2e(), reports_errors=False)
    return ["--via", request.param, "--port", listen(serve).port]


@pytest.fixture
def game(tmp_path, engine):
    root = make_practice_game(tmp_path / "game", Game.DS).root
    engine.catalogues = root / "Catalogue"
    return root


@pytest.mark.parametrize(
    ("command", "text", "cause"),
    [
        ("inject", f"scrp {KEY}\noops\nendm\n", "Invalid command"),
        ("inject", "boom stop\n", "Invalid targ"),
        ("eject", "inst\nrscr\nboom\n", "Invalid targ"),
    ],
)
def test_an_exception_of_openc2e_is_an_error(run, openc2e, cos, command, text, cause):
    result = run(command, cos(text), "--for", "ds", *openc2e, status=2)
    assert f"error: the game says: {cause}\n" in result.stderr
    assert not result.stdout


@pytest.mark.parametrize("command", ["inject", "eject"])
@pytest.mark.parametrize("kind", ["c1", "c2"])
def test_so_it_is_for_the_first_two_games(run, listen, tmp_path, command, kind):
    def throw(link, server):
        read_tcp_request(link, server)
        link.sendall(b"### EXCEPTION: no such sprite")

    said = run(command, saved(toy(kind), tmp_path), "--port", listen(throw).port, status=2).stderr
    assert "the game says: no such sprite" in said


def test_openc2e_needs_no_source_to_confirm_a_script(run, openc2e, cos):
    assert run("inject", cos(SCRIPT), *openc2e).output.startswith("Injected toy.cos")


def test_a_running_script_that_the_game_keeps_is_reported(run, route, engine, cos):
    run("inject", cos(SCRIPT), *route)
    engine.running.add(KEY)
    changed = cos(SCRIPT.replace("ov00 1", "ov00 2"))
    said = run("inject", changed, *route, status=2).stderr
    assert said.startswith(f"{changed}:3:2: error: ")
    assert ("Script in use" if "cpx" in route else f"kept its old script {KEY}") in said
    assert engine.log.count(CREATE) == 1
    engine.running.clear()
    run("inject", changed, *route)
    assert engine.scriptorium[KEY] == "setv ov00 2"


def test_reloading_reports_it_too(run, over_tcp, engine, cos):
    engine.scriptorium[KEY], engine.running = "wait 100", {KEY}
    source = cos(f'**CAOS2PRAY\n*# Pray-File "toy.agents"\n*# DS-Name "Toy"\n{SCRIPT}')
    assert "kept its old script" in run("build", source, "--inject", *over_tcp, status=2).stderr


def test_a_script_that_is_dropped_in_silence_is_reported(run, over_tcp, engine, cos):
    engine.store = lambda key, code: None
    assert (
        f"did not store the script {KEY}" in run("inject", cos(SCRIPT), *over_tcp, status=2).stderr
    )


@pytest.mark.parametrize(
    ("code", "stored"),
    [("", ""), ('outs "é {@}"', 'outs  " {@}"'), ("inst * why", "inst"), ("inst", "inst endm")],
)
def test_the_script_that_is_read_back_may_be_laid_out_anew(
    run, over_tcp, engine, cos, code, stored
):
    engine._source = lambda key: stored
    path = cos(f"scrp {KEY}\n{code}\nendm\n")
    assert run("inject", path, "--for", "ds", *over_tcp).stdout.startswith("Injected")


def test_a_script_that_cannot_be_read_back_was_only_sent(run, over_tcp, engine, cos):
    engine._source = lambda key: ""
    result = run("inject", cos(SCRIPT), *over_tcp)
    assert result.stdout.startswith("Sent toy.cos to Docking Station")
    assert "cannot show which version" in result.stderr


def test_only_the_scripts_own_output_is_shown(run, route, cos):
    shown = run("inject", cos(f'{SCRIPT}scrp 2 21 900 2\nendm\nouts "OK!"\n'), *route).stdout
    assert shown.splitlines()[:-1] == ["OK!"]


@pytest.mark.parametrize(
    ("text", "place", "words"),
    [
        ("boom inst\n", "1:1", "Invalid targ"),
        (f"scrp {KEY}\noops\nendm\n", "2:1", "Invalid command"),
        (f"scrp {KEY}\nanim [1] oops anim [2]\nendm\n", "2:10", "Invalid command"),
        ('outs "[a]..." inst slow inst slow inst slow boom\n', "1:45", "[a]...Invalid targ"),
    ],
)
def test_no_part_of_the_quotation_gets_into_the_message(run, route, cos, text, place, words):
    path = cos(text)
    said = run("inject", path, "--for", "ds", *route, status=2).stderr
    assert said.splitlines()[0] == f"{path}:{place}: error: the game says: {words}"


@pytest.mark.parametrize("ending", ["stop", "subr more retn", "* a comment"])
def test_an_error_without_a_quotation_is_not_taken_for_an_early_end(run, route, game, cos, ending):
    path = cos(f"{READING.strip()} {ending}\n")
    assert "Couldn't find Tag" in run("inject", path, "--for", "ds", *route, status=2).stderr


def test_a_label_is_no_ending(run, listen, engine, cos):
    server = listen(tcp(engine))
    run("inject", cos("gsub stop subr stop retn\n"), "--for", "ds", "--port", server.port)
    assert 'gsub stop outs "</cobsmith>" subr stop retn' in server.received[-1]


def test_no_mark_goes_into_a_scripts_file(run, route, engine, cos):
    text = 'file oope 0 "log" 0 outs "mine"'
    result = run("inject", cos(text), "--for", "ds", *route)
    assert engine.journal == "mine"
    assert result.stdout.startswith("Sent toy.cos")
    assert "cannot show that it finished" in result.stderr
    run("inject", cos(f"{text} boom"), "--for", "ds", *route, status=2)


def test_install_code_can_read_its_own_catalogue(run, route, engine, game, tmp_path):
    path = saved(toy(scripts=[READING], files=CATALOGUE), tmp_path)
    for _ in range(2):
        engine.tags.clear()
        assert not run("inject", path, "--game", game, *route).stderr
    assert engine.log == ["reaf", READING.strip()] * 2


def test_a_catalogue_that_the_game_rejects_stops_the_injection(run, route, engine, game, tmp_path):
    (game / "Catalogue/other.catalogue").write_bytes(CATALOGUE["toy.catalogue"])
    path = saved(toy(files=CATALOGUE), tmp_path)
    said = run("inject", path, "--game", game, *route, status=2).stderr
    assert "cannot load its catalogues: Catalogue Error: a tag is defined twice" in said
    assert engine.log == ["reaf"]


def test_an_error_does_not_hide_the_warning_that_explains_it(run, over_tcp, game, tmp_path):
    (game / "Catalogue/toy.catalogue").write_text('TAG "other"\n')
    path = saved(toy(scripts=[READING], files=CATALOGUE), tmp_path)
    said = run("inject", path, "--game", game, *over_tcp, status=2).stderr
    assert "the game has a different toy.catalogue" in said


def test_objects_that_outlive_the_remover_are_reported(run, route, engine, tmp_path):
    path, engine.objects = saved(toy(remover=REMOVER), tmp_path), {"2 21 900": 2}
    result = run("eject", path, *route)
    assert result.stdout.startswith("Sent the remover of Toy to Docking Station")
    assert "still has 2 objects of 2 21 900" in result.stderr
    engine.objects.clear()
    assert run("eject", path, *route).output.startswith("Ejected Toy from Docking Station")


def test_the_summaries_that_the_studio_shows(engine, listen, ole, tmp_path):
    modern, classic = saved(toy(), tmp_path), saved(toy("c2"), tmp_path)
    address = GameAddress(port=listen(tcp(engine)).port)
    assert inject(modern, address).summary == "injected Toy"
    assert eject(modern, address).summary == "ejected Toy"
    assert inject(classic, GameAddress()).summary == "sent Toy to the game"
    assert eject(classic, GameAddress()).summary == "sent the remover of Toy to the game"
