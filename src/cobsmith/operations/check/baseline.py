"""The findings that a repository has agreed to live with, so that only new findings count.

A known finding is recognised by its rule, its severity, its file, the code on its line, and the
names and numbers in its message. Line numbers, spacing and the message's wording play no part, and
neither does the folder of the checkout. Each entry excuses one finding, so a copy of a faulty line
is new. Findings are matched before they are merged, while each is about one line.
"""

import json
import os
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from cobsmith.diagnostics import Location
from cobsmith.errors import CobsmithError, FormatError
from cobsmith.files.atomic import write_file
from cobsmith.files.names import find_ignoring_case, name_key, whole_path
from cobsmith.files.reading import read_text
from cobsmith.files.recovery import folder_of
from cobsmith.limits import Limits
from cobsmith.remedies import Means, by, joined
from cobsmith.rules.findings import Finding
from cobsmith.sourcetext import LINE_END

BASELINE_VERSION = 1

_LONGEST_CODE = 200
_POSITION = re.compile(r",? (?:(?:on|at|in|from) )?(?:lines?|column|offset) [0-9]+|(?<=\w):[0-9:]+")
_PARTICULAR = re.compile(r'"[^"]*"|\w+(?:\.\w+)+|\w*[0-9]\w*')


class Entry(NamedTuple):
    """A known finding, in one of the files that it involves."""

    file: str
    """With forward slashes. It stands for every path that ends so."""
    rule: str
    severity: str
    code: str
    """Empty for a finding about the whole file."""
    message: str


class BaselineResult(NamedTuple):
    file: Path
    known: int
    """The faults that were left out of the report. Each line counts by itself."""
    gone: int
    """The entries that excused nothing."""
    renewed: bool


def read_baseline(file: Path, limits: Limits) -> list[Entry]:
    at = Location(str(file))
    if not file.exists():
        raise CobsmithError("there is no such baseline", at, by(Means.BASELINE, "write it"))
    remedy = joined(", ", "restore it, or delete it", by(Means.BASELINE, "and write it anew"))
    try:
        stored = json.loads(read_text(file, limits))
        if (version := stored["version"]) > BASELINE_VERSION:
            message = f"this baseline has format version {version}, from a newer cobsmith"
            raise FormatError(message, at, "upgrade cobsmith")
        return [_entry(each, n, at, remedy) for n, each in enumerate(stored["known"], 1)]
    except json.JSONDecodeError as error:
        place = at._replace(line=error.lineno, column=error.colno)
        raise FormatError(f"this is not valid JSON: {error.msg}", place, remedy) from None
    except (AttributeError, KeyError, TypeError, ValueError, RecursionError):
        message = 'this is not a baseline, which has a number "version" and a list "known"'
        raise FormatError(message, at, remedy) from None


def _entry(stored: dict[str, object], number: int, at: Location, remedy: str) -> Entry:
    """Other keys, such as a reason that was typed in, would be lost when the file is renewed."""
    for key in (*Entry._fields, *stored):
        if key not in Entry._fields:
            raise FormatError(f'entry {number} has the unknown key "{key}"', at, remedy)
        if not isinstance(stored.get(key), str):
            raise FormatError(f'entry {number} needs text for "{key}"', at, remedy)
    return Entry(*(str(stored[key]) for key in Entry._fields))


def write_baseline(file: Path, entries: Sequence[Entry]) -> None:
    """Sorted, with a line for each entry, so that version control shows what came and went."""
    lines = ",".join(f"\n    {json.dumps(entry._asdict())}" for entry in sorted(entries))
    text = f'{{\n  "version": {BASELINE_VERSION},\n  "known": [{lines}\n  ]\n}}\n'
    write_file(file, text.encode())


class Baseline:
    """The entries of a baseline file, as one run of `check` over `paths` uses them up.

    Files are stored from `root`, or else from the folder that holds all of `paths`.
    """

    def __init__(
        self, file: Path, paths: Sequence[Path], root: Path | None, limits: Limits, *, renew: bool
    ) -> None:
        entries = [] if renew and not file.exists() else read_baseline(file, limits)
        self.file, self._renews = file, renew
        self._paths = [whole_path(path) for path in paths]
        self._root = whole_path(root or _folder_around(self._paths))
        self._current: list[Entry] = []
        self._unused: defaultdict[tuple[str, str, str], list[Entry]] = defaultdict(list)
        for entry in entries:
            self._unused[_key(entry)].append(entry)
        self._lines = cache(lambda file: _lines_of(file, limits))
        self._verdicts: dict[object, bool] = {}

    def excuses(self, finding: Finding) -> bool:
        # The blocks for C3 and DS give the same finding twice.
        same = (finding.rule, finding.severity, finding.message, finding.locations)
        if same not in self._verdicts:
            firsts = {at.file: at for at in reversed(finding.locations)}.values()
            matched = [self._match(finding, at) for at in firsts]  # Each is to be recorded.
            self._verdicts[same] = self._renews or all(matched)
        return self._verdicts[same]

    def finish(self, is_wanted: Callable[[str], bool]) -> BaselineResult:
        """Renew the file, if that was asked. Entries that this run did not look for are kept."""
        unused = [entry for entries in self._unused.values() for entry in entries]
        kept = [entry for entry in unused if not is_wanted(entry.rule) or self._is_elsewhere(entry)]
        if self._renews:
            write_baseline(self.file, [*kept, *self._current])
        known = sum(self._verdicts.values())
        return BaselineResult(self.file, known, len(unused) - len(kept), self._renews)

    def _is_elsewhere(self, entry: Entry) -> bool:
        """Whether the entry's file exists, and lies outside the paths of this run."""
        on_disk = re.split(r"(?i)(?<=\.zip)/", entry.file)[0]
        homes = (self._root, *self._root.parents)
        file = next(filter(None, (find_ignoring_case(home, on_disk) for home in homes)), None)
        return file is not None and not any(map(file.is_relative_to, self._paths))

    def _match(self, finding: Finding, at: Location) -> bool:
        code = self._code(at)
        entry = Entry(
            self._relative(at.file), finding.rule, finding.severity, code, self._message(finding)
        )
        # What has no line of its own is placed at the top, whatever stands there.
        self._current.append(entry._replace(code="") if (at.line, at.column) == (1, 1) else entry)
        path, particulars = _folded(whole_path(at.file or "").as_posix()), _particulars(entry)
        candidates = self._unused[_key(entry)]
        fitting = (
            known
            for known in candidates
            if _squeezed(known.code) in ("", _squeezed(code))
            and (not at.file or path.endswith(_folded(known.file)))
            and particulars <= _particulars(known)  # A list of names may have grown shorter.
        )
        best = max(fitting, key=_closeness, default=None)
        if best:
            candidates.remove(best)
        return best is not None

    def _relative(self, file: str | None) -> str:
        """A file outside the root, such as a game's, is known by its name."""
        if not file:
            return ""
        whole = whole_path(file)
        is_inside = whole.is_relative_to(self._root)
        return whole.relative_to(self._root).as_posix() if is_inside else whole.name

    def _code(self, at: Location) -> str:
        lines = self._lines(at.file) if at.file and at.line and at.block is None else []
        line = lines[at.line - 1] if at.line and at.line <= len(lines) else ""
        return " ".join(line.split())[:_LONGEST_CODE]

    def _message(self, finding: Finding) -> str:
        message = str(finding.message)
        files = {at.file for at in finding.locations if at.file}
        for file in sorted(files, key=len, reverse=True):
            message = message.replace(file, Path(file).name)
        for root in (self._root.resolve(), self._root):
            message = message.replace(f"{root}{os.sep}", "")
        return _POSITION.sub("", message).replace("\\", "/")


def _folder_around(paths: Sequence[Path]) -> Path:
    folders = [folder_of(path) for path in paths] or [Path.cwd()]
    return Path(os.path.commonpath([f for f in folders if f.anchor == folders[0].anchor]))


def _key(entry: Entry) -> tuple[str, str, str]:
    return entry.rule, entry.severity, name_key(entry.file.rpartition("/")[2])


def _folded(path: str) -> str:
    return "/" + name_key(path)


def _squeezed(code: str) -> str:
    return name_key("".join(code.split()))


def _particulars(entry: Entry) -> set[str]:
    without_folders = re.sub(r'[^\s"]*/', "", entry.message[: 20 * _LONGEST_CODE])
    return set(_PARTICULAR.findall(name_key(without_folders)))


def _closeness(entry: Entry) -> tuple[int, bool, int]:
    return len(entry.file), bool(entry.code), -len(_particulars(entry))


def _lines_of(file: str, limits: Limits) -> list[str]:
    with suppress(CobsmithError, OSError):  # It is in a zip.
        return LINE_END.split(read_text(Path(file), limits))
    return []
