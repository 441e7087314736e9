"""What a rule says, and what the user is given."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from cobsmith.addon.agent import Agent
from cobsmith.addon.script import Script
from cobsmith.diagnostics import NOWHERE, Diagnostic, Location, Severity
from cobsmith.profiles.games import Game
from cobsmith.rules.claim_index import Surroundings
from cobsmith.sourcetext import TextEdit


class Finding(NamedTuple):
    rule: str
    severity: Severity
    """An error means that the game will misbehave."""
    message: str
    locations: tuple[Location, ...]
    """Every place involved."""
    effect: str
    """What the player will see."""
    remedy: str | None = None
    fixable: bool = False
    """Whether there is a safe fix that cobsmith can make."""
    excerpt: str | None = None
    """The line of text at the first place."""
    winner: str | None = None
    """Of a clash, the file that prevails, where that can be known."""

    @property
    def files(self) -> list[str]:
        """Each file that is involved, once."""
        return list(dict.fromkeys(at.file for at in self.locations if at.file))

    def diagnostic(self) -> Diagnostic:
        at = next(iter(self.locations), NOWHERE)
        message = f"{self.message} [{self.rule}]"
        return Diagnostic(message, at, self.remedy, self.severity, self.excerpt)


class SetTag(NamedTuple):
    agent: Agent
    name: str
    value: int


class RenameTag(NamedTuple):
    agent: Agent
    name: str
    new_name: str


class EditScript(NamedTuple):
    script: Script
    edits: tuple[TextEdit, ...]


Fix = SetTag | RenameTag | EditScript


class Listed(str):
    """A message about one name. Findings that differ only in this name become one, with a list.

    Giving each name its own fault, at its own line, lets an author ignore one of the lines.
    """

    before: str
    name: str
    after: str


def listed(before: str, name: object, after: str = "") -> Listed:
    message = Listed(f"{before}{name}{after}")
    message.before, message.name, message.after = before, str(name), after
    return message


class Fault(NamedTuple):
    """What a rule yields. The rule's name, effect and usual severity make it a finding."""

    message: str
    at: Location
    remedy: str | None = None
    severity: Severity | None = None
    also: Sequence[Location] = ()
    fix: Fix | None = None
    excerpt: str | None = None
    winner: str | None = None

    @classmethod
    def of(cls, diagnostic: Diagnostic) -> "Fault":
        message, at, remedy, severity, excerpt = diagnostic
        return cls(message, at, remedy, severity, excerpt=excerpt)


class Question(NamedTuple):
    """What a rule yields when its verdict depends on what else the player has.

    It is answered after the add-on has left memory, perhaps in another process. So `decide` is a
    module's function, or a `partial` of one over plain values.
    """

    keys: Sequence[str]
    """The keys of the claims that `decide` will ask about."""
    decide: Callable[[Surroundings], Iterable[Fault]]
    games: tuple[Game, ...] = ()
    """The games that list the asking agent. That another game lacks a file means nothing."""
