"""Reading a TOML file of ours, so that every mistake is reported in one run, each with its line.

A `Table` never raises over a bad value. It records the mistake and gives the default instead;
`Manifest.finish` then raises them all, along with every key that nothing asked for.
"""

import datetime
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from cobsmith.addon.tags import parse_date
from cobsmith.diagnostics import Diagnostic, Location, Severity, did_you_mean
from cobsmith.errors import CobsmithError, SourceError, as_error
from cobsmith.files.reading import read_text
from cobsmith.formats.fields import RawDate
from cobsmith.limits import Limits
from cobsmith.project.toml_text import KeyPath, Places, find_excess, string_map
from cobsmith.sourcetext import SourceMap, SourceText, with_line_feeds

_T = TypeVar("_T")
Key = str | int

_LONGEST_EXCERPT = 4096
_EXPECTED = {
    str: "text in double quotes",
    int: "a whole number without quotes",
    bool: "true or false",
    list: "a list in square brackets",
    dict: "a table",
}
_SYNTAX_REMEDIES = (
    ("[“”‘’]", 'replace the curly quotes with straight ones (")'),
    (r"\\[^\\\"nrtu]", "write paths with /, or double each backslash"),
    ("[\xa0\u200b\u3000]", "this line has an invisible special space: type it again"),
    (r"=\s*(True|False|yes|no)\s*$", "write true or false, in lower case"),
)


class Manifest:
    def __init__(self, path: Path, limits: Limits) -> None:
        import tomllib  # Unpacking shares these modules, and reads no manifest.

        self.diagnostics: list[Diagnostic] = []
        text = with_line_feeds(read_text(path, limits)).rstrip("\x1a")
        self._source = SourceText(text, str(path))
        self._tables: list[Table] = []
        if (offset := find_excess(text)) is not None:
            message = "this number is too long, or this key or value is nested too deeply"
            at = self._source.locate(offset)
            raise SourceError([Diagnostic(message, at, None, Severity.ERROR)])
        try:
            values = tomllib.loads(text)
        except ValueError as error:
            raise SourceError([self._syntax_error(str(error))]) from None
        self.root = self.table((), values)

    def table(self, path: KeyPath, values: dict[Any, Any], *, shorthand: bool = False) -> "Table":
        self._tables.append(Table(self, path, values, shorthand))
        return self._tables[-1]

    def locate(self, path: KeyPath) -> Location:
        """The place of a key, or of the nearest table around it that is written out."""
        while path and path not in self._places.offsets:
            path = path[:-1]
        return self._source.locate(self._places.offsets.get(path, 0))

    def string(self, path: KeyPath, value: str) -> SourceMap:
        if value and (span := self._places.values.get(path)):
            return string_map(SourceMap.of(self._source).part(*span), value)
        return SourceMap.of(SourceText(value))

    def report(self, path: KeyPath, message: str, remedy: str | None, severity: Severity) -> None:
        at = self.locate(path)
        self.diagnostics.append(Diagnostic(message, at, remedy, severity, self._line(at.line or 1)))

    def raise_errors(self) -> None:
        if any(diagnostic.severity is Severity.ERROR for diagnostic in self.diagnostics):
            in_order = sorted(self.diagnostics, key=lambda d: (d.at.file or "", d.at.line or 0))
            raise SourceError(list(dict.fromkeys(in_order)))

    def require_version(self, newest: int, what: str) -> None:
        """Stop at a newer format, whose other keys would only be reported as mistakes."""
        version = self.root.integer("version", newest, 1, 2**31)
        if version > newest:
            message = f"{what} has format version {version}, from a newer cobsmith"
            self.root.error("version", message, f"upgrade cobsmith: this one reads up to {newest}")
        self.raise_errors()

    def finish(self) -> None:
        for table in self._tables:
            table.report_unknown_keys()
        self.raise_errors()

    @cached_property
    def _places(self) -> Places:
        return Places(self._source.text)

    def _line(self, number: int) -> str:
        return self._source.line(number)[:_LONGEST_EXCERPT]

    def _syntax_error(self, message: str) -> Diagnostic:
        cause, _, place = message.partition(" (at ")
        last_line = [self._source.text.rstrip().count("\n") + 1, 1]
        line, column = [int(n) for n in re.findall("[0-9]+", place)] or last_line
        excerpt = self._line(line)
        remedy = 'a line is key = value, with text in "quotes" and commas between list items'
        if cause.startswith("Cannot"):  # tomllib's errors have no codes.
            remedy = "give each key once, and start each further agent with [[agent]]"
        remedy = next((r for pattern, r in _SYNTAX_REMEDIES if re.search(pattern, excerpt)), remedy)
        at = Location(self._source.file, line=line, column=column)
        return Diagnostic(f"this is not valid TOML: {cause}", at, remedy, Severity.ERROR, excerpt)


class Table:
    """A table of the manifest, or a list, whose keys are then 0, 1, 2 and so on."""

    def __init__(
        self, manifest: Manifest, path: KeyPath, values: dict[Any, Any], shorthand: bool
    ) -> None:
        self._manifest = manifest
        self._path = path
        self._values = values
        self._asked: set[Key] = set()
        self.shorthand = shorthand
        """Whether it was written as a bare string."""

    def __iter__(self) -> Iterator[Any]:
        return iter(self._values)

    def __contains__(self, key: Key) -> bool:
        self._asked.add(key)
        return key in self._values

    def raw(self, key: Key) -> object:
        return self._values[key] if key in self else None

    def get(self, key: Key, kind: type[_T], default: _T) -> _T:
        value = self.raw(key)
        if type(value) is kind:
            return value
        if value is not None:
            self.error(key, f"{self._name(key)} has the wrong kind of value", _expect(kind))
        return default

    def require(self, key: str, example: str) -> bool:
        if key not in self:
            self.error(key, f"{key} is missing here", f"add it, as in {key} = {example}")
        return key in self

    def integer(self, key: Key, default: int, low: int, high: int) -> int:
        value = self.get(key, int, default)
        if low <= value <= high:
            return value
        remedy = f"give a number from {low} to {high}"
        self.error(key, f"{self._name(key)} cannot be {value}", remedy)
        return default

    def choice(self, key: str, choices: Sequence[str], default: str) -> str:
        value = self.raw(key)
        word = str(value).lower()
        if value is not None and word not in choices:
            self.error(key, f'{key} cannot be "{value}"', f"choose from: {', '.join(choices)}")
        return word if word in choices else default

    def hexadecimal(self, key: str, default: bytes = b"") -> bytes:
        try:
            return bytes.fromhex(self.get(key, str, default.hex()))
        except ValueError:
            self.error(key, f"{key} is not hexadecimal", 'write bytes as in "00 ff"')
            return default

    def date(self, key: str) -> RawDate:
        value = self.raw(key)
        if isinstance(value, datetime.date):
            return RawDate(value.year, value.month, value.day)
        with self.blame(key):
            parsed = parse_date(str(value or ""), key)
            if any(parsed) and not (1 <= parsed.month <= 12 and 1 <= parsed.day <= 31):
                self.warn(key, f"{value} is not a real date", "write it as YYYY-MM-DD")
            return parsed
        return RawDate()

    def table(self, key: Key, shorthand_for: str | None = None) -> "Table":
        """An inner table. A bare string in its place is its one key, `shorthand_for`."""
        path, value = (*self._path, key), self.raw(key)
        if shorthand_for and isinstance(value, str):
            return self._manifest.table(path, {shorthand_for: value}, shorthand=True)
        if shorthand_for and value is not None and not isinstance(value, dict):
            self.error(key, f"{self._name(key)} has the wrong kind of value", _expect(str))
            return self._manifest.table(path, {}, shorthand=True)
        return self._manifest.table(path, self.get(key, dict, {}))

    def array(self, key: str) -> "Table":
        """A list. A single value stands for a list of one."""
        value = self.raw(key)
        items = value if isinstance(value, list) else [] if value is None else [value]
        array = self._manifest.table((*self._path, key), dict(enumerate(items)))
        array.accept(array)
        return array

    def strings(self, key: str) -> list[str]:
        array = self.array(key)
        return [array.get(index, str, "") for index in array]

    def with_value(self, key: str, value: object) -> "Table":
        """A copy that differs in one key. Its mistakes are reported at this table's place."""
        self.accept(self)
        return self._manifest.table(self._path, self._values | {key: value})

    def tables(self, key: str, shorthand_for: str | None = None) -> list["Table"]:
        array = self.array(key)
        if not isinstance(self.raw(key), list):
            return [self.table(key, shorthand_for) for _ in array]
        return [array.table(index, shorthand_for) for index in array]

    def knows(self, key: Key) -> bool:
        """Whether `key` has been asked for, and so belongs here."""
        return key in self._asked

    def accept(self, keys: Iterable[Key]) -> None:
        self._asked.update(keys)

    def locate(self, *keys: Key) -> Location:
        return self._manifest.locate((*self._path, *keys))

    def string(self, key: str) -> SourceMap:
        """A string, or else an empty text, with the way back to where the manifest spells it."""
        path = self._path if self.shorthand else (*self._path, key)
        return self._manifest.string(path, self.get(key, str, ""))

    def error(self, key: Key, message: str, remedy: str | None) -> None:
        self._manifest.report((*self._path, key), message, remedy, Severity.ERROR)

    def warn(self, key: Key, message: str, remedy: str | None) -> None:
        self._manifest.report((*self._path, key), message, remedy, Severity.WARNING)

    def note(self, key: Key, message: str, remedy: str | None) -> None:
        self._manifest.report((*self._path, key), message, remedy, Severity.NOTE)

    @contextmanager
    def blame(self, key: Key = "") -> Iterator[None]:
        """Record a failure as a mistake at `key`, unless it names a file of its own."""
        try:
            yield
        except (CobsmithError, OSError) as error:
            for diagnostic in as_error(error).diagnostics:
                if diagnostic.at.file is None:
                    self.error(key, diagnostic.message, diagnostic.remedy or "correct this value")
                else:
                    self._manifest.diagnostics.append(diagnostic)

    def report_unknown_keys(self) -> None:
        known = sorted(key for key in self._asked if isinstance(key, str))
        for key in self._values.keys() - self._asked:
            remedy = did_you_mean(key, known) or f"the keys here are: {', '.join(known)}"
            if self._path and self._manifest.root.knows(key):
                remedy = "move it to the top of the file, above the first [table]"
            self.error(key, f"{key} is not a key that belongs here", remedy)

    def _name(self, key: Key) -> str:
        return key if isinstance(key, str) else f"item {key + 1} of {self._path[-1]}"


def _expect(kind: type) -> str:
    return f"write {_EXPECTED[kind]}"
