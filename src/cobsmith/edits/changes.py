"""Changing a user's files: each change can be shown, and the original is always kept.

Whatever edits sources or compiled add-ons first works out a `FileChange` for each file, touching
nothing. Only `write_changes` writes.
"""

import codecs
from collections.abc import Iterable, Sequence
from difflib import unified_diff
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from cobsmith import codepage
from cobsmith.diagnostics import Location
from cobsmith.errors import located
from cobsmith.files.atomic import write_files
from cobsmith.files.backups import back_up
from cobsmith.files.reading import read_bytes
from cobsmith.limits import DEFAULT_LIMITS, Limits
from cobsmith.sourcetext import LINE_END, TextEdit, apply_edits

_UNICODE_ENCODINGS = ("utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be")


class TextChange(NamedTuple):
    """A file, a script or a tag, before and after."""

    at: Location
    before: str
    after: str

    def unified(self, context: int = 1) -> list[str]:
        """The lines of a unified diff, from its first `@@`."""
        lines = unified_diff(_lines(self.before), _lines(self.after), n=context, lineterm="")
        return list(islice(lines, 2, None))


def _lines(text: str) -> list[str]:
    return LINE_END.split(text.removesuffix("\n").removesuffix("\r")) if text else []


class FileChange(NamedTuple):
    path: Path
    content: bytes
    texts: list[TextChange]
    """What to show the user."""


def edit_text_file(
    path: Path, edits: Iterable[TextEdit], limits: Limits = DEFAULT_LIMITS
) -> FileChange:
    """The file with `edits` made in it. Their offsets are into what `read_text` gives."""
    saved = read_bytes(path, limits)
    with located(str(path)):
        before = codepage.decode_saved(saved)
        after = apply_edits(before, edits)
        content = saved_like(saved, after)
    return FileChange(path, content, [TextChange(Location(str(path)), before, after)])


def saved_like(saved: bytes, text: str) -> bytes:
    """`text` in the encoding of the file `saved`, and with its byte order mark if it has one."""
    original = codepage.decode_saved(saved)
    for encoding in _UNICODE_ENCODINGS:
        body, mark = original.encode(encoding), "\ufeff".encode(encoding)
        lead = saved[: len(saved) - len(body)]
        if saved.endswith(body) and not lead.replace(mark, b""):
            return lead + text.encode(encoding)
    lead = codecs.BOM_UTF8 if saved.startswith(codecs.BOM_UTF8) else b""
    return lead + codepage.encode(text)


def write_changes(changes: Sequence[FileChange]) -> list[Path]:
    """Write the changes, after keeping each original beside its file. Returns those backups."""
    # Through a link, it is the file at the other end that the user means.
    targets = {_followed(change.path): change.content for change in changes}
    backups = back_up(path for path in targets if path.exists())
    try:
        write_files(targets)
    except OSError:
        # Windows may refuse one file that is in use after others have been replaced.
        for path, backup in backups.items():
            if path.read_bytes() == targets[path]:
                backup.replace(path)
            else:
                backup.unlink()
        raise
    return list(backups.values())


def _followed(path: Path) -> Path:
    return path.resolve() if path.is_symlink() else path
