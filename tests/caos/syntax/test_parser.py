import pytest
from hypothesis import given
from hypothesis import strategies as st

from cobsmith.caos.analysis.facts import gather
from cobsmith.caos.analysis.lint import pitfalls
from cobsmith.caos.classifier import ScriptRole
from cobsmith.caos.commands import ArgumentType, NameRole, table_for
from cobsmith.caos.detect import detect_variant
from cobsmith.caos.engine_loader import hazards
from cobsmith.caos.problems import ProblemKind as Kind
from cobsmith.caos.syntax import parser
from cobsmith.diagnostics import Location, Severity
from cobsmith.errors import LimitError
from cobsmith.limits import Limits
from cobsmith.profiles.games import Variant
from cobsmith.sourcetext import apply_edits
from tests.support.caos import near_caos, parse

C1, C2, CV, C3, DS = Variant

VALID = [
    (DS, ""),
    (DS, "* only a comment"),
    (DS, "DOIF va00=1 Or va01<>'A' and va02>=%101 ELIF -.5<5. ELSE ENDI"),
    (DS, r'outs "a \"b\" * \\ \n" * and a comment'),
    (DS, 'sets name "x" face setv va00 face doif face eq "x" endi'),
    (DS, "anim [] anim [0 1\n255] mvto 1 2wait 3"),
    (DS, "gsub a_long_label subr a_long_label doif 1 eq 1 retn endi retn"),
    (DS, "scrp 2 21 100000 1000 loop wait 1 untl targ eq null endm endm rscr"),
    (DS, "setv avar pcls ownr 2 21 7 3 rand 1 rand 2 3"),
    (C3, "volm 1"),
    (CV, "pat: char 1"),
    (C1, "inst,snde drop,snde 2bed,snde 1234,f**k,say$ [a, *b],anim[01R],endm"),
    (C1, "doif var0 bt 4,new: gene tokn eve1 0 obv0,endi,dde: getb cnam"),
    (C1, "dde: pict x|[,endm"),
    (C1, "doif 1 eq 1,endm,endi,endm"),
    (C1, "* a comment\niscr\n   pose  1  \nendm\n"),
    (C2, "setv cls2 2 6 30000,setv pupt 0 1 2,setv va99 obv9,escn 1 2 3,nscn"),
    (C2, "ssfc 1 2 0 0 va00 9,pose 1"),
]

# The variant, the script, the kind, the text pointed at, and words of the message or the remedy.
MISTAKES = [
    (DS, "stev va00 1", Kind.UNKNOWN_NAME, "stev", 'did you mean "setv"?'),
    (DS, 'new: smip 2 21 7 "a" 1 0 0', Kind.UNKNOWN_NAME, "new:", '"new: simp"'),
    (DS, "outs “hi”", Kind.UNKNOWN_NAME, "“hi”", "straight quote"),
    (DS, "pose\xa01", Kind.UNKNOWN_NAME, "pose\xa01", "no-break space"),
    (DS, "pose\u200b 1", Kind.UNKNOWN_NAME, "pose\u200b", "invisible special space"),
    (DS, "inst\r\n\x1a", Kind.UNKNOWN_NAME, "\x1a", "Ctrl-Z"),
    (C1, "inst\r\n\x1a", Kind.UNKNOWN_NAME, "\x1a", "Ctrl-Z"),
    (DS, "// note", Kind.UNKNOWN_NAME, "//", "starts with *"),
    (DS, "setv va100 1", Kind.UNKNOWN_NAME, "va100", "va00 to va99"),
    (DS, "posx 5", Kind.WRONG_ROLE, "posx", "is a value"),
    (DS, "setv attr 5", Kind.WRONG_ROLE, "attr", "a command of its own"),
    (C1, "attr 67", Kind.WRONG_ROLE, "attr", '"setv attr"'),
    (C1, "setv va00 1", Kind.WRONG_GAME, "va00", "var0 to var9"),
    (C1, "setv obv3 1", Kind.WRONG_GAME, "obv3", "belongs to Creatures 2"),
    (C3, "setv var0 1", Kind.WRONG_GAME, "var0", "Creatures 1 and Creatures 2"),
    (C2, "doif 1 eq 1,elif 2 eq 2,endi", Kind.WRONG_GAME, "elif", 'write "else"'),
    (DS, "mvto 1", Kind.ARGUMENTS, "mvto", "takes 2 numbers: x, y"),
    (DS, 'new: simp 2 21 7 "a" 1 0', Kind.ARGUMENTS, "new: simp", "7 arguments: family, genus,"),
    (DS, 'new simp 2 21 7 "a" 1 0 0', Kind.UNKNOWN_NAME, "new", 'did you mean "new:"?'),
    (DS, "snde boop", Kind.UNKNOWN_NAME, "boop", 'write "boop" with the quotes'),
    (DS, "setv va00 = 1", Kind.ARGUMENTS, "=", 'leave out the "="'),
    (DS, "doif va00 == 1 endi", Kind.ARGUMENTS, "=", 'write one "="'),
    (DS, "doif va00\n* Why\nwait 1\nendi", Kind.ARGUMENTS, "doif", '"ne 0"'),
    (DS, "doif 1 eq 1 && 2 eq 2 endi", Kind.UNKNOWN_NAME, "&&", '"and"'),
    (DS, "mvto 1 wait 2", Kind.ARGUMENTS, "mvto", "too few"),
    (DS, "mvto 1\npose 2", Kind.ARGUMENTS, "mvto", "too few"),
    (DS, "seta va00\ntarg ownr", Kind.ARGUMENTS, "seta va00", "too few"),
    (C1, "mvto 1,pose 2,endm", Kind.ARGUMENTS, "mvto", "too few"),
    (DS, "wait 1 2", Kind.ARGUMENTS, "2", '"wait" before it takes a number'),
    (DS, 'setv va00 "x"', Kind.ARGUMENTS, '"x"', '"sets" a string'),
    (DS, "targ 0", Kind.ARGUMENTS, "0", "needs an agent"),
    (DS, "wait ownr", Kind.ARGUMENTS, "ownr", "which is an agent"),
    (DS, "setv 1 2", Kind.ARGUMENTS, "1", "needs a variable"),
    (DS, "doif targ eq 0 endi", Kind.ARGUMENTS, "0", "of one type"),
    (DS, "doif va00 != 1 endi", Kind.ARGUMENTS, "!", 'write "ne"'),
    (C2, "ssfc 1 2 0 0 9,endm", Kind.ARGUMENTS, "ssfc", "3 coordinates"),
    (DS, "doif 1 eq 1", Kind.BLOCK, "doif", '"endi"'),
    (DS, "enum 1 2 3 reps 2\nnext", Kind.BLOCK, "reps", 'before the "next" of the block'),
    (DS, "scrp 1 2 3 4 loop endm", Kind.BLOCK, "loop", '"untl" or "ever"'),
    (DS, "next", Kind.BLOCK, "next", 'no "enum"'),
    (DS, "doif 1 eq 1 else elif 2 eq 2 endi", Kind.BLOCK, "elif", 'after the "else"'),
    (DS, "gsub Hop subr hop retn", Kind.LABEL, "Hop", 'did you mean "hop"?'),
    (DS, "subr a retn subr a retn", Kind.LABEL, "a retn", "already"),
    (DS, "subr a retn scrp 1 2 3 4 gsub a endm", Kind.LABEL, "a endm", "no subroutine"),
    (DS, 'outs "open\nwait 1', Kind.LITERAL, '"open', "never closed"),
    (DS, r'outs "a\qb"', Kind.LITERAL, r"\q", "escape"),
    (DS, 'outs "a\tb"', Kind.LITERAL, "\t", "control character"),
    (DS, f'outs "{"x" * 512}"', Kind.LITERAL, '"x', "511"),
    (DS, "anim [0 256]", Kind.LITERAL, "256", "not a byte"),
    (DS, "anim [0 1\nwait 1", Kind.LITERAL, "[0", "never closed"),
    (DS, "anim[0 1]", Kind.LITERAL, "[0", "put a space"),
    (DS, "wait 99999999999", Kind.LITERAL, "999", "32 bits"),
    (DS, f"wait %{1:032b}", Kind.LITERAL, "%00", "at most 31 digits"),
    (C1, "snde boing", Kind.LITERAL, "boing", "four characters"),
    (C2, "subr go,retn", Kind.LITERAL, "go", "four characters"),
    (C1, f"anim [{'1' * 32}]", Kind.LITERAL, "[1", "31"),
    (DS, "inst,wait 1", Kind.FOREIGN_SYNTAX, ",", "commas"),
    (DS, "anim [01R]", Kind.FOREIGN_SYNTAX, "01R", "[0 1 2 255]"),
    (DS, "doif va00 bt 1 endi", Kind.FOREIGN_SYNTAX, "bt", "andv"),
    (C1, "wait 1.5", Kind.FOREIGN_SYNTAX, "1.5", "whole numbers"),
    (C1, 'say$ "hi"', Kind.FOREIGN_SYNTAX, '"hi"', "[hi]"),
    (C1, "anim [0 1]", Kind.FOREIGN_SYNTAX, "[0", "no spaces"),
    (C2, "doif 1 >= 1,endi", Kind.FOREIGN_SYNTAX, ">=", '"ge"'),
    (C2, "doif 1 eq 1 or 2 eq 2,endi", Kind.FOREIGN_SYNTAX, "or", "inside another"),
    (C2, "setv clas 33999104", Kind.FOREIGN_SYNTAX, "clas", "cls2"),
    (C1, "pose  1,endm", Kind.SEPARATOR, "  1", "doubled"),
    (C1, "pose 1,,endm", Kind.SEPARATOR, ",,", "one comma"),
    (C2, "pose 1 ", Kind.SEPARATOR, " ", "ends with"),
    (C2, " pose 1", Kind.SEPARATOR, " pose", "starts with"),
    (C1, "anim [1]over", Kind.SEPARATOR, "over", "missing"),
    (C1, "Pose 1", Kind.LETTER_CASE, "Pose", "write pose"),
    (DS, "scrp 2 21 va00 1 endm", Kind.HEADER, "va00", "species"),
    (C1, "scrp 2 6 256 1,endm", Kind.HEADER, "256", "0 to 255"),
]


def short(value):
    return ascii(value)[:30]


@pytest.mark.parametrize(("variant", "text"), VALID, ids=short)
def test_accepts(variant, text):
    assert parse(text, variant).problems == []


@pytest.mark.parametrize(("variant", "text", "kind", "culprit", "words"), MISTAKES, ids=short)
def test_reports_one_mistake_once(variant, text, kind, culprit, words):
    [problem] = parse(text, variant).problems
    assert (problem.kind, problem.severity) == (kind, Severity.ERROR)
    assert text[problem.start :].startswith(culprit)
    assert words in f"{problem.message} {problem.remedy}"


EXAMPLES = {
    ArgumentType.NUMBER: "1",
    ArgumentType.STRING: '"text"',
    ArgumentType.AGENT: "null",
    ArgumentType.ANY: "1",
    ArgumentType.VARIABLE: "xxxx",
    ArgumentType.CONDITION: "1 eq 1",
    ArgumentType.LABEL: "here",
    ArgumentType.BYTES: "[1]",
    ArgumentType.TOKEN: "name",
    ArgumentType.TEXT: "[text]",
    ArgumentType.ANIMATION: "[1]",
    ArgumentType.PICTURE: "a|b",
    ArgumentType.POINTS: "1 1",
}


@pytest.mark.parametrize("variant", Variant)
def test_reads_every_command_in_the_table(variant):
    variable = "var0" if variant.is_classic else "va00"
    for name, signature in table_for(variant)[NameRole.COMMAND].signatures.items():
        text = " ".join([name, *(EXAMPLES[each] for each in signature.grammar)])
        [command] = parse(text.replace("xxxx", variable), variant).commands
        assert (command.name, command.complete, command.end) == (name, True, len(text))


def test_every_node_knows_its_place():
    [_, command] = parse('inst\r\n\tsets va00 read "tag" 3', DS).commands
    nodes = [(getattr(n, "name", None) or n.value, *n.position, n.end) for n in command.walk()]
    assert nodes == [
        ("sets", 7, 2, 2, 29),
        ("va00", 12, 2, 7, 16),
        ("read", 17, 2, 12, 29),
        ("tag", 22, 2, 17, 27),
        (3, 28, 2, 23, 29),
    ]


def test_values_of_literals():
    commands = parse(r"""outv 'A' outv %101 outv -.5 outs "a\n\"" outv '\n' """, DS).commands
    assert [command.arguments[0].value for command in commands] == [65, 5, -0.5, 'a\n"', 10]


@pytest.mark.parametrize(("variant", "gap"), [(DS, "\n"), (C1, ","), (C2, "\n")])
def test_one_mistake_does_not_hide_the_next(variant, gap):
    lines = ["wiat 1", "psoe 2", "mvto 1", "doif 1 eq", "gsub none", "endi", "reps 2", "tick 1 2"]
    text = gap.join(lines)
    found = [text.count(gap, 0, problem.start) for problem in parse(text, variant).problems]
    assert found == [0, 1, 2, 3, 4, 6, 7]


def test_recovers_within_a_line():
    program = parse("enmu 2 21 7 kill targ scrx 2 21 7 scrx 2 21 7 9", DS)
    assert [problem.start for problem in program.problems] == [0, 22]
    assert program.commands[-1].complete


@pytest.mark.parametrize("text", ['sets name "a" "b"', "volm 1 2", "setv va00 from"])
def test_docking_station_code_in_creatures_3_is_only_a_warning(text):
    program = parse(text, C3)
    assert {(p.kind, p.severity) for p in program.problems} == {(Kind.WRONG_GAME, "warning")}
    assert all(command.complete for command in program.commands)


def test_a_separator_can_be_repaired():
    text = " pose  1, anim [1]over,endm,"
    fixes = [edit for problem in parse(text, C1).problems for edit in problem.fix]
    assert apply_edits(text, fixes) == "pose 1,anim [1],over,endm"


def test_a_problem_becomes_a_compiler_s_message():
    program = parse("inst\n  wiat 1\n", DS)
    diagnostic = program.diagnostic(program.problems[0], Location("top.cos"))
    assert str(diagnostic) == 'top.cos:2:3: "wiat" is not a command (did you mean "wait"?)'
    assert diagnostic.excerpt == "  wiat 1"


def test_sections_have_their_text():
    text = 'outs "rscr" * rscr\nscrp 1 2 3 4 stop endm endm iscr inst endm rscr scrx 1 2 3 4'
    found = [
        (s.role, s.key, text[s.start : s.end], text[s.body_start : s.body_end])
        for s in parse(text, DS).scripts
    ]
    assert found == [
        (ScriptRole.INSTALL, None, 'outs "rscr"', 'outs "rscr"'),
        (ScriptRole.EVENT, (1, 2, 3, 4), "scrp 1 2 3 4 stop endm", " stop "),
        (ScriptRole.INSTALL, None, "iscr inst endm", " inst "),
        (ScriptRole.REMOVE, None, "rscr scrx 1 2 3 4", " scrx 1 2 3 4"),
    ]


def nested_blocks(depth):
    return "reps 2 " * depth + "repe " * depth


def nested_values(depth):
    return "outv " + "sqrt " * depth + "2"


@pytest.mark.parametrize("nested", [nested_blocks, nested_values])
def test_nesting_is_limited_by_the_limit_alone(nested):
    assert not parse(nested(200), DS).problems
    with pytest.raises(LimitError, match="caos-depth"):
        parse(nested(201), DS)
    assert not gather(parse(nested(5000), DS, Limits(caos_depth=5000))).program.problems


@pytest.mark.parametrize(
    ("text", "variant"),
    [
        ('new: simp 2 21 7 "top" 1 0 0', DS),
        ("volm 1", C3),
        ("pat: char 1", CV),
        ("inst,setv clas 33999104,endm", C1),
        ("setv cls2 2 6 200\nwiat 1", C2),
    ],
)
def test_detects_the_variant(text, variant):
    assert detect_variant(text) is variant


@pytest.mark.parametrize(
    ("telling", "variant"),
    [("wiat 1", DS), ("doif", DS), ("volm 1", C3), ("pat: char 1", CV), ("snde whir", C1)],
)
def test_one_line_of_a_long_script_tells_its_variant(telling, variant):
    filler = "wait 1\n" * 200
    assert detect_variant(f"{filler}{telling}\n{filler}") is variant


def test_detects_among_candidates():
    assert detect_variant("inst", [C2, C1]) is C1


@given(st.sampled_from(Variant), near_caos)
def test_any_text_gives_a_program(variant, text):
    program = gather(parse(text, variant)).program
    for problem in [*program.problems, *pitfalls(program), *hazards(program)]:
        assert 0 <= problem.start <= problem.end <= len(text)
        assert program.diagnostic(problem).at.line >= 1


@pytest.mark.parametrize(("variant", "unit"), [(DS, ","), (DS, "x\n"), (C2, "inst,,")])
def test_endless_mistakes_are_not_all_listed(variant, unit):
    assert len(parse(unit * 30_000, variant).problems) == 10_000


@pytest.mark.parametrize(
    ("literal", "code"), [(r"'\\'", 92), (r"'\''", 39), (r"'\t'", 9), ("'\"'", 34)]
)
def test_a_character_takes_the_escapes_of_a_string(literal, code):
    program = parse(f"setv va00 {literal}\n", DS)
    assert (program.problems, program.commands[0].arguments[1].value) == ([], code)


def test_a_name_of_another_game_is_given_as_data():
    assert [problem.name for problem in parse("net: line 1 wiat 1", C3).problems] == [
        "net: line",
        None,
    ]


@given(near_caos)
def test_no_game_fits_a_text_better_than_the_detected_game(text):
    counts = {variant: len(parser.parse(text, variant).problems) for variant in Variant}
    assert counts[detect_variant(text)] == min(counts.values())
