"""Telling a user who has no terminal: in a window if the system has one to offer, or a browser."""

import html
import os
import secrets
import shutil
import subprocess
import sys
import threading
import webbrowser
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from cobsmith.codepage import printable

_SECONDS_FOR_BROWSER = 60
_WARNING_IN_FRONT = 0x30 | 0x10000  # MB_ICONWARNING | MB_SETFOREGROUND
_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="color-scheme" content="light dark">
<title>{title}</title>
<body style="max-width: 44rem; margin: 4rem auto; padding: 1rem; font: 1rem/1.5 system-ui">
<h1>{title}</h1>
<p style="white-space: pre-wrap; overflow-wrap: anywhere">{text}</p>
"""


def alert(title: str, text: str) -> None:
    """Returns once the window is closed, or the browser has the page."""
    text = "\n".join(map(printable, text.splitlines()))
    if sys.stderr:
        with suppress(OSError):
            print(f"{title}\n{text}", file=sys.stderr, flush=True)
    if not _in_window(title, text):
        _in_browser(title, text)


if sys.platform == "win32":

    def _in_window(title: str, text: str) -> bool:
        import ctypes

        return bool(ctypes.windll.user32.MessageBoxW(None, text, title, _WARNING_IN_FRONT))

else:

    def _in_window(title: str, text: str) -> bool:
        has_screen = os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
        if not has_screen or not (zenity := shutil.which("zenity")):
            return False
        command = [zenity, "--warning", "--no-markup", f"--title={title}", f"--text={text}"]
        return subprocess.call(command) in (0, 1)  # OK, or closed.


def _in_browser(title: str, text: str) -> None:
    """The page is served, since the disk may be what failed, and a snap cannot read /tmp."""
    page = _PAGE.format(title=html.escape(title), text=html.escape(text)).encode()
    path, finished = f"/{secrets.token_urlsafe()}", threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            if self.path != path:
                return self.send_error(404)
            self.send_response(200)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.end_headers()
            self.wfile.write(page)
            return finished.set()

        def log_message(self, *_: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        if webbrowser.open(f"http://127.0.0.1:{server.server_port}{path}"):
            finished.wait(_SECONDS_FOR_BROWSER)
        server.shutdown()
