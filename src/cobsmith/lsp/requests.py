"""One function for each request. Each converts, asks the service, and converts back."""

import logging
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Protocol

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from cobsmith.caos.highlight import styled_words
from cobsmith.diagnostics import Diagnostic
from cobsmith.errors import CobsmithError, as_error
from cobsmith.language import completion, hints, hover, outline, rewrites, symbols
from cobsmith.language.document import Document
from cobsmith.lsp.convert import TOKEN_LEGEND, in_words, signature_help
from cobsmith.lsp.server import Server

_Handler = Callable[[Server, Any], object]
_HANDLERS: list[tuple[str, object, _Handler]] = []


def answer_requests(server: Server) -> None:
    for method, options, handler in _HANDLERS:
        server.feature(method, options)(_with_refusals(handler))


def _answers(method: str, options: object = None) -> Callable[[_Handler], _Handler]:
    def register(handler: _Handler) -> _Handler:
        _HANDLERS.append((method, options, handler))
        return handler

    return register


def _with_refusals(handler: _Handler) -> _Handler:
    """What the service refuses becomes the protocol's error, which the editor shows."""

    def answer(ls: Server, params: Any) -> object:
        try:
            return handler(ls, params)
        except (CobsmithError, OSError) as error:
            message = in_words(as_error(error).diagnostics)
            raise JsonRpcException(message, types.LSPErrorCodes.RequestFailed) from None
        except Exception:
            logging.getLogger("cobsmith").exception("a request failed")
            raise

    return answer


class _AtPosition(Protocol):
    text_document: types.TextDocumentIdentifier
    position: types.Position


def _open(ls: Server, file: types.TextDocumentIdentifier) -> tuple[Path, Document]:
    path = ls.convert.path(file.uri)
    return path, ls.scripts.document(path)


def _at(ls: Server, params: _AtPosition) -> tuple[Path, Document, int]:
    path, document = _open(ls, params.text_document)
    return path, document, ls.convert.offset(document.source, params.position)


def _offsets(ls: Server, document: Document, within: types.Range) -> tuple[int, int]:
    source = document.source
    return ls.convert.offset(source, within.start), ls.convert.offset(source, within.end)


def _show(ls: Server, warnings: Sequence[Diagnostic]) -> None:
    if warnings:
        ls.window_show_message(
            types.ShowMessageParams(types.MessageType.Warning, in_words(warnings))
        )


@_answers(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(trigger_characters=[" ", '"']))
def _complete(ls: Server, params: types.CompletionParams) -> types.CompletionList:
    path, document, offset = _at(ls, params)
    trigger = types.CompletionTriggerKind.TriggerCharacter
    unasked = params.context is not None and params.context.trigger_kind == trigger
    found = completion.complete(document, offset, ls.scripts.scope(path), unasked=unasked)
    return ls.convert.completions(document.source, found)


@_answers(types.TEXT_DOCUMENT_HOVER)
def _hover(ls: Server, params: types.HoverParams) -> types.Hover | None:
    path, document, offset = _at(ls, params)
    found = hover.hover(document, offset, ls.scripts.scope(path), ls.scripts.other_documents(path))
    editor = ls.client_capabilities.text_document
    formats = editor.hover.content_format if editor and editor.hover else None
    markdown = types.MarkupKind.Markdown in (formats or ())
    return found and ls.convert.hover(document.source, found, markdown=markdown)


@_answers(types.TEXT_DOCUMENT_SIGNATURE_HELP, types.SignatureHelpOptions([" "]))
def _signature(ls: Server, params: types.SignatureHelpParams) -> types.SignatureHelp | None:
    _, document, offset = _at(ls, params)
    usage = hover.usage_at(document, offset)
    return usage and signature_help(usage)


@_answers(types.TEXT_DOCUMENT_DEFINITION)
def _define(ls: Server, params: types.DefinitionParams) -> list[types.Location]:
    path, document, offset = _at(ls, params)
    scope, others = ls.scripts.scope(path), ls.scripts.other_documents(path)
    return [*map(ls.convert.location, symbols.definitions(document, offset, scope, others))]


@_answers(types.TEXT_DOCUMENT_REFERENCES)
def _refer(ls: Server, params: types.ReferenceParams) -> list[types.Location]:
    path, document, offset = _at(ls, params)
    scope, others = ls.scripts.scope(path), ls.scripts.other_documents(path)
    found = symbols.references(document, offset, scope, others)
    wanted = (each for each in found if params.context.include_declaration or not each.defines)
    return [ls.convert.location(each.at) for each in wanted]


@_answers(types.TEXT_DOCUMENT_PREPARE_RENAME)
def _prepare_rename(ls: Server, params: types.PrepareRenameParams) -> types.PrepareRenameResult:
    _, document, offset = _at(ls, params)
    found = rewrites.renamable_at(document, offset)
    return types.PrepareRenamePlaceholder(ls.convert.range(found.at), str(found.symbol))


@_answers(types.TEXT_DOCUMENT_RENAME)
def _rename(ls: Server, params: types.RenameParams) -> types.WorkspaceEdit:
    path, _, offset = _at(ls, params)
    rewrite = ls.scripts.rename(path, offset, params.new_name)
    _show(ls, rewrite.warnings)
    return ls.convert.rewrite(rewrite)


@_answers(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([types.CodeActionKind.QuickFix]))
def _act(ls: Server, params: types.CodeActionParams) -> list[types.CodeAction]:
    path, document = _open(ls, params.text_document)
    return [
        types.CodeAction(each.title, types.CodeActionKind.QuickFix, edit=ls.convert.rewrite(each))
        for each in ls.scripts.actions(path, *_offsets(ls, document, params.range))
    ]


@_answers(types.TEXT_DOCUMENT_FORMATTING)
def _format(ls: Server, params: types.DocumentFormattingParams) -> list[types.TextEdit]:
    path, document = _open(ls, params.text_document)
    rewrite = ls.scripts.formatting(path)
    _show(ls, rewrite.warnings)
    return ls.convert.edits(document.source, rewrite.edits[document.source])


@_answers(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL)
def _outline(ls: Server, params: types.DocumentSymbolParams) -> list[types.DocumentSymbol]:
    _, document = _open(ls, params.text_document)
    return [*map(ls.convert.symbol, outline.outline(document))]


@_answers(types.TEXT_DOCUMENT_INLAY_HINT)
def _hint(ls: Server, params: types.InlayHintParams) -> list[types.InlayHint]:
    _, document = _open(ls, params.text_document)
    found = hints.parameter_hints(document, *_offsets(ls, document, params.range))
    return [ls.convert.hint(document.source, hint) for hint in found]


@_answers(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, TOKEN_LEGEND)
def _colour(ls: Server, params: types.SemanticTokensParams) -> types.SemanticTokens:
    _, document = _open(ls, params.text_document)
    return ls.convert.semantic_tokens(document.source, styled_words(document.program))
