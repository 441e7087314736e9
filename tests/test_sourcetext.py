"""Edits of a text, and the source map that findings, fixes and renumbering share."""

import unicodedata

import pytest

from cobsmith.operations.check.check import check
from cobsmith.sourcetext import SourceMap, SourceText, TextEdit, apply_edits


def test_edits_use_the_original_offsets():
    edits = [TextEdit(4, 5, "xx"), TextEdit(0, 1, ""), TextEdit(0, 0, ">"), TextEdit(0, 1, "")]
    assert apply_edits("abcde", edits) == ">bcdxx"


def test_edits_may_not_overlap():
    with pytest.raises(ValueError, match="overlap"):
        apply_edits("abcde", [TextEdit(0, 3, "x"), TextEdit(2, 4, "y")])


def test_an_edit_is_traced_only_to_text_that_says_the_same():
    source = SourceText("* мяч\r\npose 1\r\n")
    built = SourceMap.of(source).recoded("* ???\npose 1\n")
    assert built.trace(TextEdit(11, 12, "2")) == (source, TextEdit(12, 13, "2"))
    assert built.trace(TextEdit(0, 5, "")) is None


def test_no_edit_is_traced_across_two_files():
    built = SourceMap.joined(SourceMap.of(SourceText("inst\n", name)) for name in "ab")
    assert built.locate(6)[:5] == ("b", None, None, 1, 2)
    assert built.trace(TextEdit(4, 5, " ")) is None


EVENT = "scrp 2 21 200 1\npose 1\nendm\n"
SOURCE = '"en-GB"\n# scrx 2 21 200 1\ngroup DSAG "Toy"\n"Script Count" 1\n"Script 1" @ "toy.cos"\n'
MANIFEST = '[[agent]]\nname = "Toy"\nscripts = ["toy.cos"]\n'
TOML = "cobsmith.toml"
# A file's name, and its text with a remover that says `scrp` for `scrx`.
SPELLINGS = {
    "PRAY source": ("toy.txt", SOURCE + r'"Remove script" "outs \"é\\\\\"\nCODE\n"'),
    "PRAY source over lines": ("toy.txt", SOURCE + '"Remove script" "inst\nCODE"\n'),
    "a directive": (
        "main.cos",
        '*# DS-Name Toy\n*# "Remove script" = "outs \\"é\\"\\nCODE"\n' + EVENT,
    ),
    "a bare directive": ("main.cos", '*# DS-Name Toy\n*# "Remove script" = inst CODE\n' + EVENT),
    "an rscr section": (
        "main.cos",
        f'*# DS-Name Toy\n{EVENT}rscr * мяч\n\n  outs "é" CODE* Tidy\nendm',
    ),
    "TOML": (TOML, MANIFEST + r'remover = { text = "outs \"\u00e9\U000000e9\"\nCODE" }'),
    "literal TOML": (TOML, MANIFEST + r"""remover.text = 'outs "\n" CODE'"""),
    "long TOML": (TOML, MANIFEST + 'remover.text = """\nouts "a" \\\n    inst\nCODE"""'),
    "long literal TOML": (TOML, MANIFEST + "remover.text = '''\ninst\nCODE\n'''"),
    "a TOML tag": (TOML, MANIFEST + '[agent.tags]\n"Remove script" = "inst\\tCODE"'),
    "another encoding": (
        TOML,
        MANIFEST + """remover = { text = 'outs "мяч" CODE', encoding = "utf-8" }""",
    ),
    "classic TOML": (
        TOML,
        MANIFEST + 'game = "c2"\nremover.text = "* Tidy\\n  inst\\n  CODE\\nendm"',
    ),
}
SAVED = {
    "plainly": lambda text: text.encode(),
    "on Windows": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "on a Mac": lambda text: unicodedata.normalize("NFD", text).encode(),
}


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
@pytest.mark.parametrize(("name", "template"), SPELLINGS.values(), ids=SPELLINGS)
def test_findings_fixes_and_renumbering_reach_the_typed_place(run, tmp_path, name, template, save):
    path, text = tmp_path / name, template.replace("CODE", "scrp 2 21 200 1")
    path.write_bytes(save(text))
    (tmp_path / "toy.cos").write_text(EVENT)

    [found] = [each for each in check(path).findings if '"scrx" would' in each.message]
    typed = SourceText(template).position(template.index("CODE"))
    assert (found.locations[0].file, found.locations[0].line) == (str(path), typed.line)
    assert found.locations[0].column == typed.column

    run("check", path, "--fix", "--select", found.rule, status=None)
    assert path.read_bytes() == save(template.replace("CODE", "scrx 2 21 200 1"))

    run("renumber", path, "2 21 200", "2 21 7")
    moved = template.replace("CODE", "scrx 2 21 7 1").replace(EVENT, EVENT.replace("200", "7"))
    assert path.read_bytes() == save(moved)


def test_a_fix_that_a_literal_string_cannot_hold_is_not_made(run, tmp_path):
    text = MANIFEST + "game = 'c2'\nremover.text = ' enum 2 21 200,kill targ,next,endm'"
    (tmp_path / TOML).write_text(text)
    (tmp_path / "toy.cos").write_text(EVENT)
    assert "not fixed" in run("check", tmp_path, "--fix", status=None).stderr
    assert (tmp_path / TOML).read_text() == text


@pytest.mark.parametrize("text", ["", "a", "a\n", "a\r\nbb\r\rccc\n\nd"])
def test_a_line_alone_is_the_same_as_among_the_lines(text):
    source = SourceText(text)
    assert [source.line(n + 1) for n in range(len(source.lines))] == source.lines
