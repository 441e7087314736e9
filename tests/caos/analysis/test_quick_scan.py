import pytest

from cobsmith.caos.analysis.quick_scan import script_keys
from cobsmith.profiles.games import Variant

CASES = [
    (Variant.DS, "scrp 2 21 1000 1\nendm\n\t scrp 2 21 1000 9\r\nendm", [1, 9]),
    (Variant.DS, '* scrp 2 21 1000 1\nouts "scrp 2 21 1000 2"', []),
    (Variant.DS, "SCRP 2 21 1000 1\nendm\ninst scrp 2 21 1000 2\nendm", []),
    (Variant.DS, "scrp 2 21 1000 1\nendm\nrscr\nscrp 2 21 1000 2\nendm", [1]),
    (Variant.C1, "scrp 2 6 200 1,pose 1,endm", [1]),
    (Variant.C1, "scrp,2,6,200,1,endm", [1]),
    (Variant.C1, "scrp 2 6 200  5,endm", [101]),
    (Variant.C1, "scrp 2 6 200 1,endm,scrp 2 6 200 2,endm", [1]),
    (Variant.C1, "inst,endm,scrp 2 6 200 2,endm", []),
    (Variant.C1, "inst,snde endm,dde: scrp 2 6 200 3,scrp 2 6 200 2,endm", [2]),
    (Variant.C1, "inst,say$ [a scrp 2 6 200 1],endm", []),
    (Variant.C1, "scrp 2 6 200  1\nendm\n* scrp 2 6 200 3\nscrp 2 6 200 2\nendm", [1, 2]),
    (Variant.C2, "scrp 2 6 \x1f30000 5,endm", [5]),
    (Variant.C2, "scrp 2 6 30000  5,endm", [5]),
]


@pytest.mark.parametrize(("variant", "text", "events"), CASES)
def test_finds_only_what_the_game_installs(variant, text, events):
    assert [key.event for key in script_keys(text, variant)] == events
