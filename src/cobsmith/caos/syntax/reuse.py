"""Taking the commands and scripts that an edit did not touch over from the parse before it.

The new text is cut into tokens as ever. A command that had nothing wrong with it, and whose tokens
lie before the first change or after the last, would be read just as it was, so its anchor is moved
into the new text. That spoils the old tree. In return, an untouched script is the same object
after the edit, which lets later steps recall what they made of it. So no answer that is recalled
may hold an offset.
"""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from operator import attrgetter
from typing import NamedTuple

from cobsmith.caos.syntax.lexer import Tokens
from cobsmith.caos.syntax.pieces import Piece
from cobsmith.caos.syntax.tree import Command, Node, ScriptSlice
from cobsmith.sourcetext import shared_length

_Statements = tuple[Node | None, ...]
_SPELLING = attrgetter("trivia", "text", "kind")
_LOOK_AHEAD = 3
"""How many tokens after a command can bear on its reading: the words of the longest name."""


class SoundCommand(NamedTuple):
    command: Command
    """It shares its anchor with no other command."""
    length: int
    """In tokens."""


class Reuse:
    """What one parse takes over from the parse before, and keeps for the next."""

    def __init__(self, tokens: Tokens, earlier: "Reuse | None") -> None:
        self.tokens = tokens
        self.commands: dict[int, SoundCommand] = dict(earlier._moved_to(tokens)) if earlier else {}
        """By the index of the first token."""
        self.scripts: dict[_Statements, ScriptSlice] = {}
        """With their blocks nested."""
        self.earlier_scripts: dict[_Statements, ScriptSlice] = earlier.scripts if earlier else {}

    def keep_command(self, command: Command, first: int, end: int) -> None:
        self.commands[first] = SoundCommand(command, end - first)

    def drop_command(self, command: Command) -> None:
        self.commands.pop(bisect_left(self.tokens.starts, command.offset), None)

    def _moved_to(self, tokens: Tokens) -> Iterator[tuple[int, SoundCommand]]:
        old, new = self.tokens.pieces, tokens.pieces
        head = _shared_tokens(old, new)
        tail = min(_shared_tokens(reversed(old), reversed(new)), min(len(old), len(new)) - head)
        last_before = len(old) if head == len(old) else head - _LOOK_AHEAD
        source, first_after, added = tokens.source, len(old) - tail, len(new) - len(old)
        for first, sound in self.commands.items():
            if first >= first_after:
                index = first + added
            elif first + sound.length <= last_before:
                index = first
            else:
                continue
            anchor = sound.command.anchor
            anchor.source, anchor.offset = source, tokens.starts[index]
            yield index, sound


def _shared_tokens(old: Iterable[Piece], new: Iterable[Piece]) -> int:
    return shared_length(map(_SPELLING, old), map(_SPELLING, new))
