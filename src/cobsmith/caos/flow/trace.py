"""What one run through a script records."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple, TypeVar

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


@dataclass(slots=True)
class Write:
    agent: Agent | None
    """None for a slot of the script or of the world."""
    slot: Slot
    value: Value
    """Without its examples, which mean nothing in another script."""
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


Entry = Risk | FrameUse | Write | Read | Made | Killed | Sent | Resolved | Seen | Opaque

_E = TypeVar("_E")


class Trace:
    """A long add-on keeps tens of thousands of these, so each is small."""

    __slots__ = ("_entries", "_resolved", "_visits")

    def __init__(self, entries: tuple[Entry, ...], visits: Sequence[Command]) -> None:
        """`visits` has a command for each time that the second pass came to it."""
        self._entries = entries
        self._visits = visits
        self._resolved: dict[Call, list[tuple[Value, ...]]] | None = None

    def of(self, kind: type[_E]) -> list[_E]:
        return [entry for entry in self._entries if type(entry) is kind]

    def risks(self) -> Iterator[Risk]:
        """Each risk once. What fails on only some of the ways to its line is no error."""
        alike: dict[tuple[RiskKind, Call], list[Risk]] = defaultdict(list)
        for risk in self.of(Risk):
            alike[risk.kind, risk.call].append(risk)
        visits = Counter(self._visits) if alike else {}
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
        alike: dict[tuple[Command, str], list[FrameUse]] = defaultdict(list)
        for use in self.of(FrameUse):
            alike[use.command, use.sprite].append(use)
        visits = Counter(self._visits) if alike else {}
        for (command, _), uses in alike.items():
            certain = min(use.certain for use in uses) if len(uses) >= visits[command] else 0
            yield max(uses, key=lambda use: use.possible)._replace(certain=certain)

    @property
    def resolved(self) -> dict[Call, list[tuple[Value, ...]]]:
        """For each call, its arguments each time that the analysis came to it."""
        if self._resolved is None:
            self._resolved = defaultdict(list)
            for call, values in self.of(Resolved):
                self._resolved[call].append(values)
        return self._resolved


def classifier_of(values: Iterable[Value]) -> Classifier:
    """With 0, which matches anything, for a number that is not known."""
    return Classifier(*[0 if value.assumed else value.integer or 0 for value in values])
