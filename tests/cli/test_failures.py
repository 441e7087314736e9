"""Whatever the computer does to a command, the user gets the cause and no traceback."""

import errno
import os
import subprocess
import sys
import threading
from pathlib import Path

import click
import pytest

from cobsmith.concurrency.threads import map_on_threads
from tests.support.player import sprite, toy, write

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's locales and devices")

FAIL_TO_IMPORT = """
import sys

class Finder:
    def find_spec(self, name, *_):
        if name == {module!r}:
            raise {failure}

sys.meta_path.insert(0, Finder())
from cobsmith.__main__ import main
main()
"""


@pytest.fixture
def addon(tmp_path):
    return write(tmp_path / "bob.agents", toy(name="Bob’s toy", files={"bob’s.s16": sprite()}))


def python(*arguments, **options):
    options.setdefault("stdout", subprocess.PIPE)
    command = [sys.executable, *arguments]
    result = subprocess.run(command, stderr=subprocess.PIPE, text=True, check=False, **options)
    assert "Traceback" not in result.stderr
    assert "Exception ignored" not in result.stderr
    return result


@pytest.mark.parametrize(
    ("failure", "status", "words"),
    [("KeyboardInterrupt", 130, "Interrupted."), ("MemoryError", 2, "not enough memory")],
)
@pytest.mark.parametrize(
    ("module", "argument"),
    [
        ("click", "info"),
        ("cobsmith.cli.commands.info", "info"),
    ],
)
def test_a_failure_while_starting(module, argument, failure, status, words):
    result = python("-c", FAIL_TO_IMPORT.format(module=module, failure=failure), argument)
    assert result.returncode == status
    assert words in result.stderr


def test_a_library_that_does_not_fit_in_memory(addon):
    script = FAIL_TO_IMPORT.format(module="numpy", failure="ImportError('failed to map segment')")
    result = python("-c", script, "unpack", addon, "-o", addon.with_name("out"))
    assert result.returncode == 2
    assert "a library could not be loaded: failed to map segment" in result.stderr


def test_a_thread_that_cannot_start_is_a_lack_of_memory(monkeypatch):
    def refuse(_):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(threading.Thread, "start", refuse)
    with pytest.raises(MemoryError):
        list(map_on_threads(str, [1, 2], lambda _: 1 << 20))


@linux_only
@pytest.mark.parametrize("form", ["project", "source"])
def test_a_name_that_the_locale_cannot_spell(addon, form):
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    arguments = ["-m", "cobsmith", "unpack", addon, "--as", form, "-o", addon.with_name("out")]
    result = python(*arguments, env=ascii_only)
    assert result.returncode == 2
    assert "the character U+2019" in result.stderr
    assert "PYTHONUTF8=1" in result.stderr
    assert list(addon.parent.iterdir()) == [addon]
    assert python(*arguments, env=ascii_only | {"PYTHONUTF8": "1"}).returncode == 0


@linux_only
@pytest.mark.parametrize("arguments", [["--help"], ["library", "export"]], ids=" ".join)
def test_output_to_a_full_disk(run, addon, arguments):
    run("library", "add", addon)
    with Path("/dev/full").open("wb") as full:
        result = python("-m", "cobsmith", *arguments, stdout=full)
    assert (result.returncode, result.stderr) == (2, "error: No space left on device\n")


@linux_only
def test_closed_output(addon):
    result = python("-m", "cobsmith", "info", addon, preexec_fn=lambda: os.close(1))
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.parametrize("options", [[], ["--json"]], ids=str)
def test_a_pipe_that_closes_on_windows_ends_the_run_quietly(run, addon, monkeypatch, options):
    def closed(*_, **__):
        raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr(click, "echo", closed)
    assert run("info", addon, *options, status=1).stderr == ""
