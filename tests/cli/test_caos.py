import pytest


@pytest.mark.parametrize(
    ("question", "said", "unsaid"),
    [
        (
            "attr",
            ["attr attributes:int  (command)", "attr  (value: int)", "128  suffer"],
            "To list",
        ),
        ("attr 195", ["carryable (1) + mouseable (2) + suffer collisions (64) + suffer"], "camera"),
        ("attr 66 --for C1", ["Creatures 1", "(variable: int)", "+ wallbound (64)"], "setv"),
        ("new: simp", ["sprite:string", "cobsmith caos genera"], "new: comp"),
        ("NEW: SIMP --for c2", ["sprite:token"], "family"),
        ("stim writ from 79 1", ["stimulus 79: ate food", "Needs: stimulus is from 0"], "shou"),
        (
            "chem 35 200 --for c1",
            ["hunger reducer", "cobsmith caos chemicals --for c1"],
            "amount 2",
        ),
        ("clac -1", ["message -1: no known name"], "option"),
        ("seen 21", ["category 21: toy"], "doif"),
        ("stim", ["stim shou", "stim writ"], "sway"),
        ("genera", ["genera of family 2", "21  toy", "genera of family 4"], "stimuli"),
        ("GE", ["the left value is at least the right"], "Needs"),
        ("<>", ["differs from"], "Needs"),
        ("or", ["either side holds", "left to right"], "Needs"),
        ("bt --for c1", ["a bit in common"], "Needs"),
        ("bmps --for cv", ["Creatures Village", "No source says"], "Needs"),
    ],
)
def test_an_answer(run, question, said, unsaid):
    result = run("caos", *question.split())
    assert [phrase for phrase in said if phrase not in result.stdout] == []
    assert unsaid not in result.stdout


def test_a_name_may_be_one_quoted_argument(run):
    assert run("caos", "mesg  writ").stdout == run("caos", "mesg", "writ").stdout != ""


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ("mesg wirt", 'did you mean "mesg writ"?'),
        ("call --for c3", "it belongs to Docking Station\n  help: name the game with --for"),
        ("bt", "it belongs to Creatures 1"),
        ("and --for c2", "it belongs to Creatures"),
        ("gravity", '"accg"'),
        ("sound", '"snde"'),
        ("attr --fro c1", "--for"),
        ("\x1b[2J", r'has no "\x1b[2j"'),
    ],
)
def test_no_answer(run, question, said):
    result = run("caos", *question.split(), status=2)
    assert result.stdout == ""
    assert said in result.stderr
