"""CAOS as an add-on stores it, and the way back to where it was typed.

The parser is imported on first use: listing an add-on does not need it.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar

from cobsmith.addon.items import Guarded
from cobsmith.caos.analysis.quick_scan import script_keys
from cobsmith.caos.classifier import ScriptKey, ScriptRole
from cobsmith.diagnostics import Location
from cobsmith.errors import located
from cobsmith.limits import DEFAULT_LIMITS, Limits
from cobsmith.profiles.games import Variant
from cobsmith.sourcetext import SourceMap, SourceText

if TYPE_CHECKING:
    from cobsmith.caos.analysis.facts import Facts

SCRIPT_TAG = re.compile("Script [0-9]+")
"""The PRAY tags whose text goes through the game's loader."""

SPLITTING_LIMITS = replace(DEFAULT_LIMITS, text_bytes=2**63, caos_depth=2**63)
"""For finding where an author's scripts begin and end: what is too big to check still builds."""


class Script(Guarded):
    text: str
    """As stored. In C1 and C2 that is one line, with commas between commands."""
    _READ_ONLY: ClassVar = dict.fromkeys(("text", "source", "events"), "call agent.replace_script")

    def __init__(
        self,
        text: str,
        role: ScriptRole,
        variant: Variant,
        location: Location,
        limits: Limits,
        origin: SourceMap | None = None,
    ) -> None:
        vars(self).update(text=text)
        self.role = role
        self.variant = variant
        self.location = location
        """Its place in the add-on. `location.part` names it there, as in `Script 1`."""
        self.origin = origin
        """For a script just built: the way back to the author's files."""
        self._limits = limits
        self._located: dict[int, Location] = {}

    def __repr__(self) -> str:
        return f"<Script {self.location}>"

    @cached_property
    def source(self) -> str:
        """The text for reading and editing: in C1 and C2, indented with one command to a line."""
        if not self.variant.is_classic:
            return self.text
        from cobsmith.caos.stored_form import to_source

        return to_source(self.text, self.variant, self._limits)

    @cached_property
    def events(self) -> tuple[ScriptKey, ...]:
        """The classifier and event of each event script that this installs."""
        return tuple(script_keys(self.text, self.variant))

    @cached_property
    def facts(self) -> "Facts":
        from cobsmith.caos.analysis.facts import facts_of
        from cobsmith.caos.syntax.scripts import Policy

        with located(self.location.file, self.location.block):
            return facts_of(self.text, self.variant, self._limits, Policy.STORED)

    @cached_property
    def source_map(self) -> SourceMap:
        """From `text` to the author's files, if they are known, and otherwise to `source`."""
        if self.origin:
            return self.origin
        return SourceMap.of(SourceText(self.source, self.location.file)).respaced(self.text)

    def locate(self, offset: int) -> Location:
        """Where `text[offset]` was typed, if that is known, and otherwise its line in `source`."""
        if offset not in self._located:  # Many rules ask about the same commands.
            at = self.source_map.locate(offset)
            if not (self.origin and at.file):
                at = self.location._replace(line=at.line, column=at.column)
            self._located[offset] = at
        return self._located[offset]


def stored_form(text: str, variant: Variant) -> str:
    """Text in either form as the add-on must store it."""
    if not variant.is_classic or not re.search(r"[\r\n]", text):
        return text
    from cobsmith.caos.stored_form import to_stored

    return to_stored(text)


def is_event_script(stored: str, variant: Variant) -> bool:
    """Whether a C1 or C2 script starts with `scrp`. Only its first word is parsed."""
    from cobsmith.caos.syntax.parser import parse
    from cobsmith.caos.syntax.scripts import Policy

    scripts = parse(stored[: len("scrp ")], variant, policy=Policy.INDENTED).scripts
    return any(script.role is ScriptRole.EVENT for script in scripts)


def join_stored(scripts: Sequence[str]) -> str:
    return join_mapped([SourceMap.of(SourceText(text)) for text in scripts]).text


def join_mapped(scripts: Sequence[SourceMap]) -> SourceMap:
    """Several C1 or C2 scripts as one. Only the last `endm` stays, as the game stops there."""
    leading = [s.part(0, len(s.text.removesuffix("endm").rstrip(", "))) for s in scripts[:-1]]
    codes = [code for code in (*leading, *scripts[-1:]) if code.text]
    return SourceMap.joined([part for code in codes for part in (",", code)][1:])


def loses_last_line(text: str) -> bool:
    """Whether the loader of the later games drops the last line, for want of a line end."""
    if text.endswith("\n"):
        return False
    from cobsmith.caos.engine_loader import load

    return load(text, Variant.DS, outline=True).dropped is not None


def with_last_line(script: SourceMap) -> SourceMap:
    """`script`, with a line end added if the loader would drop its last line."""
    if not loses_last_line(script.text):
        return script
    return SourceMap.joined([script, "\r\n" if "\r\n" in script.text else "\n"])
