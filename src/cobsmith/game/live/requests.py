"""An add-on's scripts as the requests that an Injector would send, in its order.

Scripts are cut at their markers and not at the commands that the parser knows, since a newer engine
may know more.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from cobsmith.addon.script import Script
from cobsmith.caos.classifier import ScriptKey, ScriptRole
from cobsmith.caos.commands import SCRIPT
from cobsmith.caos.engine_loader import load
from cobsmith.diagnostics import Location
from cobsmith.errors import FormatError
from cobsmith.game.live.transports.base import Request, wire_text
from cobsmith.sourcetext import TextEdit, apply_edits


class Passage(NamedTuple):
    """The text between one marker and the next."""

    start: int
    """Its offset in the script."""
    code: str
    """With spaces for its comments, so that offsets still hold."""
    key: ScriptKey | None
    """Set for an event script."""
    after_rscr: bool


class Step(NamedTuple):
    request: Request
    script: Script
    passages: list[Passage]
    """Those that the request may have come from."""

    @property
    def location(self) -> Location:
        if not self.passages:
            return self.script.location
        start, code, *_ = self.passages[0]
        return self.script.locate(start + len(code) - len(code.lstrip()))

    @property
    def is_event(self) -> bool:
        return self.request.event is not None or self.script.role is ScriptRole.EVENT


def injection_steps(scripts: Iterable[Script]) -> list[Step]:
    return _sendable(step for script in scripts for step in _injecting(script))


def removal_steps(scripts: Iterable[Script]) -> list[Step]:
    """Of a script that is laid out like a .cos file, only what follows `rscr`."""
    return _sendable(step for script in scripts for step in _removing(script))


def _injecting(script: Script) -> Iterator[Step]:
    if script.variant.is_classic:
        yield _as_stored(script)
        return
    by_key: dict[ScriptKey | None, list[Passage]] = {}
    for passage in _passages(script):
        if not passage.after_rscr:
            by_key.setdefault(passage.key, []).append(passage)
    loaded = load(script.text, script.variant)
    for each in (*loaded.events, *loaded.installs):
        yield Step(Request(each.code, each.key), script, by_key.get(each.key, []))


def _removing(script: Script) -> Iterator[Step]:
    """The remove button compiles its text whole, so a comment there ends with its line."""
    if script.variant.is_classic:
        yield _as_stored(script)
        return
    passages = [p for p in _passages(script) if p.after_rscr or script.role is not ScriptRole.FILE]
    lines = (line.strip() for passage in passages for line in passage.code.split("\n"))
    if passages:
        yield Step(Request(" ".join(filter(None, lines))), script, passages)


def _as_stored(script: Script) -> Step:
    return Step(Request(script.text, scheduled=True), script, list(_passages(script)))


def _passages(script: Script) -> Iterator[Passage]:
    program = script.facts.program
    blanks = [TextEdit(c.start, c.end, " " * (c.end - c.start)) for c in program.comments]
    text = apply_edits(program.text, blanks)
    markers = [command for command in program.commands if command.signature.block == SCRIPT]
    start, key, after_rscr = 0, None, False
    for marker in [*markers, None]:
        code = text[start : marker.start if marker else None]
        if key or code.strip():
            yield Passage(start, code, key, after_rscr)
        if marker:
            numbers = marker.integers(0, 4) if marker.name == "scrp" else None
            start, key = marker.end, ScriptKey(*numbers) if numbers else None
            after_rscr |= marker.name == "rscr"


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
