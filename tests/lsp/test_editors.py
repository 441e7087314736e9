"""The set-ups that we ship, in real editors."""

import json
import os
import re
import select
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.support.lsp_client import PATIENCE
from tests.support.manual import ROOT
from tests.support.sources import put

SCRIPT = 'scrp 2 21 40000 1\nouts "é🐣" * à\ngsub spin\nstop\nsubr spin\nretn\nendm\n'
FINISHED = ["  * à", '  outs "é🐣"', "  gsub roll"]
"""Its second to fourth lines, once it is fixed, has its label renamed, and is formatted."""


def at_home_in(folder):
    homes = (f"XDG_{kind}_HOME" for kind in ("CONFIG", "DATA", "STATE", "CACHE"))
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    return os.environ | dict.fromkeys(homes, str(folder)) | {"PATH": path, "TERM": "xterm"}


@pytest.mark.skipif(not shutil.which("nvim"), reason="Neovim is not on the path")
def test_neovim_underlines_fixes_renames_and_formats(tmp_path):
    set_up = (ROOT / "editors" / "neovim" / "cobsmith.lua").read_bytes()
    file = put(tmp_path, {"a.cos": SCRIPT, "nvim/plugin/cobsmith.lua": set_up})
    done = subprocess.run(
        ["nvim", "--headless", file, "-S", Path(__file__).with_name("neovim.lua")],
        cwd=tmp_path,
        env=at_home_in(tmp_path),
        capture_output=True,
        timeout=3 * PATIENCE,
    )
    seen = json.loads(done.stdout)
    assert seen.get("underlined") == "* à", seen
    assert seen["lines"][1:4] == FINISHED
    assert file.read_bytes() == SCRIPT.encode()


@pytest.mark.skipif(not shutil.which("hx") or os.name != "posix", reason="needs Helix and a pty")
def test_helix_shows_fixes_renames_and_formats(tmp_path):
    set_up = (ROOT / "editors" / "helix" / "languages.toml").read_bytes()
    file = put(tmp_path, {"a.cos": SCRIPT, "helix/languages.toml": set_up})
    with Terminal(["hx", f"{file}:2:11"], tmp_path) as helix:
        helix.press("", until="comment-swallows-code")
        helix.press(" a", until="Move the comment")
        helix.press("\r", until="[+]")
        helix.press("4ggllllll k", until="label")
        helix.press(" r", until="rename-to:")
        helix.press("\x15roll", until="roll")
        helix.press("\r", until="roll")
        helix.press(":write-quit\r", until=None)  # The set-up formats on saving.
    assert file.read_text("utf-8").splitlines()[1:4] == FINISHED


class Terminal:
    def __init__(self, command, home):
        import termios

        self._ours, theirs = os.openpty()
        termios.tcsetwinsize(theirs, (30, 160))
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
        self._process = subprocess.Popen(
            command, cwd=home, env=at_home_in(home), start_new_session=True, **pipes
        )
        os.close(theirs)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._process.kill()
        self._process.wait()
        os.close(self._ours)

    def press(self, keys, until):
        """Wait for the words to be drawn, or with None for the program to end."""
        os.write(self._ours, keys.encode())
        drawn, deadline = b"", time.monotonic() + PATIENCE
        while time.monotonic() < deadline:
            try:
                if select.select([self._ours], [], [], 1)[0]:
                    drawn += os.read(self._ours, 65536)
            except OSError:
                assert (until, self._process.wait(PATIENCE)) == (None, 0), drawn
                return
            shown = re.sub(r"\x1b\[[^A-Za-z]*.|\s", "", drawn.decode(errors="replace"))
            if until and until.replace(" ", "") in shown:
                return
        pytest.fail(f"{until} was never drawn: {shown}")
