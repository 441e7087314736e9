"""The `*#` comments in which a .cos file describes its add-on, for CAOS2Pray and CAOS2Cob alike.

A line is a setting (`name = value`), a command (`Word argument ...`) or, if it looks like neither,
an ordinary comment. Values are bare, or in either kind of straight quote.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from cobsmith.diagnostics import did_you_mean
from cobsmith.formats.typed_text import CURLY_QUOTES, TypedText, complain_of_quote
from cobsmith.sources.token import Typed

_QUOTES = "\"'"
_CURLY = CURLY_QUOTES + "‘"
_DIRECTIVE = re.compile(r"""(?m)^[^\S\n]*\*#[^\S\n]*((?:[\w"]|'[^'\n]*'[ \t]*=).*)""")
_SETTING = re.compile(r"""("[^"]*"|'[^']*'|(?:(?!\s')[^="])++)\s*+=""")
_BARE_WORD = re.compile(r"\S+")
_STRING = re.compile(r"""(["'])((?:(?!\1)[^\\]|\\.)*+)\1""")
_STRING_AND_MORE = re.compile(rf"{_STRING.pattern}\s+(\*|\1(?!\1).)")
_COMMENT = re.compile(r"\s\*")
_WILDCARD = re.compile(r"\s*+(\*\.[\w*])")
_NEXT_WORD = re.compile(r"\s*+(?=[^*])")


Unescape = Callable[[str], str]
"""What the character after a backslash stands for."""


class Directive(NamedTuple):
    name: Typed
    """A setting's name, or a command's first word."""
    is_setting: bool
    rest: Typed
    """What follows the name, or the equals sign, as it stands."""
    unescape: Unescape

    def arguments(self) -> list[Typed]:
        """The words and strings after the name, up to any comment."""
        source, words, start = self.rest.source, [], self.rest.start
        while gap := _NEXT_WORD.match(source.text, start, self.rest.end):
            words.append(self._argument(gap.end()))
            start = words[-1].end
        return words

    def value(self) -> Typed:
        """One argument. It may be several bare words, or a string with bare quotes inside."""
        source, text = self.rest.source, self.rest.value
        if not text.startswith((*_QUOTES, *_CURLY)):
            bare = _COMMENT.split(text, maxsplit=1)[0]
            return _stretch(source, self.rest.start, self.rest.start + len(bare))
        closed = len(text) > 1 and text[0] == text[-1] and not re.search(r"(?<!\\)\\.$", text)
        if closed and text[0] in _QUOTES and not _STRING_AND_MORE.match(text):
            return self.rest._replace(value=self._unescaped(text[1:-1]))
        first, *others = self.arguments()
        if others:
            remedy = rf"write \{text[0]} for a quote in text"
            others[0].complain("there is more after the value", remedy)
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
        source = self.rest.source
        if found := _STRING.match(source.text, start, self.rest.end):
            return Typed(self._unescaped(found[2]), source, start, found.end())
        word = _BARE_WORD.match(source.text, start, self.rest.end)
        if word and word[0][0] not in _QUOTES + _CURLY:
            return _stretch(source, start, word.end())
        return self._badly_quoted(start)

    def _badly_quoted(self, start: int) -> Typed:
        source = self.rest.source
        text = source.text[start : self.rest.end]
        if text[0] not in _QUOTES:
            complain_of_quote(source, start)
        elif curly := re.search(f"[{CURLY_QUOTES}]", text):
            complain_of_quote(source, start + curly.start())
        else:
            source.complain(start, "this text has no closing quote", f"end it with {text[0]}")
        closer = re.compile(rf"""[{CURLY_QUOTES}’'"](?!\S)""").search(text, 1)
        if closer is None:
            return Typed(text[1:], source, start, self.rest.end)
        return Typed(text[1 : closer.start()], source, start, start + closer.end())

    def _unescaped(self, text: str) -> str:
        return re.sub(r"\\(.)", lambda found: self.unescape(found[1]), text)


def read_directives(
    source: TypedText, unescape: Unescape, is_known: Callable[[Directive], object]
) -> Iterator[Directive]:
    """A command's name is two words, as in `Pray File`, if `is_known` accepts it so."""
    for line in _DIRECTIVE.finditer(source.text):
        start, end = line.span(1)
        if "=" in line[1] and (setting := _SETTING.match(source.text, start, end)):
            name = _stretch(source, *setting.span(1))
            name = name._replace(value=name.value.strip(_QUOTES))
            yield Directive(name, True, _stretch(source, setting.end(), end), unescape)
        elif word := re.match(rf'[^\s"{CURLY_QUOTES}]+', line[1]):
            name = _stretch(source, start, start + word.end())
            command = Directive(name, False, _stretch(source, name.end, end), unescape)
            longer = command.with_next_word()
            yield longer if longer and is_known(longer) else command


def header_end(text: str) -> int:
    """The offset of the first line of code, or the end of a text that has only comments."""
    code = re.search(r"(?m)^[^\S\n]*[^\s*]", text)
    return code.start() if code else len(text)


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
