"""What is reused from the round before never shows in the findings."""

import random
import re

import pytest

from cobsmith.addon.loose import LooseScript
from cobsmith.caos.flow import analysis, reuse
from cobsmith.caos.syntax.parser import parse
from cobsmith.diagnostics import NOWHERE
from cobsmith.language.owners import Options
from cobsmith.language.workspace import Workspace
from cobsmith.memo import Memo
from cobsmith.profiles.games import Game, Variant
from cobsmith.rules.subjects import Code
from cobsmith.sourcetext import apply_edits
from tests.support.rules import sprite
from tests.support.sources import put

MODERN = """\
new: simp 2 21 40000 "top" 2 0 500
attr 199 bhvr 1 tick 5
sets ov00 "é"
setv ov01 1
mvsf 9 9
wait 1

scrp 2 21 40000 1
  * Spin
  rtar 2 8 0
  doif targ ne null and posx gt 3
    mesg writ ownr 1000
  endi
  targ ownr
  gsub spin
  stop
  subr spin
    anim [0 1 2 255]
  retn
endm

scrp 2 21 40000 9
  addv ov00 1
  pose ov01
  divv va00 ov02
  enum 4 0 0
    setv va01 game "top"
  next
endm

scrp 2 21 40000 1000
  outs _p1_
  prt: send 0 sorc 2 21 40000 9
endm

rscr
enum 2 21 40000 kill targ next
"""
CLASSIC = """\
inst
new: simp spin 2 0 500 0
setv clas 34457600
setv obv0 3
endm
scrp 2 13 200 1
  doif obv0 gt 1
    pose obv0
    gsub turn
  endi
  dde: pict a|b
endm
subr turn
  anim [012R]
retn
scrp 2 13 200 9
  setv var0 0,divv obv0 var0,sys: camt
endm
"""
MANIFEST = '[[agent]]\nname = "Top"\ngame = "{}"\nscripts = ["a.cos"]\n'
PIECES = [*'0192 \n"[]*,a', "and ", "endm\n", "\nendi\n", "pose", "\ntick 0\n", "scrp ", "\r\n"]


def versions(text, count):
    """Slips of every sort, most of them put right again, as happens while typing."""
    chance, now = random.Random(len(text)), text
    for _ in range(count):
        at, line = chance.randrange(len(now)), chance.choice(text.splitlines(keepends=True))
        digit = chance.choice([*re.finditer(r"\d\b", now)])
        now = chance.choice(
            [
                now[:at] + chance.choice(PIECES) + now[at:],
                now[:at] + now[at + 1 :],
                now[: digit.start()] + chance.choice("0129") + now[digit.end() :],
                now.replace(line, "", 1),
                now.replace(line, "\n" + line, 1),
                now,
                text,
                text,
            ]
        )
        yield now


def shape(program):
    """Every node with its place, and all else that a parse gives."""
    assert all(leaf.source is program.source for leaf in program.leaves())
    spans = [
        (type(node), node.start, node.end) for script in program.parts for node in script.walk()
    ]
    commands = [(command.offset, command.complete) for command in program.commands]
    return str(program), spans, commands, program.comments, program.problems


@pytest.mark.parametrize(
    ("text", "variant"),
    [(MODERN, Variant.DS), (MODERN, Variant.C3), (CLASSIC, Variant.C1), (CLASSIC, Variant.C2)],
    ids=["ds", "c3", "c1", "c2"],
)
def test_the_tree_after_each_edit_is_that_of_a_fresh_parse(text, variant):
    memo = Memo()
    for version in versions(text, 150):
        with memo.round():
            reused = parse(version, variant)
        assert shape(reused) == shape(parse(version, variant)), version


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("doif posx gt 1 an posy gt 1 endi", "doif posx gt 1 and posy gt 1 endi"),
        ("doif posx gt 1 inst posy gt 1 endi", "doif posx gt 1 and posy gt 1 endi"),
        ("velo 1\npose inst", "velo 1\npose 100"),
    ],
)
def test_a_command_is_read_again_if_the_words_after_it_change_its_reading(before, after):
    memo = Memo()
    for version in (before, after, before):
        with memo.round():
            reused = parse(version.ljust(40), Variant.DS)
        assert shape(reused) == shape(parse(version.ljust(40), Variant.DS))


def test_the_fix_of_an_untouched_script_moves_with_it():
    memo = Memo()
    for gap in ("", "\n\n"):
        text = f"scrp 2 21 9 1\n{gap}inst\nslow\nendm\niscr\nwait 1\nendm\n"
        with memo.round():
            [risk] = Code.of_script(LooseScript(text, Game.DS, NOWHERE)).analysis.risks
        assert apply_edits(text, risk.fix) == text.replace("wait 1", "")


def checked(workspace, file, text):
    workspace.set_text(file, text)
    marks = (mark for path in workspace.refresh() for mark in workspace.marks(path))
    return [(m.finding, m.at[1:], [cause[1:] for cause in m.causes]) for m in marks]


@pytest.mark.parametrize(
    ("text", "game"),
    [
        (MODERN, None),
        ('*# DS-Name "Top"\n*# C3-Name "Toy"\n*# Attach top.c16\n' + MODERN, None),
        (MODERN, "ds"),
        (CLASSIC, None),
        (CLASSIC, "c1"),
    ],
    ids=["loose", "directives", "project", "classic-loose", "classic-project"],
)
def test_the_findings_after_each_edit_are_those_of_a_fresh_check(tmp_path, text, game):
    put(tmp_path, {"a.cos": text.encode(), "top.c16": sprite(2)})
    if game:
        put(tmp_path, {"cobsmith.toml": MANIFEST.format(game)})
    workspace, file, last, rules = Workspace(Options()), tmp_path / "a.cos", None, set()
    for version in versions(text, 40):
        if version != last:
            found = checked(workspace, file, last := version)
            assert found == checked(Workspace(Options()), file, version), version
            rules.update(finding.rule for finding, _, _ in found)
    assert len(rules) >= 3


def test_only_the_scripts_that_an_edit_bears_on_are_followed_again(tmp_path, monkeypatch):
    followed, follow = [], reuse.follow

    def noting(script, *arguments, checking):
        followed.append((script.key and script.key.event, checking))
        return follow(script, *arguments, checking=checking)

    for module in (analysis, reuse):
        monkeypatch.setattr(module, "follow", noting)
    text = (
        'new: simp 2 21 40000 "top" 2 0 500\nmvsf 9 9\nsetv ov00 1\n'
        "scrp 2 21 40000 1\ndivv va00 ov00\nendm\nscrp 2 21 40000 2\nwait 1000\nwait 1000\nendm\n"
    )
    put(tmp_path, {"a.cos": text})
    workspace, file = Workspace(Options()), tmp_path / "a.cos"

    def after(edited):
        followed.clear()
        return {finding.rule for finding, _, _ in checked(workspace, file, edited)}

    assert "bad-value" not in after(text)
    after(text := text.replace("divv va00", "divv  va01"))
    assert followed == [(1, False), (1, True)]
    assert "bad-value" in after(text.replace("setv ov00 1", "setv ov00 0"))
    assert (1, True) in followed
    assert {(1, False), (2, False), (2, True)}.isdisjoint(followed)
