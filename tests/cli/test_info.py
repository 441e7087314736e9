import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from cobsmith import __version__
from cobsmith.cli.main import cli
from tests.support.containers import (
    COB1_FILE,
    COB2_FILE,
    PRAY_FILE,
    SPRITE,
    agent,
    cob1,
    cob1_record,
    pray,
)
from tests.support.zips import zipped


@pytest.fixture
def info(run, tmp_path):
    def of(data, *flags, name="top.agents", status=0):
        (tmp_path / name).write_bytes(data)
        return run("info", tmp_path / name, *flags, status=status)

    return of


def test_json_has_the_promised_keys(info):
    (file,) = json.loads(info(PRAY_FILE, "--json").stdout)["files"]
    assert (file["path"].endswith("top.agents"), file["format"]) == (True, "pray")
    assert [(a["name"], a["size"]) for a in file["assets"]] == [("top.s16", 22), ("whir.wav", 1024)]
    expected = {
        "name": "Top",
        "description": "It spins.",
        "game": "ds",
        "scripts": [[2, 21, 900, 1]],
        "dependencies": ["whir.wav"],
    }
    assert file["agents"][0].items() >= expected.items()


@pytest.mark.parametrize(
    ("data", "name", "shown"),
    [
        (PRAY_FILE, "a.agents", ["Docking Station injector", "2 21 900 (1 script)", "1.0 kB"]),
        (cob1(cob1_record(quantity=3, expiry=(1, 2, 98))), "a.cob", ["1998-01-02 (expired)", " 3"]),
        (COB2_FILE, "a.cob", ["It swims.", "unlimited", "2099-12-31", "60 seconds", "Us"]),
        (SPRITE, "a.s16", ["S16, 565", "2 x 2"]),
        (pray(agent(description="Crème\r\n♥".encode())), "a.agents", ["    Crème\n    ♥\n"]),
    ],
)
def test_text_shows_what_matters(info, data, name, shown):
    text = info(data, name=name).stdout
    assert [part for part in shown if part not in text] == []


def test_a_strangers_text_cannot_drive_the_terminal(tmp_path):
    (tmp_path / "a.agents").write_bytes(pray(agent("\x1b]0;x\x07", b"\xc2\x9b2J\x1b[8m")))
    text = CliRunner().invoke(cli, ["info", str(tmp_path)], color=True).stdout
    assert "\\x1b]0;x\\x07" in text
    assert "\\x9b2J\\x1b[8m" in text


def test_one_bad_file_does_not_hide_the_rest(run, tmp_path):
    (tmp_path / "a.agents").write_bytes(b"<html>")
    (tmp_path / "b.cob").write_bytes(COB1_FILE)
    result = run("info", tmp_path, "--json", status=2)
    assert [file["format"] for file in json.loads(result.stdout)["files"]] == ["cob1"]
    assert "HTML" in result.stderr


def test_a_zip_under_an_addons_extension_is_called_one(info):
    assert "really a zip" in info(zipped({"top.agents": PRAY_FILE})).stderr
    assert "zip archive" in info(zipped({"readme.txt": "Hello"}), status=2).stderr


def test_piped_info_loads_no_heavy_library(tmp_path):
    (tmp_path / "a.cob").write_bytes(COB2_FILE)
    (tmp_path / "b.cob").write_bytes(COB1_FILE)
    (tmp_path / "c.agents").write_bytes(PRAY_FILE)
    command = [sys.executable, "-X", "importtime", "-m", "cobsmith", "info", tmp_path]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    loaded = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
    assert "click" in loaded
    assert not loaded & {"numpy", "PIL", "rich", "cobsmith.caos.syntax.parser"}


def test_version_and_help(run):
    assert run("--version").stdout == f"cobsmith {__version__}\n"
    assert "unpack" in run("--help").stdout
    assert "info" in run("inof", status=2).stderr


def test_the_help_fits_one_screen_with_the_prompt(run):
    lines = run("--help").stdout.splitlines()
    assert len(lines) < 24
    assert max(map(len, lines)) < 80


def test_shell_completion():
    words = {"_COBSMITH_COMPLETE": "bash_complete", "COMP_WORDS": "cobsmith unp", "COMP_CWORD": "1"}
    assert CliRunner().invoke(cli, env=words).stdout.split() == ["plain,unpack"]


def test_an_endless_description_is_cut(run, tmp_path):
    (tmp_path / "top.agents").write_bytes(pray(agent(description="a\n" * 10**6, compress=True)))
    assert len(run("info", tmp_path / "top.agents").stdout.splitlines()) < 60_000
