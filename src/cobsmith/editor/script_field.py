"""Text between an add-on and a form, such that what was not changed goes back as it was.

A form has only LF line ends and real characters. An add-on may have CR LF, or UTF-8 in a format
that is meant to be Windows-1252. A C1 or C2 script is one line.
"""

import re
import secrets
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from itertools import accumulate
from typing import NamedTuple

from cobsmith import codepage
from cobsmith.addon.script import Script, with_last_line
from cobsmith.caos.classifier import ScriptRole
from cobsmith.caos.stored_form import to_stored
from cobsmith.errors import FormatError
from cobsmith.profiles.games import Variant
from cobsmith.project.classic import stored_scripts
from cobsmith.sourcetext import LINE_END, SourceMap, SourceText, TextEdit, apply_edits

_WORD = re.compile(r"[^,\s]+|[,\s]")


def new_id() -> str:
    """Random, so that a part made after an undo never takes the id of a part that was undone."""
    return secrets.token_hex(5)


def shown(stored: str) -> str:
    return LINE_END.sub("\n", codepage.readable(stored))


def stored_like(original: str, typed: str) -> str:
    """`typed`, with the line ends and the encoding that `original` has."""
    if typed == shown(original):
        return original
    typed = typed.replace("\n", SourceText(original).newline)
    is_utf8 = codepage.readable(original) != original
    return codepage.decode(typed.encode(errors="replace")) if is_utf8 else typed


def edits_between(before: Sequence[str], after: Sequence[str]) -> Iterator[TextEdit]:
    """The edits that make one text of another. Both are given in pieces, such as lines."""
    starts = [0, *accumulate(map(len, before))]
    for kind, first, last, start, end in SequenceMatcher(None, before, after).get_opcodes():
        if kind != "equal":
            yield TextEdit(starts[first], starts[last], "".join(after[start:end]))


class Original(NamedTuple):
    """A script as it was opened."""

    role: ScriptRole
    text: str
    source: str
    """What the field first showed: in C1 and C2, indented and perhaps with comments."""


@dataclass
class ScriptField:
    """One text area of code. In C1 and C2, what is typed into it may be several scripts."""

    typed: str = ""
    scripts: Sequence[tuple[ScriptRole, SourceMap]] = ()
    """What the add-on stores for it."""
    original: Original | None = None
    id: str = field(default_factory=new_id)

    @classmethod
    def of(cls, script: Script | None, source: str | None = None) -> "ScriptField":
        if script is None:
            return cls()
        return cls().reset(Original(script.role, script.text, source or script.source))

    @property
    def texts(self) -> list[str]:
        return [code.text for _, code in self.scripts]

    def reset(self, original: Original) -> "ScriptField":
        code = SourceMap.of(SourceText(original.source)).respaced(original.text, to_stored)
        return ScriptField(shown(original.source), [(original.role, code)], original, self.id)

    def retyped(self, typed: str, variant: Variant, *, is_remover: bool) -> "ScriptField":
        if self.original and typed == shown(self.original.source):
            return self.reset(self.original)
        text = stored_like(self.original.source if self.original else "", typed)
        code = SourceMap.of(SourceText(text))
        if variant.is_classic:
            scripts = list(stored_scripts(code, variant))
        elif text.strip():
            scripts = [(ScriptRole.FILE, code if is_remover else with_last_line(code))]
        else:
            scripts = []
        if not is_remover and any(role is ScriptRole.REMOVE for role, _ in scripts):
            remedy = "move that code to the remover"
            raise FormatError('this game has no "rscr" section', remedy=remedy)
        for _, stored in scripts:
            codepage.encode(stored.text, "the script")
        return ScriptField(typed, scripts, self.original, self.id)

    def caught_up(self, scripts: Sequence[Script], *, is_remover: bool) -> "ScriptField":
        """This field, now that something other than typing has made `scripts` of its code."""
        texts = [script.text for script in scripts]
        if texts == self.texts:
            return self
        if not scripts:
            return ScriptField(id=self.id)
        variant = scripts[0].variant
        if variant.is_classic and (typed := self._with_comments(texts)) is not None:
            kept = self.retyped(typed, variant, is_remover=is_remover)
            if kept.texts == texts:
                return kept
        if len(scripts) == 1:
            return replace(ScriptField.of(scripts[0]), id=self.id)
        typed = "\n".join(shown(script.source) for script in scripts)
        return self.retyped(typed, variant, is_remover=is_remover)

    def _with_comments(self, texts: Sequence[str]) -> str | None:
        """What was typed, changed in just the words in which `texts` differ from its code."""
        edits, typed = [], self.typed
        for (_, code), text in zip(self.scripts, texts, strict=False):
            for edit in edits_between(_WORD.findall(code.text), _WORD.findall(text)):
                if (traced := code.trace(edit)) is None:
                    return None
                typed = traced[0].text
                edits.append(traced[1])
        return shown(apply_edits(typed, edits))
