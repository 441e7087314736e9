"""The comments with which an author turns rules off, for a whole add-on or for one line.

A comment after code would swallow the rest of a C3 or DS script, so the comment for one line stands
above that line. A COB holds no comments, so they are also read from the text that it was built of.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from cobsmith.addon.script import Script
from cobsmith.diagnostics import Location
from cobsmith.sourcetext import SourceMap, SourceText

_START = r"(?im)(?:^|(?<=\r))[ \t]*[*#]+[ \t]*cobsmith:[ \t]*ignore"
_NEXT_LINE = r"[- ]next[- ]line"
_NAMES = r"\b([-a-z, \t]*)"
_FOR_THE_ADDON = re.compile(f"{_START}(?!{_NEXT_LINE}){_NAMES}")
_FOR_THE_NEXT_LINE = re.compile(f"{_START}{_NEXT_LINE}{_NAMES}")
_LINE_OF_CODE = re.compile(r"[\r\n][ \t]*+(?=[^*\r\n])")


class IgnoredLine(NamedTuple):
    rule: str
    line: Location
    """Without a column."""

    @classmethod
    def at(cls, rule: str, place: Location) -> "IgnoredLine":
        return cls(rule, place._replace(column=None))


def ignored_in(text: str) -> set[str]:
    """The rules that comments like `* cobsmith: ignore file-unused` turn off."""
    return _names(" ".join(_FOR_THE_ADDON.findall(text))) if _may_ignore(text) else set()


def ignored_rules(scripts: Iterable[Script]) -> frozenset[str]:
    scripts = list(scripts)
    texts = {script.text for script in scripts} | {typed.text for typed in _typed_files(scripts)}
    return frozenset(name for text in texts for name in ignored_in(text))


def ignored_lines(scripts: Iterable[Script]) -> frozenset[IgnoredLine]:
    """What comments like `* cobsmith: ignore-next-line null-agent` turn off."""
    scripts = list(scripts)
    sources: list[Script | SourceText] = [*scripts, *_typed_files(scripts)]
    return frozenset(
        IgnoredLine.at(name, source.locate(offset))
        for source in sources
        for name, offset in _next_lines(source.text)
    )


def ignored_as_typed(script: Script, code: SourceMap, typed: str) -> Iterator[IgnoredLine]:
    """The same for comments that only an editor holds. `code` leads from `script` to `typed`."""
    if not (comments := list(_next_lines(typed))):
        return
    shown, source, text = code.respaced(script.source), SourceText(script.source), SourceText(typed)
    names: dict[int | None, set[str]] = defaultdict(set)
    for name, offset in comments:
        names[text.locate(offset).line].add(name)
    # One typed line may hold several commands, and in `script.source` each has its own line.
    for number, line in enumerate(source.lines, 1):
        start = source.offset(number, len(line) - len(line.lstrip()) + 1)
        for name in names[shown.locate(start).line] if line.strip() else ():
            yield IgnoredLine.at(name, script.location._replace(line=number))


def _typed_files(scripts: list[Script]) -> set[SourceText]:
    origins = (script.origin for script in scripts if script.origin)
    return {typed for origin in origins for typed in origin.sources if typed.file}


def _next_lines(text: str) -> Iterator[tuple[str, int]]:
    """Each rule that is named, with the offset of the first code below its comment."""
    code_start = 0
    for comment in _FOR_THE_NEXT_LINE.finditer(text) if _may_ignore(text) else ():
        if code_start < comment.end():  # Otherwise it is stacked on the comment before.
            code = _LINE_OF_CODE.search(text, comment.end())
            if code is None:
                return
            code_start = code.end()
        yield from ((name, code_start) for name in _names(comment[1]) or [""])


def _may_ignore(text: str) -> bool:
    """A search for the word is many times quicker than for the patterns."""
    return "cobsmith:" in text.lower()


def _names(text: str) -> set[str]:
    return set(text.replace(",", " ").lower().split())
