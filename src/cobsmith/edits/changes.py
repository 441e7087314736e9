"""Changing a user's files: each change can be shown, and the original is always kept.

Whatever edits sources or compiled add-ons first works out a `FileChange` for each file, touching
nothing. Only `write_changes` writes.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from cobsmith import codepage
from cobsmith.addon.agent import Agent
from cobsmith.addon.script import Script
from cobsmith.diagnostics import Location
from cobsmith.edits.diff.matching import LineMatcher, unified
from cobsmith.errors import CobsmithError, located
from cobsmith.files.atomic import backup_name, common_folder
from cobsmith.files.reading import read_bytes
from cobsmith.files.transaction import Transaction, transaction
from cobsmith.limits import DEFAULT_LIMITS, Limits
from cobsmith.sourcetext import LINE_END, SourceMap, SourceText, TextEdit, apply_edits

BY_HAND = "make the change by hand"


class TextChange(NamedTuple):
    """A file, a script or a tag, before and after."""

    at: Location
    before: str
    after: str

    def unified(self, context: int = 1) -> list[str]:
        """The lines of a unified diff, from its first `@@`."""
        before, after = _lines(self.before), _lines(self.after)
        return unified(LineMatcher(before, after), before, after, context, _heading)


def _heading(old: range, new: range) -> str:
    """A lone line has no count, and an empty range names the line before it."""
    places = (str(r.stop) if len(r) == 1 else f"{r.start + bool(r)},{len(r)}" for r in (old, new))
    return "@@ -{} +{} @@".format(*places)


def _lines(text: str) -> list[str]:
    return LINE_END.split(text.removesuffix("\n").removesuffix("\r")) if text else []


def change_scripts(agent: Agent, texts: Mapping[Script, str]) -> list[TextChange]:
    """Give some of an agent's scripts new texts, in memory, and say what changed."""
    agent.replace_scripts(texts)
    # A script that has become blank may be no script any more.
    now = {script.location: script for script in agent.all_scripts}
    return [
        TextChange(old.location, old.source, new.source if (new := now.get(old.location)) else text)
        for old, text in texts.items()
    ]


class FileChange(NamedTuple):
    path: Path
    content: bytes
    texts: list[TextChange]
    """What to show the user."""


class SourceEdits:
    """The edits to make in an author's text files. Only the files in `inputs` are ever touched."""

    def __init__(self, inputs: Iterable[Path], limits: Limits = DEFAULT_LIMITS) -> None:
        self._inputs = set(inputs)
        self._limits = limits
        self._files: dict[Path, tuple[codepage.SavedText, SourceText]] = {}
        self.by_file: defaultdict[Path, list[TextEdit]] = defaultdict(list)
        """Their offsets are into the text that `read` gives."""

    def read(self, file: Path | str | None) -> SourceText | None:
        """The text of a file as it is saved. None if the file is no input."""
        if file is None or (path := Path(file)) not in self._inputs:
            return None
        if path not in self._files:
            with located(str(path)):
                saved = codepage.read_saved(read_bytes(path, self._limits))
            self._files[path] = saved, SourceText(saved.text, str(path))
        return self._files[path][1]

    def keep(self, source: SourceText, *edits: TextEdit) -> None:
        self.by_file[Path(source.file or "")] += edits

    def trace(self, built: SourceMap, edits: Iterable[TextEdit]) -> bool:
        """Keep the edits of a built text as edits of the files. All of them are traced, or none."""
        traced = []
        as_compiled: dict[SourceText, SourceMap] = {}
        for edit in edits:
            found = built.trace(edit)
            if not found or not (saved := self.read(found[0].file)):
                return False
            # A compiler reads a file with its own line ends and encoding, and without a Ctrl-Z.
            typed, (start, end, new) = found
            if typed not in as_compiled:
                whole = SourceMap.of(saved).part(0, len(saved.text.rstrip("\x1a")))
                as_compiled[typed] = whole.recoded(typed.text)
            in_saved = TextEdit(start, end, LINE_END.sub(saved.newline, new))
            if not (found := as_compiled[typed].trace(in_saved)):
                return False
            traced.append(found)
        for source, edit in traced:
            self.keep(source, edit)
        return True

    def changes(self) -> list[FileChange]:
        """Each file keeps its encoding and any byte order mark."""
        changes = []
        for path, edits in self.by_file.items():
            saved, at = self._files[path][0], Location(str(path))
            try:
                after = apply_edits(saved.text, edits)
            except ValueError:
                message = "its agents share text that they need changed in different ways"
                raise CobsmithError(message, at, BY_HAND) from None
            if after != saved.text:
                with located(at.file):
                    content = saved.encode(after)
                changes.append(FileChange(path, content, [TextChange(at, saved.text, after)]))
        return changes


def write_changes(
    changes: Sequence[FileChange], within: Transaction | None = None, *, remove: Sequence[Path] = ()
) -> list[Path]:
    """Write the changes and remove files, keeping each original beside its file.

    Returns those backups. A caller that read the files in a transaction passes it as `within`.
    """
    paths = [*(change.path for change in changes), *remove]
    if not paths:
        return []
    if within is None:
        with transaction(common_folder(paths)) as change:
            return write_changes(changes, change, remove=remove)
    targets = contents_of(changes) | dict.fromkeys(remove)
    backups = {backup_name(path): path.read_bytes() for path in targets if path.exists()}
    within.write(backups | targets)
    return list(backups)


def contents_of(changes: Iterable[FileChange]) -> dict[Path, bytes]:
    """What to write where. Through a link, it is the file at the other end that the user means."""
    return {_followed(change.path): change.content for change in changes}


def _followed(path: Path) -> Path:
    return path.resolve() if path.is_symlink() else path
