"""The grammar of PRAY source, wide enough for what any of its compilers takes.

    file  = STRING block*
    block = "group" ID STRING tag*  |  "inline" ["archive"] ID STRING STRING
    tag   = STRING (NUMBER | STRING | "@" STRING)

Line breaks mean nothing to the grammar. They only guide recovery: after a mistake, reading goes on
at the next line, and a source with mistakes is read again to find the tags that lack a value.
"""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from cobsmith.diagnostics import Severity, did_you_mean
from cobsmith.formats.tokens import LINE_COMMENT, Dialect, TextToken, TextTokenKind, TokenReader
from cobsmith.formats.typed_text import CURLY_QUOTES, TypedText, complain_of_quote
from cobsmith.sources.token import Typed

_KEYWORDS = ("group", "inline")
_FORMS = {"group": 'group DSAG "name"', "inline": 'inline FILE "name" "file"'}
# The official form comes first, so that a smiley inside it does not end it.
_BLOCK_COMMENT = r"\(-(?=\s)(?:(?!\(-\D).)*?\s-\)(?!\S)|\(-.*?-\)"
_DIALECT = Dialect(
    gap=re.compile(rf"(?:[\s\u200b\ufeff]|{LINE_COMMENT}|{_BLOCK_COMMENT})*+", re.DOTALL),
    # A comment that is never closed takes the rest of the text, as one word.
    word=re.compile(rf'\(-.*|@|[-+]?[0-9]+(?=[#*(])|.[^\s"{CURLY_QUOTES}]*', re.DOTALL),
    oddity=Severity.WARNING,
)


class Tag(NamedTuple):
    name: Typed
    value: Typed
    from_file: bool = False


@dataclass
class Group:
    id: Typed
    name: Typed
    tags: list[Tag] = field(default_factory=list)


class Inline(NamedTuple):
    id: Typed
    name: Typed
    file: Typed
    archive: bool = False
    """Whether to wrap the file as one of the engine's archives."""


def parse_pray_source(source: TypedText) -> list[Group | Inline]:
    """The blocks that could be read. Mistakes go to `source`."""
    said = len(source.problems)
    blocks = _Parser(source, suspicious=False).blocks()
    if all(problem.severity is not Severity.ERROR for problem in source.problems[said:]):
        return blocks
    del source.problems[said:]
    return _Parser(source, suspicious=True).blocks()


class _MistakeError(Exception):
    """Ends one statement. It has been reported."""


class _Parser(TokenReader):
    def __init__(self, source: TypedText, *, suspicious: bool) -> None:
        super().__init__(source, _DIALECT)
        self._suspicious = suspicious
        self._blocks: list[Group | Inline] = []
        self._tags: list[Tag] | None = None
        """The tags of the group that is open."""

    def blocks(self) -> list[Group | Inline]:
        self._language()
        while self._next.kind is not TextTokenKind.END:
            first = self._next
            try:
                self._statement()
            except _MistakeError:
                self._skip_line(max(first.start, self._last.start))
        return self._blocks

    def _language(self) -> None:
        if self._next.kind is TextTokenKind.STRING:
            self._take()
        elif _is_keyword(self._next):
            remedy = 'the official compiler needs "en-GB" first'
            self._source.warn(self._next.start, "the language line is missing", remedy)
        elif not self._next.value.startswith("(-") and not self._misspelt_keyword():
            self._source.warn(self._next.start, "this line is ignored", 'write "en-GB"')
            self._skip_line(self._next.start)
            if re.fullmatch("[a-z]{2}-[A-Za-z]{2}", self._next.value):
                self._take()

    def _statement(self) -> None:
        if self._next.kind is TextTokenKind.STRING:
            self._tag()
        elif _is_keyword(self._next):
            self._block(self._take().value.lower())
        elif keyword := self._misspelt_keyword():
            word = self._take()
            word.complain(f'"{word.value}" is not a keyword', f'did you mean "{keyword}"?')
            self._block(keyword)
        else:
            self._stray()

    def _misspelt_keyword(self) -> str | None:
        word, rest = self._next, self._rest_of_line(self._next.end)
        if not re.match(rf'\s+\S{{4}}\s+["{CURLY_QUOTES}]', rest):
            return None
        return next((k for k in _KEYWORDS if did_you_mean(word.value[:20], [k])), None)

    def _block(self, keyword: str) -> None:
        # If this line is wrong, the tags below it should not be blamed too.
        self._tags = []
        remedy = f"write {_FORMS[keyword]}"
        archive = keyword == "inline" and self._next.value.lower() == "archive"
        if archive:
            self._take()
        if self._next.kind not in (TextTokenKind.WORD, TextTokenKind.NUMBER):
            raise self._expected("the block's type", remedy)
        block_id = self._take()
        if len(block_id.value) != 4:
            block_id.complain(f'the block type "{block_id.value}" is not four characters', remedy)
        name = self._string("the block's name", remedy)
        if keyword == "group":
            self._blocks.append(Group(block_id, name, self._tags))
        else:
            self._blocks.append(Inline(block_id, name, self._string("its file", remedy), archive))
            self._tags = None

    def _tag(self) -> None:
        name = self._take()
        if self._tags is None:
            name.complain("this tag is in no group", f"put {_FORMS['group']} above it")
            self._tags = []
        if self._next.kind is TextTokenKind.WORD and self._next.value == "@":
            self._take()
            file = self._string("a file name", 'write @ "file"')
            self._tags.append(Tag(name, file, from_file=True))
        elif self._next.kind is TextTokenKind.NUMBER or self._is_string_value():
            self._tags.append(Tag(name, self._take()))
        else:
            remedy = 'give a whole number, "text" in quotes, or @ "file"'
            raise self._expected(f'a value for "{name.value}"', remedy)

    def _is_string_value(self) -> bool:
        """A string on a later line that has a value of its own is the next tag, not a value."""
        if self._next.kind is not TextTokenKind.STRING:
            return False
        if not (self._suspicious and self._next_starts_line()):
            return True
        return not re.fullmatch(
            r'\s*([-+]?[0-9]+|(@\s*)?"(\\.|[^"\\])*")\s*([#*].*|\(-.*)?',
            self._rest_of_line(self._next.end),
        )

    def _stray(self) -> None:
        word, starts_line = self._next, self._next_starts_line()
        line = self._rest_of_line(word.start)
        if word.value.startswith("(-"):
            self._source.complain(word.start, "this comment is never closed", "end it with -)")
        elif word.value[0] in CURLY_QUOTES:
            complain_of_quote(self._source, word.start)
        elif self._is_remark(line, starts_line):
            self._source.warn(word.start, "this text is ignored", "start a comment with #")
        else:
            remedy = did_you_mean(word.value[:20], _KEYWORDS) or (
                "put a tag's name in quotes, or start a comment with #"
                if starts_line
                else r"a tag has one value; write \" for a quote inside text"
            )
            self._source.complain(word.start, f"{word.value[:40]} is out of place", remedy)
        self._skip_line(word.start)

    @staticmethod
    def _is_remark(line: str, starts_line: bool) -> bool:
        """Monk skips stray text. That is safe only where it cannot have been meant as a tag."""
        if line.startswith(("//", ";")):
            return True
        if not starts_line and re.match("[-+]?[0-9]", line):
            return False
        return not re.search(rf'["@{CURLY_QUOTES}]|(^|\s)-?[0-9]+\s*$', line)

    def _string(self, what: str, remedy: str) -> Typed:
        if self._next.kind is not TextTokenKind.STRING:
            raise self._expected(f"{what} in quotes", remedy)
        return self._take()

    def _expected(self, what: str, remedy: str) -> _MistakeError:
        found = self._next
        if found.kind is TextTokenKind.END or self._next_starts_line():
            self._source.complain(self._last.end, f"expected {what}", remedy)
        elif found.kind is TextTokenKind.WORD and found.value[0] in CURLY_QUOTES:
            complain_of_quote(self._source, found.start)
        else:
            self._source.complain(found.start, f"expected {what}, not {found.value[:40]}", remedy)
        return _MistakeError()

    def _take(self) -> Typed:
        token = self._advance()
        return Typed(token.value, self._source, token.start, token.end)

    def _next_starts_line(self) -> bool:
        return "\n" in self._source.text[self._last.end : self._next.start]

    def _rest_of_line(self, offset: int) -> str:
        return self._source.text[offset : self._source.line_end(offset)]


def _is_keyword(token: TextToken) -> bool:
    return token.kind is TextTokenKind.WORD and token.value.lower() in _KEYWORDS
