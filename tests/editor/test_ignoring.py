"""Comments that turn rules off, typed into the script boxes of a COB, which stores no comments."""

import pytest

from cobsmith.editor.session import new_session
from cobsmith.editor.sources.opening import open_source
from cobsmith.limits import DEFAULT_LIMITS
from cobsmith.operations.new import new_object
from cobsmith.profiles.games import Game

INSTALL = "iscr\nnew: simp ball 1 0 500 0\nsetv clas 34457600\nendm\n"
ZEROES = "scrp 2 13 200 1\n* Café\n\n{}divv var0 0,modv var1 0\ndivv var2 0\nendm\n"


def typed_into_a_cob(text, game=Game.C1):
    session = new_session("Ball", game, None)
    session.form(0).set_script(0, text)
    return session


def lines_with(rule, session):
    form = session.form(0)
    lines = form.lines_of(form.script_fields[0], session.findings())
    return [n for n, line in enumerate(lines, 1) if any(f.rule == rule for f in line.findings)]


@pytest.mark.parametrize("game", [Game.C1, Game.C2])
@pytest.mark.parametrize(
    ("comment", "lines"),
    [
        ("* cobsmith: ignore null-agent", [5, 6]),
        ("* cobsmith: ignore-next-line null-agent", [5, 6]),
        ("* cobsmith: ignore-next-line bad-value", [6]),
        ("* cobsmith: ignore bad-value", []),
    ],
)
def test_a_comment_silences_its_rule(game, comment, lines):
    session = typed_into_a_cob(ZEROES.format(comment + "\n") + INSTALL, game)
    assert lines_with("bad-value", session) == lines


@pytest.mark.parametrize(("scope", "left"), [("", 2), ("-next-line", 1)])
def test_fixing_leaves_what_is_ignored(scope, left):
    comment = f"* cobsmith: ignore{scope} caos-syntax"
    session = typed_into_a_cob(f"scrp 2 13 200 1\n{comment}\nsetv  var0 1\nsetv  var1 1\nendm\n")
    session.fix()
    typed = session.form(0).script_fields[0].typed
    assert comment in typed and "setv  var0" in typed
    assert typed.count("setv  ") == left


def test_a_comment_between_the_scripts_of_a_project_counts(tmp_path):
    new_object(tmp_path / "top", Game.C1)
    (script,) = (path for path in tmp_path.rglob("*.cos") if path.stem != "remove")
    text = script.read_text().replace("  over\n", "  divv var0 0\n")
    for comment, rules in (("", {"bad-value"}), ("* cobsmith: ignore bad-value\n", set())):
        script.write_text(comment + text)
        session = open_source(tmp_path / "top", DEFAULT_LIMITS).session
        assert {finding.rule for finding in session.findings()} == rules
