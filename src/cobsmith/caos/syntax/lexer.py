"""Cutting a script into tokens, with one regular expression for each generation of the language.

Every character ends up in a token or in the trivia before a token, so nothing fails here. The
parser judges a token once it knows what the token is for. Equal tokens share one piece, which
is several times quicker and smaller than an object for each.
"""

import re
from array import array
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate, compress, islice
from operator import attrgetter, sub

from cobsmith.caos.problems import MOST_PROBLEMS, Problem, ProblemKind
from cobsmith.caos.syntax.pieces import Piece, TokenKind
from cobsmith.caos.syntax.tree import Anchor, Comment, Token
from cobsmith.diagnostics import Severity
from cobsmith.profiles.games import Variant
from cobsmith.sourcetext import SourceText, TextEdit

# No number in the language is near this long, and Python refuses to convert very long ones.
_INTEGER = r"-?\d{1,64}(?!\d)"
_FLOAT = r"-?(?:\d++\.\d*|\.\d+)"
_COMMENT = r"\*[^\r\n]*+"
_MODERN = (
    (TokenKind.WORD, r"(?:iscr|rscr|endm)(?=\*)|[A-Za-z_][^\s=<>,\[]*"),
    (TokenKind.FLOAT, _FLOAT),
    (TokenKind.INTEGER, rf"""{_INTEGER}|%[01]{{1,64}}|'(?:[^\\\r\n]|\\[nrt0"'\\])'"""),
    (TokenKind.STRING, r'"(?:[^"\\\r\n]|\\[^\r\n])*+"?'),
    (TokenKind.BRACKETS, r"\[(?:[^\[\]]*+\]|[^\[\r\n]*)"),
    (TokenKind.OPERATOR, r"<>|[<>]=?|="),
    (TokenKind.WORD, r"[^\s=<>,]+"),
)
_CLASSIC = (
    (TokenKind.INTEGER, rf"{_INTEGER}(?![^\s,\[])"),
    (TokenKind.FLOAT, rf"{_FLOAT}(?![^\s,])"),
    (TokenKind.STRING, r'"[^"\r\n]*"'),
    (TokenKind.OPERATOR, r"(?:<>|[<>]=?|=)(?![^\s,])"),
    (TokenKind.WORD, r"[^\s,\[]+"),
)
# Creatures 1 takes any three bytes after this for the size of a picture.
_PICTURE_COMMAND = "dde: pict"


@cache
def _patterns(
    classic: bool, stored: bool
) -> tuple[re.Pattern[str], re.Pattern[str], list[TokenKind]]:
    """A pattern that cuts off a token with its trivia; one that parts and sorts these; the kinds.

    The second has a group for the trivia, and then a group for each kind.
    """
    trivia = r"[\s,]*+" if stored else rf"[\s,]*+(?:{_COMMENT}[\s,]*+)*+"
    brackets = r"\[[^\]]*\]?" if stored else r"\[[^\]\r\n]*\]?"
    forms = ((TokenKind.BRACKETS, brackets), *_CLASSIC) if classic else _MODERN
    token = "|".join(form for _, form in forms)
    picture = rf"(?<={_PICTURE_COMMAND})[ ,][\s\S]{{3}}|" if classic else ""
    groups = "|".join(f"({form})" for _, form in forms)
    return (
        re.compile(rf"{picture}{trivia}(?:{token}|\Z)", re.ASCII),
        re.compile(rf"({trivia})(?:{groups}|([\s\S]*))", re.ASCII),
        [*(kind for kind, _ in forms), TokenKind.WORD],
    )


_TEXT = attrgetter("text")


class _Distinct(dict[str, Piece]):
    """The pieces met so far, by their trivia and text together."""

    def __init__(self, sorter: re.Pattern[str], kinds: list[TokenKind]) -> None:
        self._sorter, self._kinds = sorter, kinds

    def __missing__(self, cut: str) -> Piece:
        found = self._sorter.fullmatch(cut)
        assert found and found.lastindex
        group = found.lastindex
        self[cut] = piece = Piece(found[1], found[group], self._kinds[group - 2])
        return piece


class Tokens:
    """The tokens of a text. The last is empty, of the kind END, and touches the one before."""

    def __init__(self, source: SourceText, variant: Variant, *, stored: bool) -> None:
        cutter, sorter, kinds = _patterns(variant.is_classic, stored)
        self.source = source
        self._origin = Anchor(source, 0)
        self._distinct = _Distinct(sorter, kinds)
        cuts: list[str] = cutter.findall(source.text)
        self.pieces = pieces = list(map(self._distinct.__getitem__, cuts))
        if variant.is_classic and _PICTURE_COMMAND in source.text:
            self._mark_pictures(cuts)
        if len(pieces) > 1 and not pieces[-2].text:
            del pieces[-1], cuts[-1]  # After trivia at the end, the end matches once more.
        self.trailing = pieces[-1].trivia
        """The trivia at the end of the text."""
        pieces[-1], cuts[-1] = Piece("", "", TokenKind.END), ""
        ends, lengths = accumulate(map(len, cuts)), map(len, map(_TEXT, pieces))
        self.starts: Sequence[int] = array("I", map(sub, ends, lengths))
        self.comments: list[Comment] = []
        self.problems: list[Problem] = []
        if stored:
            self.problems += islice(self._bad_separators(), MOST_PROBLEMS)
        else:
            self._read_trivia(variant)

    def __getitem__(self, index: int) -> Token:
        return Token(self.pieces[index], self._origin, self.starts[index])

    def __iter__(self) -> Iterator[Token]:
        """Without the token that marks the end."""
        return map(self.__getitem__, range(len(self.pieces) - 1))

    @property
    def texts(self) -> list[str]:
        return list(map(_TEXT, self.pieces))

    def kind(self, index: int) -> TokenKind:
        return self.pieces[index].kind

    def end(self, index: int) -> int:
        return self.starts[index] + len(self.pieces[index].text)

    def joined(self, first: int, end: int) -> Piece:
        """One piece for a name of several words."""
        text = self.source.text[self.starts[first] : self.end(end - 1)]
        return self._distinct[self.pieces[first].trivia + text]

    def name_at(self, index: int, prefixes: set[str]) -> str:
        """The word at `index` in lower case, and as many more as `prefixes` call for."""
        name = self.pieces[index].text.lower()
        while name in prefixes and self.kind(index + 1) is TokenKind.WORD:
            index += 1
            name = f"{name} {self.pieces[index].text.lower()}"
        return name

    def _mark_pictures(self, cuts: list[str]) -> None:
        offset = 0
        for index, cut in enumerate(cuts):
            follows_command = self.source.text.endswith(_PICTURE_COMMAND, 0, offset)
            if follows_command and len(cut) == 4 and cut[0] in " ,":
                self.pieces[index] = Piece(cut[0], cut[1:], TokenKind.PICTURE)
            offset += len(cut)

    def _read_trivia(self, variant: Variant) -> None:
        """Note the comments, and the commas that the later games refuse."""
        wanted = re.compile(_COMMENT if variant.is_classic else f"{_COMMENT}|,")
        marks = set("*" if variant.is_classic else "*,")
        notable = {p for p in self._distinct.values() if not marks.isdisjoint(p.trivia)}
        placed = zip(self.pieces, self.starts, strict=True)
        chosen = compress(placed, map(notable.__contains__, self.pieces)) if notable else ()
        spans = [(start - len(piece.trivia), start) for piece, start in chosen]
        for span in [*spans, (self.starts[-1], len(self.source.text))]:
            for found in wanted.finditer(self.source.text, *span):
                if found[0] != ",":
                    self.comments.append(Comment(*found.span()))
                elif len(self.problems) < MOST_PROBLEMS:
                    message = f"{variant.title_of_game} does not allow commas"
                    kind = ProblemKind.FOREIGN_SYNTAX
                    self.problems.append(Problem(kind, message, *found.span(), "use a space"))

    def _bad_separators(self) -> Iterator[Problem]:
        """The first two games step over exactly one character between words, whatever it is."""
        if len(self.pieces) == 1:
            return
        if self.starts[0]:
            yield _separator("the script starts with a separator", 0, self.starts[0], "")
        for index in range(1, len(self.pieces) - 1):
            gap, end = self.pieces[index].trivia, self.starts[index]
            if len(gap) > 1:
                message = "the game misreads what follows a doubled separator"
                yield _separator(message, end - len(gap), end, "," if "," in gap else " ")
            elif not gap and self.kind(index) is not TokenKind.BRACKETS:
                yield _separator("a separator is missing here", end, end, ",")
        if self.trailing:
            message = "the script ends with a separator"
            problem = _separator(message, self.starts[-1], len(self.source.text), "")
            is_harmless = self.pieces[-2].text == "endm"
            yield problem._replace(severity=Severity.WARNING) if is_harmless else problem


def _separator(message: str, start: int, end: int, wanted: str) -> Problem:
    remedy = {"": "remove it", " ": "use one space", ",": "use one comma"}[wanted]
    fix = (TextEdit(start, end, wanted),)
    return Problem(ProblemKind.SEPARATOR, message, start, end, remedy, fix=fix)
