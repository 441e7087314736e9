"""What the TOML libraries do not give: the line of a key, bounded cost, and quick, exact output.

tomllib and tomlkit report no positions. tomlkit's arrays take quadratic time to fill, and tomli-w
changes CR LF inside long strings.
"""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypeAlias

from cobsmith.sourcetext import SourceMap

KeyPath = tuple[str | int, ...]
TomlValue: TypeAlias = "str | bytes | int | bool | Sequence[TomlValue] | Mapping[str, TomlValue]"

_WIDTH = 88
_ESCAPES = {'"': '\\"', "\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t"}
_NEEDS_ESCAPE = r'["\\\x00-\x1f\x7f-\xa0\u2028\u2029\ufeff]'
_NEEDS_ESCAPE_IN_BLOCK = rf"(?!\n){_NEEDS_ESCAPE}"
_ESCAPE = re.compile(r"\\(?:(?P<joined_line>[ \t]*\n[ \t\n]*)|u.{4}|U.{8}|.)")
_NO_ESCAPE = re.compile("(?!)")
_TOKEN = (
    r'''(?P<word>"""(?:\\.|[^\\])*?"{3,5}|"(?:\\.|[^"\\])*+"'''
    r"""|'''.*?'{3,5}|'[^']*'|[^\s\[\]{},=.#]+)"""
    r"|#[^\n]*|(?P<mark>[\[\]{},=\n])"
)
_ROUGH_TOKEN = (
    r'''"""(?:\\.|[^\\"]|"(?!""))*+"*|"(?:\\.|[^"\\\n])*+"?'''
    r"""|'''(?:[^']|'(?!''))*+'*|'[^'\n]*+'?|#[^\n]*"""
    r"|(?P<number>(?<![\w-])[-+]?[0-9]\w{64,}+(?![\w-]*+\s*+=))|(?P<mark>[\[\]{}.,=\n])"
)
_DEEPEST = 16


class Section(NamedTuple):
    """A header such as `[[agent]]` with its keys. The top of the file has an empty header."""

    header: str
    keys: Mapping[str, TomlValue]


def write_toml(sections: Sequence[Section]) -> str:
    parts = []
    for header, keys in sections:
        lines = [header] if header else []
        lines += [f"{_key(key)} = {_spread(key, value)}" for key, value in keys.items()]
        parts.append("\n".join(lines) + "\n")
    return "\n".join(parts)


def _spread(key: str, value: TomlValue) -> str:
    """A value on several lines, where that reads better."""
    if isinstance(value, str) and "\n" in value:
        return '"""\n' + _escape(value, _NEEDS_ESCAPE_IN_BLOCK) + '"""'
    text = _inline(value)
    if isinstance(value, list) and len(key) + len(text) > _WIDTH:
        return "[\n" + "".join(f"    {_inline(item)},\n" for item in value) + "]"
    return text


def _inline(value: TomlValue) -> str:
    if isinstance(value, str):
        return f'"{_escape(value)}"'
    if isinstance(value, bytes):
        return f'"{value.hex(" ")}"'
    if isinstance(value, int):
        return str(value).lower()
    if isinstance(value, Mapping):
        return "{ " + ", ".join(f"{_key(k)} = {_inline(v)}" for k, v in value.items()) + " }"
    return "[" + ", ".join(map(_inline, value)) + "]"


def _key(key: str) -> str:
    return key if re.fullmatch("[A-Za-z0-9_]+", key) else _inline(key)


def _escape(text: str, pattern: str = _NEEDS_ESCAPE) -> str:
    return re.sub(pattern, lambda c: _ESCAPES.get(c[0]) or f"\\u{ord(c[0]):04X}", text)


def find_excess(text: str) -> int | None:
    """The offset of a number or a nesting beyond all need, in text that may not be valid TOML.

    tomllib takes quadratic memory for a dotted key, and Python cannot print a very long number.
    """
    depth = dots = 0
    for found in re.finditer(_ROUGH_TOKEN, text, re.DOTALL):
        mark = found["mark"]
        depth += (mark in ("[", "{")) - (mark in ("]", "}"))
        dots = dots + 1 if mark == "." else 0 if mark else dots
        if max(depth, dots) > _DEEPEST or found["number"]:
            return found.start()
    return None


def string_map(literal: SourceMap, value: str) -> SourceMap:
    """The map of `value`, given the map of the string that spells it, quotes included."""
    mark = literal.text[0]
    width = 3 if literal.text.startswith(mark * 3) else 1
    # A line break straight after three quotes is no part of the value.
    inside = literal.part(width + literal.text.startswith("\n", width), -width)
    if mark == "'":
        forbidden = "'" if width == 3 else "['\r\n]"
        return inside.unescaped(value, _NO_ESCAPE, lambda s: None if re.search(forbidden, s) else s)
    pattern = _NEEDS_ESCAPE_IN_BLOCK if width == 3 else _NEEDS_ESCAPE
    return inside.unescaped(value, _ESCAPE, lambda text: _escape(text, pattern))


class Places:
    """Where the parts of a valid TOML text lie."""

    def __init__(self, text: str) -> None:
        self.offsets: dict[KeyPath, int] = {}
        """The start of each key, table and array item."""
        self.values: dict[KeyPath, tuple[int, int]] = {}
        """The span of each string or other single value."""
        self._lengths: dict[KeyPath, int] = {}
        found = re.finditer(_TOKEN, text + "\n", re.DOTALL)
        self._tokens = [token for token in found if token.lastgroup][::-1]
        table: KeyPath = ()
        while self._tokens:
            if self._skip("["):
                table = self._header()
            elif not self._skip("\n"):
                self._pair(table)

    def _skip(self, *marks: str) -> bool:
        return self._tokens[-1]["mark"] in marks and bool(self._tokens.pop())

    def _path(self, path: KeyPath) -> KeyPath:
        while self._tokens[-1]["word"]:
            if path in self._lengths:
                path += (self._lengths[path] - 1,)
            token = self._tokens.pop()
            path += (_unquote(token[0]),)
            self.offsets.setdefault(path, token.start())
        return path

    def _header(self) -> KeyPath:
        is_array = self._skip("[")
        start = self._tokens[-1].start()
        path = self._path(())
        if is_array:
            self._lengths[path] = self._lengths.get(path, 0) + 1
            path += (self._lengths[path] - 1,)
            self.offsets[path] = start
        while self._skip("]"):
            pass
        return path

    def _pair(self, table: KeyPath) -> None:
        path = self._path(table)
        self._skip("=")
        self._value(path)

    def _value(self, path: KeyPath) -> None:
        if self._skip("["):
            index = 0
            while not self._skip("]"):
                if not self._skip(",", "\n"):
                    self.offsets[(*path, index)] = self._tokens[-1].start()
                    self._value((*path, index))
                    index += 1
        elif self._skip("{"):
            while not self._skip("}"):
                if not self._skip(",", "\n"):
                    self._pair(path)
        else:
            self.values[path] = self._tokens[-1].span()
            while self._tokens[-1]["word"]:
                self._tokens.pop()


def _unquote(word: str) -> str:
    import tomllib

    return str(tomllib.loads(f"k = {word}")["k"]) if word[0] in "\"'" else word
