"""Well-formed CAOS from choices, with any command of the table.

Changed text seldom compiles, and neither the flow analysis nor the porter looks at a script that
does not. The literals are few, so that commands often speak of the same variable or class.
"""

from collections.abc import Iterator
from functools import cache

from cobsmith.caos.commands import (
    SCRIPT,
    SUBROUTINE,
    ArgumentType,
    NameRole,
    Nesting,
    Signature,
    table_for,
)
from cobsmith.profiles.games import Variant
from fuzz.choices import Choices

_Name = tuple[str, Signature]

_OWN_CLASS = "2 6 210"
_CLASSES = (_OWN_CLASS, "2 13 211", "2 6 0", "0 0 0", "4 1 0", "3 1 5", "2 1 1")
_EVENTS = (1, 9, 0, 2, 3, 4, 5, 6, 7, 8, 10, 12, 16, 17, 22, 50, 64, 92, 255)
_INTEGERS = (
    *("0", "1", "2", "3", "-1", "4", "5", "8", "9", "10", "32", "64", "67", "100", "255", "256"),
    *("-30", "900", "3000", "65536", "34001408", "2147483647", "-2147483648", "4294967295"),
)
_FLOATS = ("0.0", "0.5", "-1.5", "9" * 40 + ".0")
_STRINGS = ('"toys"', '""', '"CreatorX"', '"0 1 255"', '"a\\n\\"* endm"', '"12"', '"open"')
_OPERATORS = ("eq", "ne", "gt", "lt", "ge", "le")
_LABEL = "help"
_LITERALS = {
    ArgumentType.LABEL: (_LABEL,),
    ArgumentType.BYTES: ("[0 1 255]", "[]", "[9]", "[255]", "[0 1 255 7]"),
    ArgumentType.TOKEN: ("toys", "huge", "none", "1234", "a-b."),
    ArgumentType.TEXT: ("[Hi]", "[]", '[some "b" \\ * endm]'),
    ArgumentType.ANIMATION: ("[012R]", "[]", "[9]", "[R]", "[0R1]", "[010203]"),
    ArgumentType.PICTURE: ("A|B",),
}
_USUAL = (
    *("setv", "setv", "setv", "doif", "targ", "addv", "rndv", "pose", "anim", "wait", "kill"),
    *("mvto", "mesg writ", "loop", "reps", "enum", "gsub", "inst", "stop", "tick", "part", "over"),
    *("seta", "sets", "rtar", "divv", "new: comp", "pat: dull"),
)
_DEEPEST = 3


def scripts(choices: Choices, variant: Variant) -> list[list[str]]:
    """An install script and then event scripts, each as its commands."""
    writer = _Writer(choices, variant)
    written = [[*choices.pick(_openings(variant)), *writer.script()]]
    while choices:
        header = f"scrp {choices.pick(_CLASSES[:1] * 9 + _CLASSES)} {choices.pick(_EVENTS)}"
        written.append([header, *writer.script(), "endm"])
    return written


def typed(written: list[list[str]]) -> str:
    return "".join(f"{command}\n" for script in written for command in script)


def _openings(variant: Variant) -> list[tuple[str, ...]]:
    if not variant.is_classic:
        made = (f'new: {kind} {_OWN_CLASS} "toys" 4 0 500' for kind in ("simp", "comp", "vhcl"))
        return [*((each,) for each in made), ()]
    named = "setv clas 34001408" if variant is Variant.C1 else f"setv cls2 {_OWN_CLASS}"
    kinds = ("simp toys 4 0 500 0", "simp toys 4 0 500 0", "comp toys 4 0 0", "vhcl toys 4 0")
    return [*((f"new: {kind}", named) for kind in kinds), ()]


class _Writer:
    def __init__(self, choices: Choices, variant: Variant) -> None:
        self._choices, self._pick, self._variant = choices, choices.pick, variant
        self._variables = ("va00", "va01", "ov00", "ov01", "_p1_")
        if variant.is_classic:
            self._variables = ("var0", "var1", "obv0", "obv1", "actv", "attr")

    def script(self) -> list[str]:
        commands = list(self._body(0))
        if any(command.endswith(f" {_LABEL}") for command in commands):
            commands += [f"subr {_LABEL}", *self._body(1), "retn"]
        return commands

    def _body(self, depth: int) -> Iterator[str]:
        usual, every = _commands(self._variant)
        while names := self._pick(((), usual, usual, every, every, every, usual, every)):
            name, signature = self._pick(names)
            if signature.nesting is None:
                yield self._call(name, signature, 0)
            elif depth < _DEEPEST:
                yield self._call(name, signature, 0)
                yield from self._body(depth + 1)
                yield from self._rest_of_block(signature.block, depth + 1)

    def _rest_of_block(self, block: str | None, depth: int) -> Iterator[str]:
        names = _endings(self._variant, block)
        while True:
            name, signature = self._pick(names)
            yield self._call(name, signature, 0)
            if signature.nesting is Nesting.CLOSE:
                return
            yield from self._body(depth)
            names = names[:1] if name == "else" else names

    def _call(self, name: str, signature: Signature, depth: int) -> str:
        words, wanted = [name], list(signature.grammar)
        if ArgumentType.POINTS in wanted:
            return f"{name} 0 1 5 5"
        while wanted:
            names = [each.name for each in signature.parameters[-len(wanted) :][:3]]
            if names == ["family", "genus", "species"] and self._pick((True, True, True, False)):
                words.append(self._pick(_CLASSES))
                del wanted[:3]
            else:
                words.append(self._argument(wanted.pop(0), depth + 1))
        if name == "setv" and self._variant.is_classic and _takes_values(self._variant, words[1]):
            words.pop()
        return " ".join(words)

    def _argument(self, wanted: ArgumentType, depth: int) -> str:
        if wanted is ArgumentType.CONDITION:
            return self._condition(depth)
        if wanted in _LITERALS:
            return self._pick(_LITERALS[wanted])
        if depth <= _DEEPEST and self._pick((False, False, False, True)):
            return self._call(*self._pick(_values(self._variant, wanted)), depth)
        return self._pick(self._plain(wanted))

    def _plain(self, wanted: ArgumentType) -> tuple[str, ...]:
        agents = ("ownr", "targ", "from", "norn", "_it_", "pntr")
        if wanted is ArgumentType.VARIABLE:
            return self._variables
        if self._variant.is_classic:
            return (*_INTEGERS, *self._variables * 2, *agents * 2)
        literals = {
            ArgumentType.NUMBER: (*_INTEGERS, *_FLOATS, "rand 0 2", *self._variables),
            ArgumentType.STRING: _STRINGS,
            ArgumentType.AGENT: (*agents, "null"),
            ArgumentType.ANY: ("0", "1", "2", "0.5", '"toys"', "null", "targ"),
        }
        return (*literals[wanted], *self._variables)

    def _condition(self, depth: int) -> str:
        classic = self._variant.is_classic
        kinds = (ArgumentType.NUMBER, ArgumentType.AGENT, ArgumentType.STRING)
        kind = ArgumentType.NUMBER if classic else self._pick(kinds)
        operator = self._pick((*_OPERATORS, "bt", "bf") if classic else _OPERATORS)
        left = self._pick(("", *self._variables[:3])) or self._argument(kind, depth)
        comparison = f"{left} {operator} {self._argument(kind, depth)}"
        joiner = "" if classic else self._pick(("", "", "and", "or"))
        return f"{comparison} {joiner} {self._condition(depth)}" if joiner else comparison


@cache
def _names(variant: Variant, role: NameRole) -> list[_Name]:
    """With a single spelling of each numbered variable."""
    spellings = table_for(variant)[role].signatures
    return list({each.name: (name, each) for name, each in spellings.items()}.values())


@cache
def _commands(variant: Variant) -> tuple[list[_Name], list[_Name]]:
    """The usual commands that can start a statement, and then all such commands."""
    every = {
        name: (name, signature)
        for name, signature in _names(variant, NameRole.COMMAND)
        if signature.nesting in (None, Nesting.OPEN) and signature.block not in (SCRIPT, SUBROUTINE)
    }
    return [every[name] for name in _USUAL if name in every], list(every.values())


@cache
def _endings(variant: Variant, block: str | None) -> list[_Name]:
    """What closes a block, and then what continues it."""
    commands = _names(variant, NameRole.COMMAND)
    return [
        (name, signature)
        for nesting in (Nesting.CLOSE, Nesting.CONTINUE)
        for name, signature in commands
        if (signature.nesting, signature.block) == (nesting, block)
    ]


@cache
def _values(variant: Variant, wanted: ArgumentType) -> list[_Name]:
    if wanted is ArgumentType.VARIABLE:
        return _names(variant, NameRole.VARIABLE)
    return [each for each in _names(variant, NameRole.VALUE) if wanted in each[1].serves_as]


def _takes_values(variant: Variant, variable: str) -> bool:
    """As in `setv cls2 2 6 200`, which has no further value."""
    signature = table_for(variant)[NameRole.VARIABLE].signatures.get(variable.split()[0])
    return signature is not None and not signature.serves_as
