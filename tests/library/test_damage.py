"""A damaged index, or an index on a full disk, gives the cause and the remedy."""

import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from tests.support.player import toy, write


@pytest.fixture
def index(run, tmp_path):
    write(tmp_path / "toys/ball.agents", toy())
    run("library", "add", tmp_path / "toys", "--index", tmp_path / "index")
    return tmp_path / "index"


def assert_reported(run, index, *command):
    message = run(*command, "--index", index, status=2).stderr
    assert "the library cannot be used" in message
    assert "delete it and add your folders again" in message


@pytest.mark.parametrize(
    "change",
    ["lists = '{'", "lists = '{}'", "lists = '1'", "kind = 'tpy'", "title = CAST(x'ff' AS TEXT)"],
)
@pytest.mark.parametrize("command", ["search", "export"])
def test_a_damaged_listing(run, index, command, change):
    with closing(sqlite3.connect(index)) as connection, connection:
        connection.execute(f"UPDATE entries SET {change}")
    assert_reported(run, index, "library", command)


def test_a_damaged_summary(run, index, tmp_path):
    with closing(sqlite3.connect(index)) as connection, connection:
        connection.execute("UPDATE summaries SET deflated_json = x'789c00'")
    assert_reported(run, index, "check", write(tmp_path / "new.agents", toy(version=2)))


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data.replace(b"CREATE TABLE claims", b"CREATE \xffABLE claims"),
        lambda data: data[:5000],
        lambda data: bytes(16) + data[16:],
    ],
    ids=["a table's definition", "cut short", "the signature"],
)
@pytest.mark.parametrize("command", ["search", "add"])
def test_a_damaged_file(run, index, command, damage):
    index.write_bytes(damage(index.read_bytes()))
    assert_reported(run, index, "library", command)


def test_a_disk_with_no_room_for_the_index_to_be_read(index):
    resource = pytest.importorskip("resource")
    result = subprocess.run(
        [sys.executable, "-m", "cobsmith", "library", "export", "--index", index],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0)),
        capture_output=True,
        text=True,
        check=False,
    )
    assert result.returncode == 2
    assert "its disk is full" in result.stderr
