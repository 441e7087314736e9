"""Text between an add-on and a form, such that what was not changed goes back as it was.

A form has only LF line ends and real characters. An add-on may have CR LF, or UTF-8 in a format
that is meant to be Windows-1252. A C1 or C2 script is one line.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from cobsmith import codepage
from cobsmith.addon.script import Script, with_last_line
from cobsmith.caos.classifier import ScriptRole
from cobsmith.errors import FormatError
from cobsmith.profiles.games import Variant
from cobsmith.project.classic import stored_scripts
from cobsmith.sourcetext import LINE_END, SourceMap, SourceText


def shown(stored: str) -> str:
    return LINE_END.sub("\n", codepage.readable(stored))


def stored_like(original: str, typed: str) -> str:
    """`typed`, with the line ends and the encoding that `original` has."""
    if typed == shown(original):
        return original
    typed = typed.replace("\n", SourceText(original).newline)
    is_utf8 = codepage.readable(original) != original
    return codepage.decode(typed.encode(errors="replace")) if is_utf8 else typed


@dataclass
class ScriptField:
    """One text area of code. In C1 and C2, what is typed into it may be several scripts."""

    typed: str = ""
    scripts: Sequence[tuple[ScriptRole, SourceMap]] = ()
    """What the add-on stores for it."""
    original: Script | None = None

    @classmethod
    def of(cls, script: Script | None) -> "ScriptField":
        if script is None:
            return cls()
        return cls(shown(script.source), [(script.role, script.source_map)], script)

    @property
    def texts(self) -> list[str]:
        return [code.text for _, code in self.scripts]

    def retyped(self, typed: str, variant: Variant, *, is_remover: bool) -> "ScriptField":
        if self.original and typed == shown(self.original.source):
            return ScriptField.of(self.original)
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
        return ScriptField(typed, scripts, self.original)
