"""Parsing in tests, and generated text that is almost CAOS."""

from random import Random

from hypothesis import strategies as st

from cobsmith.caos.analysis.facts import gather
from cobsmith.caos.commands import VALUE_TYPES, ArgumentType, NameRole, table_for
from cobsmith.caos.syntax import parser
from cobsmith.caos.syntax.scripts import Policy
from cobsmith.limits import DEFAULT_LIMITS
from cobsmith.profiles.games import Variant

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


_LITERALS = {
    ArgumentType.NUMBER: ["0", "1", "2", "-1", "21", "900", "2147483647"],
    ArgumentType.STRING: ['"toyy"', '""'],
    ArgumentType.BYTES: ["[]", "[0 9]", "[1 255 3]"],
    ArgumentType.LABEL: ["subA", "subB"],
    ArgumentType.TOKEN: ["toyy"],
    ArgumentType.TEXT: ["[a]"],
    ArgumentType.ANIMATION: ["[019R]"],
}
_LITERALS[ArgumentType.ANY] = _LITERALS[ArgumentType.NUMBER]
_COMMON = (
    "targ kill setv seta sets addv subv mulv divv modv rtar pose part wait inst gsub retn stop"
)
_COMMON_VALUES = "targ ownr null va00 va01 ov00 mv00 var0 obv0 totl rand type from carr norn"
_BLOCKS = [("doif", "endi"), ("doif", "else", "endi"), ("reps", "repe"), ("enum", "next")]
_BLOCKS += [("loop", "untl"), ("loop", "ever")]


class CodeMaker:
    """Random code that compiles, from every name in the table but mostly from the common names."""

    def __init__(self, variant, random):
        self._table, self._random = table_for(variant), random
        self._creation = "new: simp toyy 4 0 0 0\nsetv clas 34963456"
        if variant is Variant.C2:
            self._creation = "new: simp toyy 4 0 0 0\nsetv cls2 2 21 900"
        elif not variant.is_classic:
            self._creation = 'new: comp 2 21 900 "toyy" 4 0 0'

    def text(self):
        scripts = [f"scrp 2 21 900 {event}\n{self._script()}endm\n" for event in (1, 9)]
        return f"{''.join(scripts)}{self._creation}\n{self._script()}"

    def _script(self):
        return self._body(0) + "".join(f"subr sub{x}\n{self._body(2)}retn\n" for x in "AB")

    def _body(self, depth):
        lines = []
        for _ in range(self._random.randrange(6)):
            if depth < 3 and self._random.random() < 0.3:
                *openers, closer = self._random.choice(_BLOCKS)
                lines += (f"{self._command(name)}\n{self._body(depth + 1)}" for name in openers)
                lines.append(f"{self._command(closer)}\n")
            else:
                lines.append(self._name(NameRole.COMMAND, _COMMON, None, 0) + "\n")
        return "".join(lines)

    def _command(self, name):
        return self._call(name, self._table[NameRole.COMMAND].signatures[name], 0)

    def _name(self, role, common, wanted, depth):
        signatures = self._table[role].signatures
        while True:
            names = common.split() if self._random.random() < 0.7 else list(signatures)
            signature = signatures.get(name := self._random.choice(names))
            if signature and self._fits(signature, role, wanted, depth):
                return self._call(name, signature, depth)

    def _fits(self, signature, role, wanted, depth):
        if not {ArgumentType.PICTURE, ArgumentType.POINTS}.isdisjoint(signature.grammar):
            return False
        if role is NameRole.COMMAND:
            return signature.block is None or signature.name == "retn"
        is_shallow = depth < 3 or not signature.grammar
        return is_shallow and (wanted in signature.serves_as if wanted else signature.serves_as)

    def _call(self, name, signature, depth):
        return " ".join([name, *(self._argument(each, depth + 1) for each in signature.grammar)])

    def _argument(self, wanted, depth):
        if wanted is ArgumentType.CONDITION:
            left = self._name(NameRole.VARIABLE, _COMMON_VALUES, None, depth)
            operator = self._random.choice(["eq", "ne", "gt", "le"])
            return f"{left} {operator} {self._argument(ArgumentType.NUMBER, depth)}"
        if wanted is ArgumentType.VARIABLE:
            return self._name(NameRole.VARIABLE, _COMMON_VALUES, None, depth)
        if wanted in _LITERALS and (wanted not in VALUE_TYPES or self._random.random() < 0.6):
            return self._random.choice(_LITERALS[wanted])
        return self._name(NameRole.VALUE, _COMMON_VALUES, wanted, depth)


def generated_code(variant):
    return st.integers(0, 2**32).map(lambda seed: CodeMaker(variant, Random(seed)).text())
