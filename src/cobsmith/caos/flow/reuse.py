"""Following again only the scripts for which an edit can have changed something.

A trace depends on its script, and on what the knowledge of the add-on told it. So the questions are
noted with their answers, and the trace stands for as long as the answers do.
"""

from collections.abc import Callable
from typing import cast

from cobsmith.caos.classifier import ScriptRole
from cobsmith.caos.flow.knowledge import Knowledge
from cobsmith.caos.flow.trace import Risk, Trace
from cobsmith.caos.flow.walker import follow
from cobsmith.caos.syntax.tree import ScriptSlice
from cobsmith.memo import present_memo


def follow_again(script: ScriptSlice, role: ScriptRole, knowledge: Knowledge) -> Trace:
    """The second pass."""
    if (memo := present_memo()) is None:
        return follow(script, role, knowledge, checking=True)
    # A half-typed command anywhere makes the add-on opaque, which changes most answers. That comes
    # and goes with each word, so a trace is kept for either case.
    key = (follow_again, script, role)
    kept: dict[bool, tuple[Trace, _Witness]] = memo.take(key) or {}
    memo.leave(key, kept)
    earlier = kept.get(knowledge.is_opaque)
    if earlier and earlier[1].agrees_with(knowledge):
        return earlier[0]
    witness = _Witness()
    trace = follow(script, role, cast(Knowledge, _Watched(knowledge, witness)), checking=True)
    if not any(risk.fix for risk in trace.of(Risk)):  # A fix holds offsets.
        kept[knowledge.is_opaque] = trace, witness
    return trace


class _Witness:
    def __init__(self) -> None:
        self.fields: dict[str, object] = {}
        self.answers: dict[tuple[str, tuple[object, ...]], object] = {}
        """By the method and its arguments."""

    def agrees_with(self, knowledge: Knowledge) -> bool:
        return all(getattr(knowledge, name) == was for name, was in self.fields.items()) and all(
            getattr(knowledge, name)(*arguments) == was
            for (name, arguments), was in self.answers.items()
        )


class _Watched:
    """Stands in for the knowledge, and tells a witness all that is read from it."""

    def __init__(self, knowledge: Knowledge, witness: _Witness) -> None:
        self._knowledge = knowledge
        self._witness = witness

    def __getattr__(self, name: str) -> object:
        found = getattr(self._knowledge, name)
        if callable(found):
            found = _noting(name, found, self._witness)
        else:
            self._witness.fields[name] = found
        setattr(self, name, found)  # The next use does not come here, which is far quicker.
        return found


def _noting(name: str, method: Callable[..., object], witness: _Witness) -> Callable[..., object]:
    def ask(*arguments: object) -> object:
        answer = witness.answers[name, arguments] = method(*arguments)
        return answer

    return ask
