"""One version of a script that is being typed. Places in it are offsets in characters."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from cobsmith.caos.syntax.parser import parse
from cobsmith.caos.syntax.tree import Command, Program, ScriptSlice
from cobsmith.limits import DEFAULT_LIMITS, Limits
from cobsmith.profiles.games import Variant
from cobsmith.sourcetext import SourceText


class Stretch(NamedTuple):
    """A part of some file's text."""

    source: SourceText
    start: int
    end: int


class Document:
    """Its text never changes, and is parsed whole only when a question needs that."""

    def __init__(
        self, text: str, variant: Variant, file: str | None = None, limits: Limits = DEFAULT_LIMITS
    ) -> None:
        self.text = text
        self.variant = variant
        self.source = SourceText(text, file)
        self.limits = limits

    @cached_property
    def program(self) -> Program:
        return self.parse(self.text)

    def parse(self, text: str) -> Program:
        return parse(text, self.variant, self.limits)

    def line_start(self, offset: int) -> int:
        return max(self.text.rfind(end, 0, offset) for end in "\r\n") + 1

    def command_at(self, offset: int) -> Command | None:
        """A caret that touches a command's end is on that command."""
        commands = self.program.commands
        index = bisect_right(commands, offset, key=lambda command: command.start) - 1
        return commands[index] if index >= 0 and offset <= commands[index].end else None

    def script_at(self, offset: int) -> ScriptSlice | None:
        return script_at(self.program, offset)

    def commands(self) -> Iterator[tuple[Command, ScriptSlice]]:
        """The commands of every script, with its header."""
        for script in self.program.scripts:
            header = [script.header] if script.header else []
            yield from ((command, script) for command in (*header, *script.commands))

    def lines_with(self, *words: str, caret: int = 0) -> tuple[Program, int]:
        """A program of only the lines that hold one of `words`, and where `caret` falls in it.

        Completion follows every key, and cannot wait for the whole of a long text to be parsed.
        """
        cut = self.line_start(caret)
        above, below = (_lines_with(part, words) for part in (self.text[:cut], self.text[cut:]))
        return self.parse(above + below), len(above)


def script_at(program: Program, offset: int) -> ScriptSlice | None:
    """The last script that starts at or before `offset`."""
    return next((script for script in reversed(program.scripts) if script.start <= offset), None)


def _lines_with(text: str, words: tuple[str, ...]) -> str:
    text = text.replace("\r", "\n")
    lines = zip(text.split("\n"), text.lower().split("\n"), strict=True)
    holds_word = re.compile("|".join(words)).search
    return "".join([f"{line}\n" for line, low in lines if holds_word(low)])
