import pytest

from cobsmith.caos.analysis.lint import pitfalls
from cobsmith.caos.problems import ProblemKind as Kind
from cobsmith.profiles.games import Variant
from tests.support.caos import parse

C1, DS = Variant.C1, Variant.DS
ONE, TWO = "scrp 1 2 3 1 endm ", "scrp 1 2 3 2 endm "

# The kind, the variant, a script that has it, and a near miss.
CASES = [
    (Kind.SOUND_NAME, DS, 'snde "boing"', 'snde "boin" snde va00'),
    (Kind.SEVERAL_REMOVERS, DS, "rscr stop rscr stop", "rscr stop"),
    (Kind.LOOSE_CODE, DS, ONE + "stop " + TWO, "stop " + ONE + TWO + "stop"),
    (Kind.EMPTY_LOOP, DS, "loop ever", "loop loop wait 1 ever ever"),
    (Kind.RETURN_IN_LOOP, Variant.C2, "subr a reps 2 retn repe", "subr a reps 2 stop repe retn"),
    (Kind.RANDOM_RANGE, C1, "rndv var0 3 3", "rndv var0 3 4"),
    (Kind.RANDOM_RANGE, C1, "rndv var0 4 3", "rndv var0 4 var1"),
    (Kind.LOST_FRAME, C1, "anim[12]", "anim [12]"),
    (Kind.CONTROL_WORD_IN_TEXT, C1, "doif 1 eq 2,say$ [ending],endi", "say$ [ending]"),
    (Kind.NESTED_ENUM, C1, "enum 1 2 3,enum 1 2 4,next,next", "reps 2,enum 1 2 4,next,repe"),
]


@pytest.mark.parametrize(("kind", "variant", "faulty", "sound"), CASES)
def test_warns_only_of_the_pitfall(kind, variant, faulty, sound):
    [problem] = pitfalls(parse(faulty, variant))
    assert (problem.kind, problem.severity) == (kind, "warning")
    assert pitfalls(parse(sound, variant)) == []
