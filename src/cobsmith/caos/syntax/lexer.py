"""Cutting a script into tokens, with one regular expression for each generation of the language.

Every character that is not a separator ends up in a token or a comment, so nothing fails here. The
parser judges a token once it knows what the token is for.
"""

import re
from collections.abc import Iterator
from itertools import islice, pairwise
from typing import NamedTuple

from cobsmith.caos.problems import MOST_PROBLEMS, Problem, ProblemKind
from cobsmith.caos.syntax.tree import Node, Token, TokenKind
from cobsmith.diagnostics import Severity
from cobsmith.profiles.games import Variant
from cobsmith.sourcetext import SourceText, TextEdit

# No number in the language is near this long, and Python refuses to convert very long ones.
_INTEGER = r"-?\d{1,64}(?!\d)"
_FLOAT = r"-?(?:\d++\.\d*|\.\d+)"
_MODERN = rf"""(?:
    (?P<word>[A-Za-z_][^\s=<>,\[]*)
  | (?P<float>{_FLOAT})
  | (?P<integer>{_INTEGER}|%[01]{{1,64}}|'[^\r\n]')
  | (?P<string>"(?:[^"\\\r\n]|\\[^\r\n])*+"?)
  | (?P<comment>\*[^\r\n]*)
  | (?P<brackets>\[(?:[^\[\]]*+\]|[^\[\r\n]*))
  | (?P<operator><>|[<>]=?|=)
  | (?P<comma>,)
  | (?P<other>[^\s=<>,]+)
)\s*+"""
_CLASSIC = rf"""
    (?P<picture>(?<=dde:\ pict[ ,])[\s\S]{{3}})
  | (?P<brackets>\[[^\]{{breaks}}]*\]?)
  | (?P<integer>{_INTEGER})(?![^\s,\[])
  | (?P<float>{_FLOAT})(?![^\s,])
  | (?P<string>"[^"\r\n]*")
  | (?P<operator><>|[<>]=?|=)(?![^\s,])
  {{comment}}
  | (?P<word>[^\s,\[]+)
"""
_STORED = _CLASSIC.replace("{breaks}", "").replace("{comment}", "")
_SOURCE = _CLASSIC.replace("{breaks}", r"\r\n").replace("{comment}", r"| (?P<comment>\*[^\r\n]*)")
_KINDS = {"other": TokenKind.WORD, **{kind.value: kind for kind in TokenKind}}


class Lexed(NamedTuple):
    tokens: list[Token]
    """The last is of the kind END."""
    comments: list[Node]
    problems: list[Problem]


def tokenize(source: SourceText, variant: Variant, *, stored: bool) -> Lexed:
    pattern = (_STORED if stored else _SOURCE) if variant.is_classic else _MODERN
    tokens, comments, problems = lexed = Lexed([], [], [])
    for found in re.finditer(pattern, source.text, re.ASCII | re.VERBOSE):
        group = found.lastgroup or ""
        start, end = found.span(group)
        if kind := _KINDS.get(group):
            tokens.append(Token(source, start, end, kind, found[group]))
        elif group == "comment":
            comments.append(Node(source, start, end))
        elif len(problems) < MOST_PROBLEMS:
            message = f"{variant.title_of_game} does not allow commas"
            problems.append(Problem(ProblemKind.FOREIGN_SYNTAX, message, start, end, "use a space"))
    if stored and tokens:
        problems += islice(_bad_separators(tokens, source.text), MOST_PROBLEMS)
    end = tokens[-1].end if tokens else 0
    tokens.append(Token(source, end, end, TokenKind.END, ""))
    return lexed


def _bad_separators(tokens: list[Token], text: str) -> Iterator[Problem]:
    """The first two games step over exactly one character between words, whatever it is."""
    if tokens[0].start:
        yield _separator("the script starts with a separator", 0, tokens[0].start, "")
    for before, after in pairwise(tokens):
        gap = text[before.end : after.start]
        if len(gap) > 1:
            message = "the game misreads what follows a doubled separator"
            yield _separator(message, before.end, after.start, "," if "," in gap else " ")
        elif not gap and after.kind is not TokenKind.BRACKETS:
            yield _separator("a separator is missing here", before.end, after.start, ",")
    last = tokens[-1]
    if last.end < len(text):
        problem = _separator("the script ends with a separator", last.end, len(text), "")
        yield problem._replace(severity=Severity.WARNING) if last.text == "endm" else problem


def _separator(message: str, start: int, end: int, wanted: str) -> Problem:
    remedy = {"": "remove it", " ": "use one space", ",": "use one comma"}[wanted]
    fix = (TextEdit(start, end, wanted),)
    return Problem(ProblemKind.SEPARATOR, message, start, end, remedy, fix=fix)


def name_at(tokens: list[Token], index: int, prefixes: set[str]) -> str:
    """The word at `index` in lower case, and as many more as `prefixes` call for."""
    name = tokens[index].text.lower()
    while name in prefixes and tokens[index + 1].kind is TokenKind.WORD:
        index += 1
        name = f"{name} {tokens[index].text.lower()}"
    return name
