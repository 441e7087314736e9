"""The server's life: its pipes, the texts that the editor sends, and the findings that go back."""

import logging
import sys
import time
from collections.abc import Callable
from threading import Event, Lock, Thread
from typing import Any, BinaryIO

from lsprotocol import types
from pygls import io_
from pygls.lsp.server import LanguageServer

from cobsmith.language.owners import Options
from cobsmith.language.workspace import Workspace
from cobsmith.lsp.convert import Converter
from cobsmith.version import __version__

_log = logging.getLogger("cobsmith")
_HEAD_START = 0.002
"""Seconds for the request that follows a key to arrive. It is answered before the check starts."""


class Server(LanguageServer):
    def __init__(self, options: Options) -> None:
        # Scripts are small, so the editor sends each whole, and no two texts can drift apart.
        super().__init__("cobsmith", __version__, types.TextDocumentSyncKind.Full)
        self.scripts = Workspace(options)
        self.convert = Converter()
        self._has_changed = Event()
        self._is_idle = Event()
        notifications: dict[str, Callable[[Server, Any], None]] = {
            types.INITIALIZED: _initialized,
            types.TEXT_DOCUMENT_DID_OPEN: _opened,
            types.TEXT_DOCUMENT_DID_CHANGE: _edited,
            types.TEXT_DOCUMENT_DID_CLOSE: _closed,
            types.TEXT_DOCUMENT_DID_SAVE: _saved,
            types.WORKSPACE_DID_CHANGE_WATCHED_FILES: _saved,
        }
        for method, handler in notifications.items():
            self.feature(method)(handler)

    def serve(self, requests: BinaryIO, replies: BinaryIO) -> None:
        """Until the editor says `exit`, or closes either pipe."""
        gone = Event()
        self.protocol.set_writer(_Replies(replies, gone))
        # A request waits this long for the checking thread at each turn. Python's default is 5 ms.
        sys.setswitchinterval(0.0005)
        Thread(target=self._keep_checking, name="check", daemon=True).start()
        reader = _Requests(requests, self._is_idle)
        io_.run(gone, reader, self.protocol, error_handler=self.report_server_error)

    def check_soon(self) -> None:
        self._has_changed.set()

    def _keep_checking(self) -> None:
        """The edits that arrive during one check are all taken up by the next."""
        while self._has_changed.wait():
            time.sleep(_HEAD_START)
            self._is_idle.wait()
            self._has_changed.clear()
            try:
                for path in self.scripts.refresh():
                    found = [*map(self.convert.diagnostic, self.scripts.marks(path))]
                    report = types.PublishDiagnosticsParams(self.convert.uri(path), found)
                    self.text_document_publish_diagnostics(report)
            except Exception as error:  # The next edit may well be checked again.
                _log.exception("the check failed")
                message = f"cobsmith failed to check this, so its findings are stale: {error!r}"
                self.window_show_message(types.ShowMessageParams(types.MessageType.Error, message))


class _Requests:
    """It sets `is_idle` for as long as the server waits for the editor."""

    def __init__(self, stream: BinaryIO, is_idle: Event) -> None:
        self._stream = stream
        self._is_idle = is_idle

    def readline(self) -> bytes:
        self._is_idle.set()
        line = self._stream.readline()
        self._is_idle.clear()
        return line

    def read(self, n: int) -> bytes:
        return self._stream.read(n)


class _Replies:
    """Two threads write here. An editor that has stopped listening ends the server quietly."""

    def __init__(self, stream: BinaryIO, gone: Event) -> None:
        self._stream = stream
        self._gone = gone
        self._writing = Lock()

    def write(self, data: bytes) -> None:
        try:
            with self._writing:
                while data:  # An unbuffered pipe may take only a part.
                    data = data[self._stream.write(data) :]
                self._stream.flush()
        except OSError:
            self._gone.set()

    def close(self) -> None:
        self._gone.set()


def _initialized(ls: Server, _: types.InitializedParams) -> None:
    ls.convert.encoding = ls.server_capabilities.position_encoding or ls.convert.encoding
    editor = ls.client_capabilities.workspace
    if editor and (watching := editor.did_change_watched_files) and watching.dynamic_registration:
        everything = types.DidChangeWatchedFilesRegistrationOptions([types.FileSystemWatcher("**")])
        watch = types.Registration("files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, everything)
        ls.client_register_capability(types.RegistrationParams([watch]))


def _opened(ls: Server, params: types.DidOpenTextDocumentParams) -> None:
    ls.scripts.set_text(ls.convert.path(params.text_document.uri), params.text_document.text)
    ls.check_soon()


def _edited(ls: Server, params: types.DidChangeTextDocumentParams) -> None:
    for change in params.content_changes:
        ls.scripts.set_text(ls.convert.path(params.text_document.uri), change.text)
    ls.check_soon()


def _closed(ls: Server, params: types.DidCloseTextDocumentParams) -> None:
    ls.scripts.close(ls.convert.path(params.text_document.uri))
    ls.check_soon()


def _saved(ls: Server, _: object) -> None:
    ls.scripts.note_change_on_disk()
    ls.check_soon()
