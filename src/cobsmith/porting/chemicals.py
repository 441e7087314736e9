"""The chemicals, drives and stimuli of the first two games, as the later games number them.

Every pairing is approximate, since each game's genomes react in their own way.
"""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from cobsmith.profiles.games import Variant

FULL_DOSE = 255
"""The classic amount that the later games call 1."""
NO_SWAY = 255
"""The id that fills an unused pair of `sway`."""

DRIVES = range(148, 168)
"""The later chemicals that are drives. `driv` and `sway` count from the first."""


class Share(NamedTuple):
    """A later chemical, and how much of a classic amount goes to it. Below 0 takes some away."""

    chemical: int
    factor: float


class Doses(NamedTuple):
    given: list[tuple[int, float]]
    """Later chemicals, each once, with amounts from -1 to 1."""
    dropped: list[int]
    """Classic chemicals that have no counterpart."""


class _Row(NamedTuple):
    name: str
    later: int
    c1: int | None = None
    c2: int | None = None


# By the classic drive's own chemical. The later games have three hungers, and no need for pleasure.
_C1_DRIVES = {
    1: (148,),
    2: (159,),
    3: (149, 150, 151),
    **{4 + step: (152 + step,) for step in range(10)},
}
_C2_DRIVES = {**_C1_DRIVES, 14: (127,), 17: (128,)}
_DRIVE_STRIDE = {Variant.C1: 16, Variant.C2: 17}
"""From a drive to the chemical that raises it, and from there to the chemical that lowers it."""
_DRIVE_NAMES = (
    *("pain", "hunger for protein", "hunger for starch", "hunger for fat", "coldness", "hotness"),
    *("tiredness", "sleepiness", "loneliness", "crowding", "fear", "boredom", "anger", "sex drive"),
)

_BODY = (
    _Row("reward", 204, 49, 52),
    _Row("punishment", 205, 50, 53),
    _Row("starch", 5, 57, 73),
    _Row("glucose", 3, 58, 70),
    _Row("glycogen", 4, 59, 72),
    _Row("carbon dioxide", 24, 62, 90),
    _Row("fat", 10, c2=74),
    _Row("protein", 12, c2=79),
    _Row("fatty acid", 6, c2=71),
    _Row("triglyceride", 8, c2=78),
    _Row("amino acid", 13, c2=80),
    _Row("adipose tissue", 9, c2=75),
    _Row("muscle tissue", 11, c2=77),
    _Row("lactate", 1, c2=68),
    _Row("pyruvate", 2, c2=69),
    _Row("urea", 25, c2=92),
    _Row("ammonia", 26, c2=93),
    _Row("cholesterol", 7, c2=113),
    _Row("oxygen", 30, c2=95),
    _Row("air", 29, c2=96),
    _Row("water", 33, c2=97),
    _Row("energy", 34, c2=98),
    _Row("ATP", 35, c2=99),
    _Row("ADP", 36, c2=100),
)
_MEDICINES = (
    _Row("life", 125, 56, 76),
    _Row("oestrogen", 46, 63, 105),
    _Row("testosterone", 53, 64, 106),
    _Row("progesterone", 48, 66, 108),
    _Row("glycotoxin", 70, 67, 145),
    _Row("alcohol", 75, 68, 170),
    _Row("adrenaline", 117, 69, 172),
    _Row("geddonase", 69, 231, 144),
    _Row("vitamin E", 98, 71, 150),
    _Row("vitamin C", 99, 72, 151),
    _Row("activase", 124, 91, 174),
    _Row("histamine A", 73, 232, 232),
    _Row("histamine B", 74, 233, 233),
    _Row("sleep toxin", 71, 234, 234),
    _Row("fever toxin", 72, 235, 235),
    *(_Row(f"antibody {n}", 102 + n, 240 + n, 240 + n) for n in range(8)),
    *(_Row(f"antigen {n}", 82 + n, 248 + n, 248 + n) for n in range(8)),
    _Row("antihistamine", 100, c1=103),
    _Row("anti-oxidant", 93, c1=106),
    _Row("heavy metals", 66, c2=140),
    _Row("cyanide", 67, c2=141),
    _Row("belladonna", 68, c2=143),
    _Row("inhibin", 54, c2=109),
    _Row("arousal", 39, c2=114),
    _Row("insulin", 114, c2=153),
    _Row("dehydrogenase", 116, c2=155),
    _Row("prostaglandin", 94, c2=156),
    _Row("EDTA", 95, c2=157),
    _Row("thiosulphate", 96, c2=158),
    _Row("arnica", 97, c2=159),
)
# These Creatures 1 medicines act through a chemical or a drive that is named above.
_C1_PILLS = {
    100: Share(3, 1),
    101: Share(117, 1),
    102: Share(148, -1),
    104: Share(155, 1),
    105: Share(155, -1),
}

_OBSOLETE_STIMULI = frozenset({5, 6, 8, 36, 37, 38})
_STIMULI = {Variant.C1: {*range(24), *range(28, 36)}, Variant.C2: {*range(46)}}


def counterpart(chemical: int, source: Variant) -> list[Share]:
    """Empty if the later games have nothing like this classic chemical."""
    return list(_counterparts(source).get(chemical, ()))


@cache
def _counterparts(source: Variant) -> dict[int, list[Share]]:
    table = {old: [share] for old, share in _C1_PILLS.items()} if source is Variant.C1 else {}
    for row in (*_BODY, *_MEDICINES):
        if old := row.c1 if source is Variant.C1 else row.c2:
            table[old] = [Share(row.later, 1)]
    stride = _DRIVE_STRIDE[source]
    for own, later in (_C1_DRIVES if source is Variant.C1 else _C2_DRIVES).items():
        for old, sign in ((own, 1), (own + stride, 1), (own + 2 * stride, -1)):
            table[old] = [Share(each, sign / len(later)) for each in later]
    return table


def doses(pairs: Iterable[tuple[int, int]], source: Variant) -> Doses:
    """For classic pairs of chemical and amount. A pair with a 0 in it gives nothing."""
    totals: defaultdict[int, float] = defaultdict(float)
    dropped = []
    for chemical, amount in pairs:
        if chemical and amount:
            shares = counterpart(chemical, source)
            dropped += [] if shares else [chemical]
            for later, factor in shares:
                totals[later] += factor * amount / FULL_DOSE
    rounded = ((later, round(max(-1, min(total, 1)), 3)) for later, total in totals.items())
    return Doses([dose for dose in rounded if dose[1]], list(dict.fromkeys(dropped)))


def is_medicine(chemical: int) -> bool:
    """Whether a later chemical is a medicine, hormone or toxin, which no stock stimulus gives."""
    return any(row.later == chemical for row in _MEDICINES)


def chemical_name(chemical: int) -> str:
    """Of a later chemical, for a comment."""
    names = {127: "injury", 128: "stress", **dict(enumerate(_DRIVE_NAMES, DRIVES.start))}
    names.update((row.later, row.name) for row in (*_BODY, *_MEDICINES))
    return names.get(chemical, f"chemical {chemical}")


def drive(number: int, source: Variant) -> int | None:
    """The later drive for a classic `driv` number. Hunger is read as the hunger for starch."""
    later = (_C1_DRIVES if source is Variant.C1 else _C2_DRIVES).get(number + 1, ())
    drives = [DRIVES.index(each) for each in later if each in DRIVES]
    return drives[len(drives) // 2] if drives else None


def stimulus(number: int, source: Variant) -> int | None:
    """The later number of a genome's stimulus, or None if the later games never use it."""
    return number if number in _STIMULI[source] - _OBSOLETE_STIMULI else None
