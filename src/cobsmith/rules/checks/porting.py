"""The rule about the hand work that a port has left."""

from collections.abc import Iterator

from cobsmith.diagnostics import Severity
from cobsmith.porting.notes import marks_in
from cobsmith.rules.findings import Fault
from cobsmith.rules.registry import CODE, PRAY_GAMES, rule
from cobsmith.rules.subjects import Code


@rule(
    "port-todo",
    Severity.WARNING,
    on=CODE,
    games=PRAY_GAMES,
    effect="the ported agent does less than its original, or stops with an error box",
)
def port_todo(code: Code) -> Iterator[Fault]:
    """A ported script still has a `* TODO(port):` comment.

    `cobsmith port` leaves this mark where the original does something that has no counterpart in
    the new game. Write what is missing, or decide to do without it, and then delete the mark.
    """
    for script in code.everything:
        for offset, reason in marks_in(script.text):
            message = f"hand work is left: {reason}" if reason else "hand work is left"
            yield Fault(message, script.locate(offset), "deal with it, and delete the mark")
