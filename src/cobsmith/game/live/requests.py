"""An add-on's scripts as the requests that an Injector would send, in its order."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import dropwhile, takewhile
from typing import NamedTuple

from cobsmith.addon.script import Script
from cobsmith.caos.classifier import ScriptKey, ScriptRole
from cobsmith.caos.engine_loader import load
from cobsmith.caos.syntax.tree import ScriptSlice
from cobsmith.diagnostics import Location
from cobsmith.errors import FormatError
from cobsmith.game.live.transports.base import Request, wire_text
from cobsmith.sourcetext import apply_edits, blanks


class Step(NamedTuple):
    request: Request
    script: Script
    slices: list[ScriptSlice]
    """The parts of the script that the request may have come from."""

    @property
    def location(self) -> Location:
        if not self.slices:
            return self.script.location
        first = self.slices[0]
        return self.script.locate(first.body[0].start if first.body else first.body_start)

    @property
    def is_event(self) -> bool:
        return self.request.event is not None or self.script.role is ScriptRole.EVENT


def bodies(script: Script, slices: Iterable[ScriptSlice]) -> Iterator[tuple[int, str]]:
    """The offset and the code of each slice, with spaces for its comments."""
    code = apply_edits(script.text, blanks(script.facts.program.comments))
    return ((each.body_start, code[each.body_start : each.body_end]) for each in slices)


def injection_steps(scripts: Iterable[Script]) -> list[Step]:
    return _sendable(step for script in scripts for step in _injecting(script))


def removal_steps(scripts: Iterable[Script]) -> list[Step]:
    """Of a script that is laid out like a .cos file, only what follows `rscr`."""
    return _sendable(step for script in scripts for step in _removing(script))


def _injecting(script: Script) -> Iterator[Step]:
    if script.variant.is_classic:
        yield _as_stored(script)
        return
    by_key: defaultdict[ScriptKey | None, list[ScriptSlice]] = defaultdict(list)
    for each in takewhile(_is_no_remover, script.facts.program.scripts):
        by_key[each.key].append(each)
    loaded = load(script.text, script.variant)
    for found in (*loaded.events, *loaded.installs):
        yield Step(Request(found.code, found.key), script, by_key[found.key])


def _removing(script: Script) -> Iterator[Step]:
    """The remove button compiles its text whole, so a comment there ends with its line."""
    if script.variant.is_classic:
        yield _as_stored(script)
        return
    slices = script.facts.program.scripts
    if script.role is ScriptRole.FILE:
        slices = list(dropwhile(_is_no_remover, slices))
    if slices := [each for each in slices if each.body or each.key]:
        lines = (line.strip() for _, code in bodies(script, slices) for line in code.split("\n"))
        yield Step(Request(" ".join(filter(None, lines))), script, slices)


def _as_stored(script: Script) -> Step:
    return Step(Request(script.text, scheduled=True), script, script.facts.program.scripts)


def _is_no_remover(script: ScriptSlice) -> bool:
    return script.role is not ScriptRole.REMOVE


def _sendable(steps: Iterable[Step]) -> list[Step]:
    """Find a character that cannot be sent before the first script has gone."""
    checked = list(steps)
    for step in checked:
        try:
            wire_text(step.request.code)
        except FormatError as error:
            error.diagnostics = [d._replace(at=step.location) for d in error.diagnostics]
            raise
    return checked
