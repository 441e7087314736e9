"""The `*#` comments in which a .cos file describes its add-on, for CAOS2Pray and CAOS2Cob alike.

A line is a setting (`name = value`), a command (`Word argument ...`) or, if it looks like neither,
an ordinary comment.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from cobsmith.diagnostics import did_you_mean
from cobsmith.formats.tokens import CURLY_QUOTES, TypedText, complain_of_quote
from cobsmith.sources.token import Typed

_DIRECTIVE = re.compile(r'^[^\S\n]*\*#[^\S\n]*([\w"].*)', re.MULTILINE)
_SETTING = re.compile(r"""("[^"]*"|(?:(?!\s')[^="])++)\s*+=""")
_BARE_WORD = re.compile(r"\S+")
_STRING_AND_MORE = re.compile(r'"(?:[^"\\]|\\.)*+"\s+(\*|"[^"])')
_WILDCARD = re.compile(r"\s*+(\*\.[\w*])")
_NEXT_WORD = re.compile(r"\s*+(?=[^*])")


class Quoting(NamedTuple):
    marks: str
    unescape: Callable[[str], str]
    """What the character after a backslash stands for."""


class Directive(NamedTuple):
    name: Typed
    """A setting's name, or a command's first word."""
    is_setting: bool
    rest: Typed
    """What follows the name, or the equals sign, as it stands."""
    quoting: Quoting

    def arguments(self) -> list[Typed]:
        """The words and strings after the name, up to any comment."""
        source, words, start = self.rest.source, [], self.rest.start
        while gap := _NEXT_WORD.match(source.text, start, self.rest.end):
            words.append(self._argument(gap.end()))
            start = words[-1].end
        return words

    def value(self) -> Typed:
        """One argument. It may be several bare words, or a string with bare quotes inside."""
        text = self.rest.value
        if not text:
            return self.rest
        closed = len(text) > 1 and text[0] == text[-1] and not re.search(r"(?<!\\)\\.$", text)
        if closed and text[0] in self.quoting.marks and not _STRING_AND_MORE.match(text):
            return self.rest._replace(value=self._unescaped(text[1:-1]))
        first, *others = self.arguments() or [self.rest]
        if others and first.is_quoted:
            others[0].complain("there is more after the value", r"write \" for a quote in text")
        elif others:
            end = others[-1].end
            return first._replace(value=first.source.text[first.start : end], end=end)
        return first

    def with_next_word(self) -> "Directive | None":
        """This command as if its name were of two words."""
        word = re.match(r"[A-Za-z]+(\s+|$)", self.rest.value)
        if self.is_setting or not word:
            return None
        source, start = self.name.source, self.rest.start + word.end()
        name = _stretch(source, self.name.start, start)
        return self._replace(name=name, rest=_stretch(source, start, self.rest.end))

    def _argument(self, start: int) -> Typed:
        source, mark = self.rest.source, self.rest.source.text[start]
        if mark in self.quoting.marks:
            string = re.compile(rf"{mark}((?:[^{mark}\\]|\\.)*+){mark}")
            if found := string.match(source.text, start, self.rest.end):
                return Typed(self._unescaped(found[1]), source, start, found.end())
        elif mark not in CURLY_QUOTES + "‘'":
            word = _BARE_WORD.match(source.text, start, self.rest.end)
            return _stretch(source, start, word.end() if word else self.rest.end)
        return self._badly_quoted(start)

    def _badly_quoted(self, start: int) -> Typed:
        source = self.rest.source
        text = source.text[start : self.rest.end]
        if text[0] not in self.quoting.marks:
            complain_of_quote(source, start)
        elif curly := re.search(f"[{CURLY_QUOTES}]", text):
            complain_of_quote(source, start + curly.start())
        else:
            source.complain(start, "this text has no closing quote", f"end it with {text[0]}")
        closer = re.compile(rf"""[{CURLY_QUOTES}’'"](?!\S)""").search(text, 1)
        inside, length = (
            (text[1 : closer.start()], closer.end()) if closer else (text[1:], len(text))
        )
        return Typed(inside, source, start, start + length)

    def _unescaped(self, text: str) -> str:
        return re.sub(r"\\(.)", lambda found: self.quoting.unescape(found[1]), text)


def read_directives(source: TypedText, quoting: Quoting) -> Iterator[Directive]:
    for line in _DIRECTIVE.finditer(source.text):
        start, end = line.span(1)
        if "=" in line[1] and (setting := _SETTING.match(source.text, start, end)):
            name = _stretch(source, *setting.span(1))
            name = name._replace(value=name.value.strip('"'))
            yield Directive(name, True, _stretch(source, setting.end(), end), quoting)
        elif word := re.match(rf'[^\s"{CURLY_QUOTES}]+', line[1]):
            name = _stretch(source, start, start + word.end())
            yield Directive(name, False, _stretch(source, name.end, end), quoting)


def folded(name: str) -> str:
    """A name as it is looked up: letter case, spaces and hyphens do not count."""
    return re.sub(r"[\s-]", "", name).lower()


def reject_command(directive: Directive, commands: Iterable[str]) -> None:
    """An error for a misspelt command, and a warning for what may be only a remark."""
    word = directive.name
    close = did_you_mean(word.value[:40], commands)
    if close and re.search(r'"|\.\w', directive.rest.value):
        word.complain(f'there is no command "{word.value}"', close)
    else:
        remedy = close or "write name = value for a tag, or drop the # from a comment"
        word.warn(f'there is no command "{word.value}", so this line is ignored', remedy)


def file_arguments(directive: Directive) -> list[Typed]:
    files = directive.arguments()
    source, rest = directive.rest.source, directive.rest
    # What starts with a star is otherwise a comment, and its files would silently be left out.
    if star := _WILDCARD.match(source.text, files[-1].end if files else rest.start, rest.end):
        source.complain(star.start(1), "wildcards are not expanded", "name each file")
    elif not files:
        directive.name.complain(f"{directive.name.value} names no file", "put one after it")
    return files


def _stretch(source: TypedText, start: int, end: int) -> Typed:
    """The text between two offsets, without the spaces round it."""
    text = source.text[start:end]
    start += len(text) - len(text.lstrip())
    return Typed(text.strip(), source, start, start + len(text.strip()))
