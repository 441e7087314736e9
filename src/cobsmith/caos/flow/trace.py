"""What one run through a script records."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from enum import StrEnum
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from cobsmith.caos.classifier import Classifier
from cobsmith.caos.flow.state import Slot
from cobsmith.caos.flow.values import Agent, Value
from cobsmith.caos.syntax.tree import Call, Command
from cobsmith.diagnostics import Severity
from cobsmith.sourcetext import TextEdit


class RiskKind(StrEnum):
    """The value is the name of the rule that reports it."""

    NULL_AGENT = "null-agent"
    NO_OWNER = "owner-missing"
    WRONG_TYPE = "wrong-type"
    BAD_VALUE = "bad-value"
    MISSING_PART = "missing-part"
    WRONG_AGENT_KIND = "wrong-agent-kind"
    FRAME = "sprite-frames"
    CANNOT_WAIT = "cannot-wait"
    ENDLESS_LOOP = "endless-loop"
    CALL_STACK = "call-stack"
    SCRIPT_IN_USE = "script-in-use"
    NEVER_RUNS = "script-never-runs"
    SLIP = "suspicious-code"


class Cause(NamedTuple):
    """The command behind a risk, and the words that follow its name in the message."""

    call: Call
    words: str


def caused_by(call: Call | None, words: str) -> Cause | None:
    return None if call is None else Cause(call, words)


class Risk(NamedTuple):
    """A way in which a command can fail."""

    kind: RiskKind
    severity: Severity
    command: Command
    call: Call
    """The command, or the value in it that fails."""
    message: str
    remedy: str | None = None
    cause: Cause | None = None
    fix: tuple[TextEdit, ...] = ()


class FrameUse(NamedTuple):
    """Whether these frames exist depends on a file, which the analysis does not have."""

    command: Command
    sprite: str
    certain: int
    """Whenever the command runs, it shows this frame or a later frame."""
    possible: int
    """It can show this frame."""
    cause: Cause | None


class Write(NamedTuple):
    agent: Agent | None
    """None for a slot of the script or of the world."""
    slot: Slot
    value: Value
    command: Command
    always: bool
    """Whether no test lies between the agent's creation and this."""


class Read(NamedTuple):
    """The first reading of a variable. Of a `va`, only a reading before it is set."""

    agent: Agent | None
    slot: Slot
    command: Command
    call: Call


class Made(NamedTuple):
    """An agent is created or, in the first two games, is given its classifier."""

    command: Command
    agent: Agent


class Killed(NamedTuple):
    command: Command
    agent: Agent
    conditional: bool
    """Whether a test lies between finding the agent and killing it."""


class Sent(NamedTuple):
    """A message, or a `call` of one of OWNR's scripts."""

    command: Command
    agent: Agent
    event: int | None
    always: bool
    parameters: tuple[int, ...]
    """The types of `_p1_` and `_p2_`."""


class Resolved(NamedTuple):
    """The arguments of a call that names a classifier or a file by way of a variable."""

    call: Call
    values: tuple[Value, ...]


class Seen(NamedTuple):
    """The value of a variable that is being watched."""

    value: Value


class Opaque(NamedTuple):
    """Code that the analysis cannot follow, which may change anything."""


Entry = Command | Risk | FrameUse | Write | Read | Made | Killed | Sent | Resolved | Seen | Opaque
"""A command is an entry for each time that the second pass comes to it."""

_E = TypeVar("_E")


class Trace:
    def __init__(self, entries: Iterable[Entry]) -> None:
        self._by_type: dict[type, list[Any]] = defaultdict(list)
        for entry in entries:
            self._by_type[type(entry)].append(entry)

    def of(self, kind: type[_E]) -> list[_E]:
        return self._by_type.get(kind, [])

    def risks(self) -> Iterator[Risk]:
        """Each risk once. What fails on only some of the ways to its line is no error."""
        visits = self._visits(risk.command for risk in self.of(Risk))
        alike: dict[tuple[RiskKind, Call], list[Risk]] = defaultdict(list)
        for risk in self.of(Risk):
            alike[risk.kind, risk.call].append(risk)
        for risks in alike.values():
            worst = min(risks, key=lambda risk: list(Severity).index(risk.severity))
            failures = sum(risk.severity is worst.severity for risk in risks)
            if failures >= visits[worst.command]:
                yield worst
            elif worst.severity is Severity.ERROR:
                yield worst._replace(severity=Severity.WARNING, fix=())
            else:
                yield worst._replace(fix=())

    def frames(self) -> Iterator[FrameUse]:
        """One use for each command and sprite."""
        visits = self._visits(use.command for use in self.of(FrameUse))
        alike: dict[tuple[Command, str], list[FrameUse]] = defaultdict(list)
        for use in self.of(FrameUse):
            alike[use.command, use.sprite].append(use)
        for (command, _), uses in alike.items():
            certain = min(use.certain for use in uses) if len(uses) >= visits[command] else 0
            yield max(uses, key=lambda use: use.possible)._replace(certain=certain)

    def _visits(self, commands: Iterable[Command]) -> Counter[Command]:
        """How often the analysis came to each of `commands`."""
        return Counter(filter(set(commands).__contains__, self.of(Command)))

    @cached_property
    def resolved(self) -> dict[Call, list[tuple[Value, ...]]]:
        """For each call, its arguments each time that the analysis came to it."""
        found: dict[Call, list[tuple[Value, ...]]] = defaultdict(list)
        for call, values in self.of(Resolved):
            found[call].append(values)
        return found


def classifier_of(values: Iterable[Value]) -> Classifier:
    """With 0, which matches anything, for a number that is not known."""
    return Classifier(*(0 if value.assumed else value.integer or 0 for value in values))
