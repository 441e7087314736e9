"""Parsing in tests, and generated text that is almost CAOS."""

from hypothesis import strategies as st

from cobsmith.caos.analysis.facts import gather
from cobsmith.caos.syntax import parser
from cobsmith.caos.syntax.scripts import Policy
from cobsmith.limits import DEFAULT_LIMITS

WORDS = (
    'scrp|endm|rscr|iscr|doif|elif|else|endi|enum|next|subr|gsub|retn|loop|untl|reps|repe|new:|'
    'simp|dde: pict|ssfc|setv|clas|cls2|targ|kill|pose|read|addm|snde|gene|tokn|bkgd|bhvr|rndv|'
    'anim|pray|ncls|var0|va00|game|eq|and|=|1|2 21 7|-|%|.5|"a"|"|[1]|[|]|*|\'|\\|,|\n|\r|é|\0|'
    + "9" * 5000
).split("|")  # fmt: skip
near_caos = st.builds(str.join, st.sampled_from(["", " ", "\n"]), st.lists(st.sampled_from(WORDS)))


def parse(text, variant, limits=DEFAULT_LIMITS):
    """A single line of Creatures 1 or 2 code is taken to be as a COB stores it."""
    is_one_line = len(text.strip().splitlines()) < 2 and not text.startswith("*")
    return parser.parse(text, variant, limits, Policy.STORED if is_one_line else Policy.TYPED)


def facts_of(text, variant):
    return gather(parse(text, variant))
