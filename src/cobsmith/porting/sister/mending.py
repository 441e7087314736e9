"""One script on its way to the sister game: the edits that it gets, each with its note.

The author's text stays as it is, apart from the commands that are replaced and the comments that
say why.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cobsmith.addon.script import Script
from cobsmith.caos.classifier import ScriptRole
from cobsmith.caos.syntax.tree import Call, Command, ScriptSlice
from cobsmith.porting.notes import TODO, Fit, Note
from cobsmith.profiles.games import Game
from cobsmith.sourcetext import SourceText, TextEdit, apply_edits


class Use(NamedTuple):
    """A command or a value, and the command that it stands in."""

    call: Call
    command: Command
    script: ScriptSlice


class _Pending(NamedTuple):
    note: Note
    command: Command


class Mending:
    def __init__(self, script: Script, source: Game, target: Game) -> None:
        self.script = script
        self.source = source
        self.target = target
        self._text = script.facts.program.source
        self._above: dict[Command, list[str]] = {}
        self._instead: dict[Command, Sequence[str]] = {}
        self._edits: list[TextEdit] = []
        self._notes: list[_Pending] = []

    @property
    def slices(self) -> list[ScriptSlice]:
        """The scripts that the game runs. An injector never reads past an `rscr`."""
        slices = self.script.facts.program.scripts
        ends = (n for n, each in enumerate(slices) if each.role is ScriptRole.REMOVE)
        return slices[: next(ends, None)] if self.script.role is ScriptRole.FILE else slices

    def uses(self) -> Iterator[Use]:
        for script in self.slices:
            for command in script.commands:
                if command.complete:
                    yield from (Use(call, command, script) for call in command.calls())

    def note(self, command: Command, fit: Fit, rule: str, message: str) -> None:
        """Hand work also gets its mark in the script."""
        if fit is Fit.TODO:
            self.insert(command, [f"* {TODO} {' '.join(message.split())}"])
        self._notes.append(_Pending(Note(fit, rule, message), command))

    def insert(self, command: Command, lines: Sequence[str]) -> None:
        self._above.setdefault(command, []).extend(lines)

    def replace(self, command: Command, lines: Sequence[str]) -> None:
        self._instead[command] = lines

    def respell(self, call: Call, code: str) -> None:
        """Replace a value within its command."""
        self._edits.append(TextEdit(call.start, call.end, code))

    def drop(self, command: Command, rule: str, message: str) -> None:
        self.replace(command, [f"* Left out: {command.code}"])
        self.note(command, Fit.DROPPED, rule, message)

    def finish(self) -> tuple[str, list[Note]]:
        """The new text, and the notes with their lines in it."""
        whole = {command: self._edit(command) for command in {*self._above, *self._instead}}
        within = [
            edit
            for edit in self._edits
            if not any(each.start <= edit.start < each.end for each in self._instead)
        ]
        edits = [*whole.values(), *within]
        mended = SourceText(apply_edits(self._text.text, edits))
        notes = []
        for note, command in self._notes:
            earlier = (edit for edit in edits if edit.start < command.start)
            start = command.start + sum(len(new) - (end - at) for at, end, new in earlier)
            added = whole[command].replacement if command in whole else ""
            # A to-do is reported at its mark, and any other note at the first line of the change.
            mark = added.find(" ".join(note.message.split())) if note.fit is Fit.TODO else -1
            start += mark if mark >= 0 else len(added) - len(added.lstrip())
            notes.append(note._replace(line=mended.position(start).line))
        return mended.text, sorted(notes, key=lambda note: note.line)

    def _edit(self, command: Command) -> TextEdit:
        """A comment needs a line to itself, wherever the author has put the command."""
        text, newline = self._text, self._text.newline
        before = text.text[text.offset(text.position(command.start).line) : command.start]
        indent = before[: len(before) - len(before.lstrip())]
        lines = [*([""] if before.strip() else []), *self._above.get(command, ())]
        if command not in self._instead:
            return TextEdit(command.start, command.start, (newline + indent).join([*lines, ""]))
        lines += self._instead[command]
        after = text.text[command.end : text.line_end(command.end)]
        if lines[-1].startswith("*") and after.strip():
            lines.append("")
        return TextEdit(command.start, command.end, (newline + indent).join(lines))
