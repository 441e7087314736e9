"""Turning a rule off for one line, by every route."""

import pytest

import cobsmith
from cobsmith.operations.check.fix import fix
from cobsmith.rules.fix.compiled import fix_addon
from cobsmith.studio.views import findings_of
from tests.support.rules import findings, other, remover, toy

IGNORE = "* cobsmith: ignore-next-line"
TWO_SLIPS = f"{IGNORE} suspicious-code\nrndv var0 3 3\npose 0\nrndv var0 3 3"


def of_rule(found, rule):
    return [finding for finding in found if finding.rule == rule]


def lines(found, rule):
    return [at.line for finding in of_rule(found, rule) for at in finding.locations]


@pytest.mark.parametrize(
    ("above", "left"),
    [
        (f"{IGNORE} caos-syntax\n", 1),
        ("\t*  Cobsmith: ignore next line file-unused, CAOS-syntax (a newer engine)\n", 1),
        (f"{IGNORE} caos-syntax\r\n\r\n  * why\r\n{IGNORE} file-unused\r\n", 1),
        (f"{IGNORE} file-unused\n", 2),
        (f"{IGNORE} caos-syntax\npose 0\n", 2),
        (f'outs "{IGNORE} caos-syntax"\n', 2),
        ("* cobsmith: ignore caos-syntax\n", 0),
    ],
)
def test_only_the_next_line_of_code_is_ignored(above, left):
    addon = toy(body=f"{above}posee 1\npose 0\nposee 1")
    second = 4 + above.count("\n") + 2
    assert lines(findings_of(addon), "caos-syntax") == [second - 2, second][2 - left :]


@pytest.mark.parametrize(("ignored", "left"), [(0, '"avel"'), (1, '"alph"')])
def test_a_list_of_names_loses_only_the_name_on_that_line(ignored, left):
    code = ["alph 100 1", "avel 1"]
    code[ignored] = f"{IGNORE} wrong-game\n{code[ignored]}"
    [found] = of_rule(findings(toy(game="c3", body="\n".join(code))), "wrong-game")
    assert found.message == f"this Creatures 3 code uses {left} from Docking Station"
    assert len(found.locations) == 1


def test_a_line_of_one_script_is_not_that_line_of_another():
    addon = toy(script=f"{IGNORE} caos-syntax\nposee 1\n", remove="inst\nposee 1")
    [found] = (finding for finding in findings(addon) if finding.rule == "caos-syntax")
    assert [(at.part, at.line) for at in found.locations] == [("Remove script", 2)]


def test_a_question_is_ignored_at_its_line():
    body = f'{IGNORE} file-undeclared\nsnde "aaa1"\nsnde "aaa2"'
    [found] = of_rule(findings(toy(body=body)), "file-undeclared")
    assert "aaa2.wav" in found.message
    assert "aaa1.wav" not in found.message


def test_a_clash_is_ignored_only_by_both_sides_and_only_for_that_script():
    def script(look, comment):
        first = f"{comment}\nscrp 2 21 200 1\nsetv va00 {len(look)}\nendm\n"
        return f"{first}scrp 2 21 200 2\nsetv va00 {len(look)}\nendm\n"

    def clashes(*comments):
        pair = (toy(script=script("a", comments[0])), other(script=script("bb", comments[1])))
        return [f.message for f in findings(*pair) if f.rule == "script-clash"]

    comment = f"{IGNORE} script-clash"
    assert "(events 1 and 2)" in clashes(comment, "")[0]
    assert "(event 2)" in clashes(comment, comment)[0]


def test_an_ignored_line_is_not_fixed():
    addon = toy(
        remove=f"{remover()}\n{IGNORE} remover-incomplete\nscrp 2 21 200 2\nscrp 2 21 200 3"
    )
    fix_addon(addon, lambda rule: rule == "remover-incomplete")
    assert addon.agents[0].removers[0].text.endswith("scrp 2 21 200 2\nscrx 2 21 200 3")


def write_source(folder, kind, body):
    """The source's path, and the file that holds `body`."""
    script = f"scrp 2 6 200 1\n{body}\nendm\n"
    if kind in ("c1", "c2", "ds"):
        manifest = f'[[agent]]\nname = "A"\ngame = "{kind}"\nscripts = ["a.txt"]\n'
        (folder / "cobsmith.toml").write_text(manifest)
        (folder / "a.txt").write_text(script)
        return folder, folder / "a.txt"
    head = {
        "loose": "",
        "caos2cob": '**CAOS2Cob\n*# C1-Name "A"\n*# Cob-File "a.cob"\n',
        "caos2pray": '**CAOS2Pray\n*# DS-Name "A"\n*# Pray-File "a.agents"\n',
    }
    (folder / "a.cos").write_text(head.get(kind, "") + script)
    if kind != "pray":
        return folder / "a.cos", folder / "a.cos"
    tags = '"Agent Type" 0\n"Dependency Count" 0\n"Script Count" 1\n"Script 1" @ "a.cos"\n'
    (folder / "a.ps").write_text(f'"en-GB"\ngroup DSAG "A"\n{tags}')
    return folder / "a.ps", folder / "a.cos"


@pytest.mark.parametrize("kind", ["c1", "c2", "ds", "caos2cob", "caos2pray", "pray", "loose"])
def test_check_and_build_heed_the_comment_in_every_kind_of_source(tmp_path, kind):
    slip = "rndv var0 3 3" if kind in ("c1", "c2", "caos2cob") else "loop ever"
    source, typed = write_source(tmp_path, kind, TWO_SLIPS.replace("rndv var0 3 3", slip))
    second = len(typed.read_text().splitlines()) - 1
    assert lines(cobsmith.check(source).findings, "suspicious-code") == [second]
    if kind != "loose":
        warnings = cobsmith.build(source).warnings
        assert [w.at.line for w in warnings if "[suspicious-code]" in w.message] == [second]


def test_a_build_heeds_a_comment_for_the_whole_cob(tmp_path):
    source, _ = write_source(tmp_path, "c1", "* cobsmith: ignore suspicious-code\nrndv var0 3 3")
    assert cobsmith.build(source).warnings == []


@pytest.mark.parametrize("kind", ["ds", "loose"])
def test_fix_leaves_the_ignored_line_of_a_source(tmp_path, kind):
    body = f"pose 1 * up\n{IGNORE} comment-swallows-code\npose 0 * down\npose 1"
    source, typed = write_source(tmp_path, kind, body)
    fix([source], select=["comment-swallows-code"])
    assert "* up\npose 1\n" in typed.read_text()
    assert "pose 0 * down\n" in typed.read_text()


@pytest.mark.parametrize("kind", ["c2", "loose"])
@pytest.mark.parametrize("name", ["caos-sintax", ""])
def test_an_unknown_rule_is_reported(tmp_path, kind, name):
    source, _ = write_source(tmp_path, kind, f"{IGNORE} {name}\npose 0")
    [found] = cobsmith.check(source, select=["source-mistake"]).findings
    assert found.message == f'there is no rule "{name}" to ignore'
