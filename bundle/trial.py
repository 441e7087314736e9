"""Trying a download as a player would, with no Python on the PATH: python -m bundle.trial ZIP"""

import json
import os
import pickle
import shutil
import subprocess
import sys
import time
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

from bundle import COMMAND, STUDIO, contents
from cobsmith.concurrency.starting import WORKER_ARGUMENT

_SECONDS = 300
_WINDOWS = sys.platform == "win32"
# Stand-ins for the browser. Each notes its environment, and then adds its address to a list.
_BROWSERS = {
    "browser.sh": '#!/bin/sh\nexport -p >environment.txt\necho "$1" >>opened.txt\n',
    "browser.cmd": "@echo off\nset >environment.txt\n>>opened.txt echo %*\n",
}
# A command starts workers only when its job proves slow, so this asks for them outright.
_SHARE_OUT = """
import operator, os
from cobsmith.concurrency.processes import map_in_order
assert len({*map_in_order(operator.call, [os.getpid] * 8, workers=2)} - {os.getpid()}) == 2
"""


class Computer:
    """The extracted download, in a folder that is also the user's home."""

    def __init__(self, home: Path, download: Path) -> None:
        self.home = home
        _extract(download, home)
        name = "browser.cmd" if _WINDOWS else "browser.sh"
        (home / name).write_text(_BROWSERS[name], "ascii")
        (home / name).chmod(0o755)
        kept = ("SYSTEMROOT", "COMSPEC", "TEMP", "TMP", "LANG")
        self.environment = {name: os.environ[name] for name in kept if name in os.environ} | {
            **dict.fromkeys(("PATH", "HOME", "USERPROFILE"), str(home)),
            "COBSMITH_HOME": str(home / "data"),
            "BROWSER": str(home / name),
        }

    @contextmanager
    def started(self, program: str, *arguments: str) -> Iterator[subprocess.Popen[bytes]]:
        file = self.home / COMMAND / (program + ".exe" * _WINDOWS)
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        with subprocess.Popen(
            [file, *arguments], cwd=self.home, env=self.environment, **pipes
        ) as process:
            try:
                yield process
            finally:
                process.kill()

    def run(self, program: str, *arguments: str, given: bytes = b"") -> bytes:
        with self.started(program, *arguments) as process:
            output, errors = process.communicate(given, _SECONDS)
        said = (output + errors).decode(errors="replace")
        _require(process.returncode == 0, f"{program} {' '.join(arguments)} failed:\n{said}")
        return output

    def opened(self, count: int) -> list[str]:
        """The addresses that the browser has been given, once there are `count`."""
        file, deadline = self.home / "opened.txt", time.monotonic() + _SECONDS
        while not file.exists() or len(addresses := file.read_text("ascii").split()) < count:
            _require(time.monotonic() < deadline, "the browser was not opened")
            time.sleep(0.2)
        return addresses


def try_download(download: Path) -> None:
    # A player's folder may have any name.
    with TemporaryDirectory(prefix="cobsmith trial é ", ignore_cleanup_errors=True) as folder:
        computer = Computer(Path(folder).resolve(), download)
        for step in (_commands, _workers, _language_server, _studio):
            print(f"Trying {step.__doc__} ...", flush=True)
            step(computer)


def _commands(computer: Computer) -> None:
    """demo, check, build and map"""
    computer.run(COMMAND, "--help")
    computer.run(COMMAND, "demo", "toys")
    computer.run(COMMAND, "check", "toys")
    computer.run(COMMAND, "new", "kite", "--for", "ds")
    computer.run(COMMAND, "build", "kite", "-o", "kite.agents")
    computer.run(COMMAND, "map", "--for", "ds", "-o", "map.png")


def _workers(computer: Computer) -> None:
    """each program as a worker that imports every module, and starts workers of its own"""
    jobs = [*(f"import {module}" for module in contents.modules()), _SHARE_OUT]
    for program in (COMMAND, STUDIO):
        answer = computer.run(program, WORKER_ARGUMENT, given=pickle.dumps((exec, jobs)))
        results, error = pickle.loads(answer)
        _require(len(results) == len(jobs), f"in {program}: {error!r}")


def _language_server(computer: Computer) -> None:
    """lsp"""
    script = {"uri": (computer.home / "kite.cos").as_uri()}
    typed = {**script, "languageId": "caos", "version": 1, "text": "setv va00 1"}
    word = {"textDocument": script, "position": {"line": 0, "character": 1}}
    messages = [
        {"id": 1, "method": "initialize", "params": {"capabilities": {}}},
        {"method": "textDocument/didOpen", "params": {"textDocument": typed}},
        {"id": 2, "method": "textDocument/hover", "params": word},
        {"id": 3, "method": "shutdown"},
        {"method": "exit"},
    ]
    bodies = [json.dumps({"jsonrpc": "2.0", **message}).encode() for message in messages]
    given = b"".join(b"Content-Length: %d\r\n\r\n%s" % (len(body), body) for body in bodies)
    replies = computer.run(COMMAND, "lsp", "--for", "ds", given=given)
    _require(b"setv" in replies.lower(), f"lsp gave no help on a command: {replies!r}")


def _studio(computer: Computer) -> None:
    """the studio: two launches at once, a crash, and Quit"""
    browser = build_opener(ProxyHandler({}), HTTPCookieProcessor())
    with computer.started(STUDIO), computer.started(STUDIO):
        first, second = computer.opened(2)
        _require(first == second, "two launches gave two studios")
        _require(b"Welcome" in browser.open(first).read(), "a first launch gave no welcome")
    inherited = (computer.home / "environment.txt").read_text("latin-1").splitlines()
    leaks = [line for line in inherited if "_internal" in line and "_PYI_" not in line]
    _require(not leaks, f"the browser inherits {leaks}")

    with computer.started(STUDIO, "toys") as studio:
        address = computer.opened(3)[-1]
        root = address.partition("/?")[0]
        for page in (address, *(f"{root}/{name}" for name in ("drafts", "game", "static/main.js"))):
            browser.open(page).close()
        while json.load(browser.open(f"{root}/scan"))["running"]:
            pass
        _require(b"Clockwork Robot" in browser.open(address).read(), "the toys are not shown")
        browser.open(Request(f"{root}/quit", b"")).close()
        _require(studio.wait(_SECONDS) == 0, "Quit did not end the studio cleanly")


def _extract(download: Path, folder: Path) -> None:
    if unzip := shutil.which("unzip"):
        subprocess.run([unzip, "-q", download, "-d", folder], check=True)
        return
    with zipfile.ZipFile(download) as archive:
        for member in archive.infolist():
            Path(archive.extract(member, folder)).chmod(member.external_attr >> 16 & 0o777)


def _require(holds: bool, failure: str) -> None:
    if not holds:
        sys.exit(f"error: the download does not work: {failure}")


if __name__ == "__main__":
    try_download(Path(sys.argv[1]))
