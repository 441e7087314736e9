"""The language service's records as the protocol's types, and positions in both directions."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from lsprotocol import types
from pygls import uris

from cobsmith.caos.classifier import ScriptRole
from cobsmith.caos.highlight import Style, Word
from cobsmith.diagnostics import Diagnostic, Severity
from cobsmith.language.document import Stretch
from cobsmith.language.findings import Mark
from cobsmith.language.hints import ParameterHint
from cobsmith.language.hover import Hover, Usage
from cobsmith.language.outline import Heading
from cobsmith.language.rewrites import Rewrite
from cobsmith.language.suggestions import CompletionKind, Completions
from cobsmith.lsp.remedies import advice
from cobsmith.sourcetext import SourceText, TextEdit

_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
"""For each way in which an editor may count columns, the codec and the bytes to a column."""
_SEVERITIES = {
    Severity.ERROR: types.DiagnosticSeverity.Error,
    Severity.WARNING: types.DiagnosticSeverity.Warning,
    Severity.NOTE: types.DiagnosticSeverity.Information,
}
_COMPLETION_KINDS = {
    CompletionKind.COMMAND: types.CompletionItemKind.Function,
    CompletionKind.VALUE: types.CompletionItemKind.Property,
    CompletionKind.VARIABLE: types.CompletionItemKind.Variable,
    CompletionKind.OPERATOR: types.CompletionItemKind.Operator,
    CompletionKind.LABEL: types.CompletionItemKind.Method,
    CompletionKind.NUMBER: types.CompletionItemKind.EnumMember,
    CompletionKind.FILE: types.CompletionItemKind.File,
    CompletionKind.NAME: types.CompletionItemKind.Constant,
    CompletionKind.DIRECTIVE: types.CompletionItemKind.Keyword,
}
_SYMBOL_KINDS = {None: types.SymbolKind.Method, ScriptRole.EVENT: types.SymbolKind.Event}
_TOKEN_TYPES = {
    Style.FLOW: "keyword",
    Style.COMMAND: "function",
    Style.VALUE: "property",
    Style.VARIABLE: "variable",
    Style.LABEL: "method",
    Style.OPERATOR: "operator",
    Style.NUMBER: "number",
    Style.STRING: "string",
    Style.COMMENT: "comment",
    Style.DIRECTIVE: "macro",
}
TOKEN_LEGEND = types.SemanticTokensLegend([*_TOKEN_TYPES.values()], [])
_MOST_LINES = 8
_WITHIN_A_LINE = re.compile(r"[^\r\n]+")


class Converter:
    def __init__(self) -> None:
        self.encoding = "utf-16"
        self._uris: dict[Path, str] = {}
        """An editor knows its files only by the spelling that it gave them."""

    def path(self, uri: str) -> Path:
        """A text with no file, such as `untitled:1`, gets a relative path."""
        path = Path(uris.to_fs_path(uri) or re.sub(r"\W", "-", uri))
        self._uris[path] = uri
        return path

    def uri(self, file: Path | str | None) -> str:
        path = Path(file or "")
        return self._uris.get(path) or path.resolve().as_uri()

    def offset(self, source: SourceText, position: types.Position) -> int:
        """A column past the end of its line is at that end."""
        codec, size = _CODECS[self.encoding]
        start = source.offset(position.line + 1)
        line = source.text[start : source.line_end(start)].encode(codec, "replace")
        return start + len(line[: position.character * size].decode(codec, "ignore"))

    def position(self, source: SourceText, offset: int) -> types.Position:
        _, line, column = source.position(offset)
        return types.Position(line - 1, self._width(source.text[offset - column + 1 : offset]))

    def _width(self, text: str) -> int:
        codec, size = _CODECS[self.encoding]
        return len(text) if text.isascii() else len(text.encode(codec, "replace")) // size

    def range(self, at: Stretch) -> types.Range:
        return types.Range(self.position(at.source, at.start), self.position(at.source, at.end))

    def location(self, at: Stretch) -> types.Location:
        return types.Location(self.uri(at.source.file), self.range(at))

    def edits(self, source: SourceText, edits: Iterable[TextEdit]) -> list[types.TextEdit]:
        return [
            types.TextEdit(self.range(Stretch(source, start, end)), new)
            for start, end, new in edits
        ]

    def rewrite(self, rewrite: Rewrite) -> types.WorkspaceEdit:
        changes = {self.uri(s.file): self.edits(s, edits) for s, edits in rewrite.edits.items()}
        return types.WorkspaceEdit(changes)

    def diagnostic(self, mark: Mark) -> types.Diagnostic:
        finding = mark.finding
        message = f"{mark.elsewhere}: {finding.message}" if mark.elsewhere else finding.message
        causes = [
            types.DiagnosticRelatedInformation(self.location(cause), "the line that is meant")
            for cause in mark.causes
        ]
        return types.Diagnostic(
            self.range(mark.at),
            "\n".join(filter(None, [message, advice(finding.remedy)])),
            _SEVERITIES[finding.severity],
            code=finding.rule,
            source="cobsmith",
            related_information=causes or None,
        )

    def completions(self, source: SourceText, found: Completions) -> types.CompletionList:
        replaced = self.range(Stretch(source, found.start, found.end))
        items = [
            types.CompletionItem(
                item.label,
                kind=_COMPLETION_KINDS[item.kind],
                detail=item.detail or None,
                documentation=item.summary or None,
                sort_text=f"{rank:04}",
                text_edit=types.TextEdit(replaced, item.text),
            )
            for rank, item in enumerate(found.items)
        ]
        return types.CompletionList(is_incomplete=True, items=items)

    def hover(self, source: SourceText, found: Hover, *, markdown: bool) -> types.Hover:
        kind, text = types.MarkupKind.PlainText, "\n".join([found.title, *found.lines])
        if markdown:
            kind, text = types.MarkupKind.Markdown, _as_markdown(found)
        at = self.range(Stretch(source, found.start, found.end))
        return types.Hover(types.MarkupContent(kind, text), at)

    def hint(self, source: SourceText, hint: ParameterHint) -> types.InlayHint:
        at, kind = self.position(source, hint.offset), types.InlayHintKind.Parameter
        return types.InlayHint(at, f"{hint.name}:", kind, padding_right=True)

    def symbol(self, heading: Heading) -> types.DocumentSymbol:
        return types.DocumentSymbol(
            heading.name,
            _SYMBOL_KINDS.get(heading.role, types.SymbolKind.Function),
            self.range(heading.whole),
            self.range(heading.head),
            heading.detail or None,
            children=[*map(self.symbol, heading.children)],
        )

    def semantic_tokens(self, source: SourceText, words: Iterable[Word]) -> types.SemanticTokens:
        """Each token is five numbers, and is placed from the token before it."""
        numbers = {kind: number for number, kind in enumerate(_TOKEN_TYPES)}
        data, last = list[int](), types.Position(0, 0)
        for start, text, kind in _line_by_line(source, words):
            at = self.position(source, start)
            column = at.character - (last.character if at.line == last.line else 0)
            data += (at.line - last.line, column, self._width(text), numbers[kind], 0)
            last = at
        return types.SemanticTokens(data)


def in_words(diagnostics: Iterable[Diagnostic]) -> str:
    """For a message box, which has room for only a few."""
    lines = [str(each._replace(remedy=advice(each.remedy))) for each in diagnostics]
    more = [f"and {len(lines) - _MOST_LINES:,} more"] if lines[_MOST_LINES:] else []
    return "\n".join(lines[:_MOST_LINES] + more)


def signature_help(usage: Usage) -> types.SignatureHelp:
    parameters = [types.ParameterInformation(span) for span in usage.parameters]
    signature = types.SignatureInformation(usage.label, usage.summary, parameters)
    return types.SignatureHelp([signature], 0, usage.active)


def _line_by_line(source: SourceText, words: Iterable[Word]) -> Iterator[tuple[int, str, Style]]:
    for start, end, kind in words:
        pieces = _WITHIN_A_LINE.finditer(source.text, start, end)
        yield from ((piece.start(), piece[0], kind) for piece in pieces)


def _as_markdown(found: Hover) -> str:
    """A script's strings and a catalogue's may be a stranger's, and must stay text."""
    fence = "`" * max(3, found.title.count("`") + 1)
    lines = (" ".join(line.split()) for line in found.lines)
    escaped = (re.sub(r"[\\`*_\[\]<>&#|~$]|^[-+]", r"\\\g<0>", line) for line in lines)
    return "\n\n".join([f"{fence}\n{found.title}\n{fence}", *escaped])
