"""The two parts of a CAOS2Pray file, before and after `rscr`, and merging several files' parts."""

import re
from collections.abc import Iterable

from cobsmith.addon.script import SPLITTING_LIMITS
from cobsmith.caos.classifier import ScriptRole
from cobsmith.caos.engine_loader import overlong_comments
from cobsmith.caos.syntax.lexer import Tokens
from cobsmith.caos.syntax.parser import parse
from cobsmith.formats.typed_text import TypedText, with_stand_ins
from cobsmith.profiles.games import Variant
from cobsmith.sourcetext import SourceMap, blanks


class CosFile:
    def __init__(self, source: TypedText) -> None:
        self.source = source
        self._typed = SourceMap.of(source).recoded(with_stand_ins(source.text))
        self._program = parse(source.text, Variant.DS, SPLITTING_LIMITS)
        removers = (s for s in self._program.scripts if s.role is ScriptRole.REMOVE)
        self.remover_start = next((script.start for script in removers), len(source.text))
        self._from_rscr = [s for s in self._program.scripts if s.start >= self.remover_start]
        if not source.text.isascii():
            for token in Tokens(source, Variant.DS, stored=False):
                source.complain_of_characters(token.start, token.end)

    def script(self) -> SourceMap:
        """Everything before `rscr`, comments included."""
        script = self._typed.part(0, self.remover_start)
        return script.edited(overlong_comments(script.text))

    def remove_section(self) -> SourceMap:
        """The code from `rscr` to the first `endm`, without comments or blank lines."""
        scripts = self._from_rscr
        if not scripts:
            return merge([])
        last = next((script for script in scripts if script.closer), scripts[-1])
        if lost := scripts[scripts.index(last) + 1 :]:
            message = "the code from here on follows the remove script, and is left out"
            self.source.warn(lost[0].start, message, 'move it above "rscr"')
        markers = [(s.start, s.body_start) for s in scripts if s.role is ScriptRole.REMOVE]
        code = self._typed.edited(blanks([*self._program.comments, *markers]))
        # The first line loses its indentation, and the other lines keep theirs.
        start = len(code.text) - len(code.text[self.remover_start :].lstrip())
        lines = re.compile(r"(?<![^\n]).*\S").finditer(code.text[start : last.body_end])
        return merge(code.part(start + line.start(), start + line.end()) for line in lines)

    def as_remover(self) -> SourceMap:
        """A file that holds only a remove script. The word `rscr` would break that."""
        return self.remove_section() if self._from_rscr else self.script()


def merge(codes: Iterable[SourceMap]) -> SourceMap:
    """The codes that hold anything, one after another, each starting a line."""
    parts: list[SourceMap | str] = []
    gap = ""
    for code in codes:
        if code.text.strip():
            parts += [gap, code]
            gap = "" if code.text.endswith("\n") else "\n"
    return SourceMap.joined(parts)
