"""The one interface behind every way of reaching a running game: send a script, get the reply."""

from typing import NamedTuple, Protocol

from cobsmith import codepage
from cobsmith.caos.classifier import ScriptKey
from cobsmith.errors import CobsmithError, FormatError


class Request(NamedTuple):
    """One script. In Creatures 1 and 2 it is always whole, in stored form, and has no `event`."""

    code: str
    event: ScriptKey | None = None
    """If given, `code` is stored as this event script and not run."""
    scheduled: bool = False
    """Creatures 1 and 2: run it among the world's other scripts, and expect no output."""


class Reply(NamedTuple):
    text: str
    failed: bool = False
    """Whether the route reported an error. Not every route can."""


class Transport(Protocol):
    """`str()` of one names the route for people, as in `TCP at 127.0.0.1:20001`."""

    def send(self, request: Request) -> Reply:
        """Raises `GameAbsentError` or `GameSilentError`, within the time limit."""


class GameAbsentError(CobsmithError):
    """No game is on this route, so nothing was sent."""


class GameSilentError(CobsmithError):
    """Something is on this route, but gave no whole answer. The script may have run."""


def timed_out(route: object, seconds: float) -> GameSilentError:
    return GameSilentError(
        f"the game did not answer within {seconds:g} s over {route}",
        remedy="see whether it is showing a dialog or loading a world, or raise --timeout",
    )


def wire_text(code: str) -> bytes:
    if "\0" in code:
        raise FormatError("the script has a NUL character, which the game would take for its end")
    return codepage.encode(code, "the script")
