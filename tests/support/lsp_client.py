"""An editor in miniature, which drives the real `cobsmith lsp` over its pipes.

It shares no code with the server, and counts columns in UTF-16 units as most editors do.
"""

import json
import queue
import re
import subprocess
import sys
import threading
from pathlib import Path

PATIENCE = 60


class RefusedError(Exception):
    pass


def position(text, offset):
    lines = re.split(r"\r\n|\r|\n", text[:offset])
    return {"line": len(lines) - 1, "character": len(lines[-1].encode("utf-16-le")) // 2}


def offset_of(text, at):
    start = [0, *(found.end() for found in re.finditer(r"\r\n|\r|\n", text))][at["line"]]
    return start + len(text[start:].encode("utf-16-le")[: 2 * at["character"]].decode("utf-16-le"))


def covered(text, span):
    return text[offset_of(text, span["start"]) : offset_of(text, span["end"])]


def edited(text, edits):
    spans = [[offset_of(text, edit["range"][end]) for end in ("start", "end")] for edit in edits]
    for (start, end), _, edit in sorted(zip(spans, range(len(edits)), edits, strict=True))[::-1]:
        text = text[:start] + edit["newText"] + text[end:]
    return text


def uri_of(file):
    return file.as_uri() if isinstance(file, Path) else file


def framed(**message):
    body = json.dumps({"jsonrpc": "2.0", **message}, ensure_ascii=False).encode()
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


def start_server(*flags):
    pipe = subprocess.PIPE
    command = [sys.executable, "-m", "cobsmith", "lsp", *flags]
    return subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe)


class Editor:
    def __init__(self, *flags, capabilities=None):
        self.process = start_server(*flags)
        self.texts = {}
        self.inbox = []
        """The notifications and requests that have come, and that nothing has taken yet."""
        self._arrivals = queue.Queue()
        self._number = 0
        threading.Thread(target=self._listen, daemon=True).start()
        started = self.request("initialize", processId=None, capabilities=capabilities or {})
        self.capabilities = started["capabilities"]
        self.notify("initialized")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with self.process:
            self.process.kill()

    def _listen(self):
        stream, length = self.process.stdout, 0
        while line := stream.readline():
            if line.startswith(b"Content-Length:"):
                length = int(line.split()[1])
            elif line == b"\r\n":
                self._arrivals.put(json.loads(stream.read(length)))

    def send(self, data):
        self.process.stdin.write(data)
        self.process.stdin.flush()

    def notify(self, method, **params):
        self.send(framed(method=method, params=params))

    def request(self, method, **params):
        self._number += 1
        self.send(framed(id=self._number, method=method, params=params or None))
        reply = self.take(lambda each: each.get("id") == self._number and "method" not in each)
        if "error" in reply:
            raise RefusedError(reply["error"]["message"])
        return reply["result"]

    def take(self, is_wanted):
        while not (found := next(filter(is_wanted, self.inbox), None)):
            self.inbox.append(self._arrivals.get(timeout=PATIENCE))
        self.inbox.remove(found)
        return found

    def findings(self, file, until=lambda found: True):
        """The next findings for `file` that satisfy `until`."""
        while True:
            report = self.take(lambda each: each.get("params", {}).get("uri") == uri_of(file))
            if until(report["params"]["diagnostics"]):
                return report["params"]["diagnostics"]

    def open(self, file, text=None):
        self.texts[file] = text = file.read_bytes().decode() if text is None else text
        document = {"uri": uri_of(file), "languageId": "caos", "version": 0, "text": text}
        self.notify("textDocument/didOpen", textDocument=document)

    def type(self, file, text):
        self.texts[file] = text
        document = {"uri": uri_of(file), "version": self._number}
        self.notify(
            "textDocument/didChange", textDocument=document, contentChanges=[{"text": text}]
        )

    def close(self, file):
        del self.texts[file]
        self.notify("textDocument/didClose", textDocument={"uri": uri_of(file)})

    def ask(self, method, file, after=None, **params):
        """The caret is at the end of the first `after` in the text."""
        if after is not None:
            text = self.texts[file]
            params["position"] = position(text, text.index(after) + len(after))
        return self.request(f"textDocument/{method}", textDocument={"uri": uri_of(file)}, **params)
