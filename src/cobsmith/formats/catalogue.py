"""Catalogue files: named lists of strings, such as an agent's help text.

One mistake in one catalogue stops the engine from loading any, so only mistakes that it rejects
are reported. The entries are read as the author seems to have meant them.
"""

import codecs
import re
from dataclasses import dataclass, field
from typing import NamedTuple

from cobsmith import codepage
from cobsmith.diagnostics import Diagnostic, Location, Severity, count, did_you_mean
from cobsmith.errors import FormatError
from cobsmith.formats.tokens import LINE_COMMENT, Dialect, TextToken, TextTokenKind, TokenReader
from cobsmith.formats.typed_text import CURLY_QUOTES, TypedText
from cobsmith.sourcetext import advice_on_invisible

_KEYWORDS = ("TAG", "ARRAY")
_OVERRIDE = "OVERRIDE"
_ENGINE = Dialect(
    gap=re.compile(rf"(?:\s|{LINE_COMMENT})*+", re.ASCII),
    word=re.compile(r'[^\s"]+', re.ASCII),
    oddity=Severity.ERROR,
)


@dataclass
class CatalogueEntry:
    name: str
    at: Location
    """The place of its keyword."""
    name_start: int
    """Where the name lies in the text, without its quotes."""
    name_end: int
    override: bool = False
    """Whether it replaces an entry of an earlier file. Only Docking Station allows that."""
    strings: list[str] = field(default_factory=list)


class Catalogue(NamedTuple):
    entries: list[CatalogueEntry]
    problems: list[Diagnostic]


def read_catalogue(data: bytes, file: str | None = None, *, overrides: bool = True) -> Catalogue:
    """A catalogue as the game gets it. Pass `overrides=False` for Creatures 3. Never raises."""
    text, wrong_encoding = _decode(data)
    entries, problems = parse_catalogue(text, file, overrides=overrides)
    if wrong_encoding:
        at = Location(file, line=1, column=1)
        remedy = "save it as ANSI (Windows-1252)"
        problems.insert(0, Diagnostic(wrong_encoding, at, remedy, Severity.ERROR))
    return Catalogue(entries, problems)


def parse_catalogue(text: str, file: str | None = None, *, overrides: bool = True) -> Catalogue:
    source = TypedText(text, file)
    entries = _Parser(source, overrides).entries()
    return Catalogue(entries, source.sorted_problems())


def _decode(data: bytes) -> tuple[str, str | None]:
    """The text as the game sees it, and the reason if the game rejects the file's encoding."""
    if data.startswith(codecs.BOM_UTF8):
        text = codepage.decode(data.removeprefix(codecs.BOM_UTF8))
        return text, "the file starts with a byte order mark, which the game rejects"
    if b"\0" not in data[:4]:
        return codepage.decode(data), None
    try:
        text = codepage.decode_saved(data)
    except FormatError:
        text = ""
    return text, "the file is saved as UTF-16, which the game cannot read"


class _Parser(TokenReader):
    def __init__(self, source: TypedText, overrides: bool) -> None:
        super().__init__(source, _ENGINE)
        self._overrides = overrides

    def entries(self) -> list[CatalogueEntry]:
        entries: list[CatalogueEntry] = []
        first_lines: dict[str, int | None] = {}
        while self._next.kind is not TextTokenKind.END:
            if not _is_keyword(self._next):
                self._skip_stray()
            elif entry := self._entry():
                if entry.name in first_lines and not entry.override:
                    message = f'"{entry.name}" is already defined on line {first_lines[entry.name]}'
                    self._source.complain(entry.name_start, message, "rename or remove one")
                first_lines.setdefault(entry.name, entry.at.line)
                entries.append(entry)
        return entries

    def _take_keyword(self) -> TextToken:
        word = self._advance()
        if not word.value.isupper():
            remedy = f"write {word.value.upper()}"
            self._source.complain(word.start, "keywords must be in capitals", remedy)
        if self._next.kind is TextTokenKind.STRING and self._next.start == word.end:
            self._source.complain(word.end, f"a space is missing after {word.value}")
        return word

    def _entry(self) -> CatalogueEntry | None:
        keyword = self._take_keyword()
        override = self._takes_override()
        if self._next.kind is not TextTokenKind.STRING:
            remedy = f'write {keyword.value.upper()} "name"'
            self._source.complain(keyword.start, "this entry has no name in quotes", remedy)
            self._skip_line(keyword.start)
            self._strings()
            return None
        name = self._advance()
        declared = self._array_size(name) if keyword.value.upper() == "ARRAY" else None
        at = self._source.locate(keyword.start)
        strings = self._strings()
        if declared and declared.value.lstrip("0") != str(len(strings)).lstrip("0"):
            self._source.complain(
                declared.start,
                f"this array holds {count(len(strings), 'string')}, not {declared.value[:20]}",
                f"write {len(strings)}, or add what is missing",
            )
        return CatalogueEntry(name.value, at, name.start + 1, name.end - 1, override, strings)

    def _takes_override(self) -> bool:
        if self._next.kind is not TextTokenKind.WORD or self._next.value.upper() != _OVERRIDE:
            return False
        word = self._take_keyword()
        if not self._overrides:
            message = f"only Docking Station knows {_OVERRIDE}; Creatures 3 rejects it"
            self._source.complain(word.start, message, "remove it, and give the entry a new name")
        return True

    def _array_size(self, name: TextToken) -> TextToken | None:
        if self._next.kind is TextTokenKind.NUMBER:
            return self._advance()
        remedy = "put the number of its strings after its name, or write TAG"
        self._source.complain(name.end, "this array has no size", remedy)
        return None

    def _strings(self) -> list[str]:
        strings = []
        while self._next.kind is not TextTokenKind.END and not _is_keyword(self._next):
            if self._next.kind is TextTokenKind.STRING:
                strings.append(self._advance().value)
            else:
                self._skip_stray()
        return strings

    def _skip_stray(self) -> None:
        stray = self._next
        if stray.kind is TextTokenKind.STRING:
            self._source.complain(
                stray.start, "this text belongs to no entry", 'put TAG "name" above it'
            )
            self._strings()
            return
        word = codepage.readable(stray.value)[:40]
        remedy = None if self._source.is_full else _advice_on(word)
        self._source.complain(stray.start, f"{word} is outside quotes", remedy)
        self._skip_line(stray.start)


def _advice_on(stray: str) -> str:
    if stray[0] in CURLY_QUOTES:  # Saved as UTF-8, so the lexer did not know it.
        return 'use the straight quote: "'
    return (
        advice_on_invisible(stray)
        or did_you_mean(stray[:20], _KEYWORDS)
        or r"put it in quotes, with \" for each quote inside them, or start a comment with #"
    )


def _is_keyword(token: TextToken) -> bool:
    return token.kind is TextTokenKind.WORD and token.value.upper() in _KEYWORDS
