import sqlite3
from contextlib import closing

import pytest

from cobsmith.errors import CobsmithError
from cobsmith.files.sqlite import explaining_errors, migrate

FIRST = ("CREATE TABLE toys (name)", "INSERT INTO toys VALUES ('ball')")
SECOND = ("ALTER TABLE toys ADD COLUMN size", "UPDATE toys SET size = length(name)")
THIRD = ("UPDATE toys SET size = size * 10",)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "toys.sqlite"


def open_with(path, *steps, application_id=7):
    """The file's version and rows after migrating it."""
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        migrate(connection, application_id, steps, what="toy box", elsewhere="look elsewhere")
        (version,) = connection.execute("PRAGMA user_version").fetchone()
        return version, connection.execute("SELECT * FROM toys").fetchall()


def test_each_step_runs_once_and_in_order(path):
    assert open_with(path, FIRST) == (1, [("ball",)])
    assert open_with(path, FIRST, SECOND, THIRD) == (3, [("ball", 40)])
    assert open_with(path, FIRST, SECOND, THIRD) == (3, [("ball", 40)])


def test_an_upgrade_that_fails_leaves_the_old_version_whole(path):
    open_with(path, FIRST)
    with (
        pytest.raises(CobsmithError, match="the toy box cannot be used: no such table"),
        explaining_errors(path, "toy box", {}),
    ):
        open_with(path, FIRST, SECOND, ("DELETE FROM nowhere",))
    assert open_with(path, FIRST) == (1, [("ball",)])


def test_a_current_file_opens_while_another_program_writes(path):
    open_with(path, FIRST)
    with closing(sqlite3.connect(path)) as writer:
        writer.execute("DELETE FROM toys")
        assert open_with(path, FIRST) == (1, [("ball",)])


@pytest.mark.parametrize(
    ("application_id", "complaint"),
    [(7, "of version 2, from a newer cobsmith"), (8, "not a cobsmith toy box")],
)
def test_a_newer_or_foreign_file_is_refused_untouched(path, application_id, complaint):
    open_with(path, FIRST, SECOND)
    before = path.read_bytes()
    with pytest.raises(CobsmithError, match=f"{complaint}.*look elsewhere"):
        open_with(path, FIRST, application_id=application_id)
    assert path.read_bytes() == before
