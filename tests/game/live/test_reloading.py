"""`build --inject`, once and on every save."""

from cobsmith.operations.build import watch as watching
from tests.support.live_agents import CREATE, DERIVED, SCRIPT

HEAD = '**CAOS2PRAY\n*# Pray-File "toy.agents"\n*# DS-Name "Toy"\n'
NEEDY = HEAD + '*# Depend "gone.wav"\n' + SCRIPT


def test_a_build_replaces_what_is_in_the_world(run, over_tcp, engine, cos):
    shown = run("build", cos(HEAD + SCRIPT), "--inject", *over_tcp).stdout
    assert [line.split()[0] for line in shown.splitlines()] == ["Built", "Injected"]
    assert engine.log == [DERIVED, "scrp 2 21 900 1", CREATE]


def test_the_exit_status_is_that_of_the_injection(run, over_tcp, cos, closed_port):
    run("build", cos(NEEDY), "--inject", *over_tcp, status=1)
    run("build", cos(HEAD + SCRIPT), "--inject", "--port", closed_port, status=2)


def test_a_port_without_inject_is_a_mistake(run, over_tcp, cos):
    assert "need --inject" in run("build", cos(HEAD + SCRIPT), *over_tcp, status=2).stderr


def test_watching_outlives_errors_and_refusals(run, over_tcp, engine, cos, monkeypatch):
    def saves(source, build):
        for text in (f"{HEAD}{SCRIPT}boom\n", NEEDY, HEAD + SCRIPT.replace("900", "901")):
            cos(text)
            yield build()

    monkeypatch.setattr(watching, "watch", saves)
    result = run("build", cos(""), "--watch", "--inject", *over_tcp)
    assert "toy.cos:8:1: error: the game says: Invalid targ" in result.stderr
    assert "lacks gone.wav" in result.stderr
    assert result.stdout.count("Injected") == 1
    assert engine.log[-3:-1] == [DERIVED, "scrp 2 21 901 1"]
