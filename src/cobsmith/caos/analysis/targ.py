"""Following `targ` through a script, to learn what each `kill` kills.

Commands are taken in the order of the text. Only objects that were chosen by classifier are
followed, directly or through a variable, and so is `norn`. `kill ownr` and the like say nothing
about a class. `dead` kills the creature that is `targ`.
"""

from collections.abc import Iterator
from typing import NamedTuple

from cobsmith.caos.commands import Nesting
from cobsmith.caos.syntax.tree import Call, Token

_PICKS_ONE = ("rtar", "star", "ttar")
_FINDS_ONE = ("ncls", "pcls", "norn")


class Victims(NamedTuple):
    kill: Call
    chooser: Call
    """The `enum`, `rtar` or relative that found them."""
    conditional: bool


class _Choice(NamedTuple):
    chooser: Call
    tests_before: int
    """How many `doif` blocks were open around it."""


def changes_target(command: Call) -> bool:
    name = command.name
    if name.startswith("new"):
        return name not in ("new: part", "new: bbtx", "new: gene")
    return name in ("targ", "subr", *_PICKS_ONE) or command.signature.block == "enum"


def follow_kills(commands: list[Call]) -> Iterator[Victims]:
    tracker = _Tracker()
    for command in commands:
        if not command.complete:
            continue
        if command.name not in ("kill", "dead"):
            tracker.follow(command)
        elif choice := tracker.victim_of(command):
            yield Victims(command, choice.chooser, any(tracker.tests[choice.tests_before :]))


class _Tracker:
    def __init__(self) -> None:
        self.tests: list[bool] = []
        """For each open `doif`, whether it might spare an object."""
        self._held: dict[str, _Choice | None] = {}
        """What `targ` and each variable hold."""

    def victim_of(self, kill: Call) -> _Choice | None:
        return self.choice_in(kill.arguments[0]) if kill.arguments else self._held.get("targ")

    def choice_in(self, node: Call | Token) -> _Choice | None:
        if not isinstance(node, Call):
            return None
        if node.name in _FINDS_ONE:
            return _Choice(node, len(self.tests))
        return None if node.arguments else self._held.get(node.name)

    def follow(self, command: Call) -> None:
        name, signature, arguments = command.name, command.signature, command.arguments
        opens = signature.nesting is Nesting.OPEN
        if name in _PICKS_ONE or (signature.block == "enum" and opens):
            self._held["targ"] = _Choice(command, len(self.tests)) if name != "econ" else None
        elif name == "targ":
            self._held["targ"] = self.choice_in(arguments[0])
        elif name in ("seta", "setv") and isinstance(arguments[0], Call):
            self._held[arguments[0].name] = self.choice_in(arguments[-1])
        elif changes_target(command):
            self._held["targ"] = None
        elif name == "doif":
            self.tests.append(not _only_tests_existence(command))
        elif name == "endi" and self.tests:
            self.tests.pop()


def _only_tests_existence(doif: Call) -> bool:
    names = {node.name if isinstance(node, Call) else node.text.lower() for node in doif.arguments}
    return "targ" in names and names <= {"targ", "null", "0", "ne", "<>", "gt"}
