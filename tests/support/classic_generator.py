"""Random classic add-ons, made from the table of commands, so that they parse but make no sense."""

from random import Random

from cobsmith.caos.classifier import Classifier
from cobsmith.caos.commands import NameRole, table_for
from cobsmith.profiles.games import Game, Variant

CLASSES = (Classifier(2, 13, 200), Classifier(2, 6, 201), Classifier(3, 3, 202))
_EVENTS = (0, 1, 1, 2, 3, 4, 5, 6, 7, 9, 9, 12, 17, 200)
_NUMBERS = (0, 0, 1, 1, 2, 3, 4, 7, 8, 35, 64, 199, 255, 3000, -1, -20)
_USUAL = (
    *("setv", "setv", "setv", "addv", "divv", "rndv", "targ", "targ", "pose", "anim", "base"),
    *("part", "wait", "over", "tick", "mvto", "mvby", "mesg writ", "kill", "bhvr", "inst", "snde"),
)
_AGENTS = ("targ", "ownr", "from", "norn", "pntr", "carr", "objp")
_VARIABLES = ("var0", "var1", "var2", "obv0", "obv1")
_WRITTEN = {"token": "abcd", "text": "[Hi]", "label": "sub0", "pict": "A|B", "points": "1 2"}


def names_of(variant, role):
    """Each signature by its first spelling."""
    found = {}
    for spelling, signature in table_for(variant)[role].signatures.items():
        found.setdefault(signature, spelling)
    return {spelling: signature for signature, spelling in found.items()}


def classifying(variant, old):
    return f"setv clas {old.packed}" if variant is Variant.C1 else f"setv cls2 {old}"


class Generator:
    def __init__(self, seed, game, without=()):
        """`without` are names to leave out."""
        self._random, self._variant = Random(seed), Game(game).variant
        self._names = {
            role: {n: s for n, s in names_of(self._variant, role).items() if n not in without}
            for role in NameRole
        }
        commands = self._names[NameRole.COMMAND]
        self._plain = [name for name, each in commands.items() if not each.block]

    def scripts(self):
        made = ",".join(self._creation(old) for old in CLASSES[: self._random.randint(1, 3)])
        keys = {(self._pick(CLASSES), self._pick(_EVENTS)) for _ in range(4)}
        events = [f"scrp {old} {event},{self._script()}" for old, event in sorted(keys)]
        return [f"inst,{made},{self._script()}", *events]

    def _pick(self, choices):
        return self._random.choice(choices)

    def _script(self):
        return f"{self._block(2)},stop,subr sub0,{self._block(1)},retn,endm"

    def _creation(self, old):
        first = self._pick((0, 0, 2, "var0"))
        if old.family == 3:
            start = f"new: {self._pick(('comp abcd 6 0 0', 'vhcl abcd 6 0'))}"
            rest = "new: part 0 0 0 0 99,new: part 1 2 2 4 100,spot 0 0 0 9 9,spot 1 9 0 20 9"
            rest += f",knob 0 0,knob 3 0,knob {self._pick((2, 5))} {self._pick((0, 1))}"
        else:
            start = f"new: simp abcd {self._pick((1, 4, 8))} {first} 500 0"
            rest = f"bhvr {self._random.randint(0, 4)} {self._pick((0, 1, 7, 65))}"
        attributes = f"setv attr {self._pick((0, 4, 36, 67, 71, 199))}"
        return ",".join([start, classifying(self._variant, old), attributes, rest])

    def _block(self, depth):
        return ",".join(self._statement(depth) for _ in range(self._random.randint(1, 5)))

    def _statement(self, depth):
        roll = self._random.random()
        if roll < 0.05:
            return self._creation(self._pick(CLASSES))
        if roll < 0.75 or not depth:
            name = self._pick(_USUAL if roll < 0.5 else self._plain)
            return self._command(name)
        body = self._block(depth - 1)
        return self._pick(
            (
                f"doif {self._test()},{body},endi",
                f"doif {self._test()},{body},else,{self._command('targ')},endi",
                f"reps {self._value()},{body},repe",
                f"loop,{body},untl {self._test()}",
                f"loop,{body},ever",
                f"enum {self._classifier()},{body},next",
                f"rtar {self._classifier()},{body}",
                f"gsub sub0,{body}",
            )
        )

    def _classifier(self):
        return self._pick((*CLASSES, "4 0 0", "2 6 0", "2 0 0", "2 6 1", "2 1 1"))

    def _test(self):
        operator = self._pick(("eq", "eq", "ne", "ne", "gt", "lt", "ge", "le", "bt", "bf"))
        return f"{self._value()} {operator} {self._value()}"

    def _command(self, name):
        if name != "setv":
            return self._call(NameRole.COMMAND, name)
        target = self._variable()
        takes_no_value = target.startswith(("cls2", "puhl", "pupt"))
        return f"setv {target}" if takes_no_value else f"setv {target} {self._value()}"

    def _variable(self):
        if self._random.random() < 0.7:
            return self._pick(_VARIABLES)
        return self._call(NameRole.VARIABLE, self._pick([*self._names[NameRole.VARIABLE]]))

    def _value(self):
        roll = self._random.random()
        if roll < 0.12:
            return self._call(NameRole.VALUE, self._pick([*self._names[NameRole.VALUE]]))
        return str(self._pick(_AGENTS if roll < 0.22 else _VARIABLES if roll < 0.5 else _NUMBERS))

    def _call(self, role, name):
        kinds = (parameter.type for parameter in self._names[role][name].parameters)
        return " ".join([name, *map(self._argument, kinds)])

    def _argument(self, kind):
        if kind == "anim":
            return self._pick(("[012]", "[0123R]", "[789]", "[]"))
        if kind == "agent":
            return self._pick(_AGENTS + _VARIABLES)
        return self._variable() if kind == "var" else _WRITTEN.get(kind) or self._value()
