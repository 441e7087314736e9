"""What our SQLite files share: migrations, transactions and errors.

A file's `application_id` says which of our stores it is, and its `user_version` counts the steps
that it has had. To change a store's tables, append a step. A released step is never edited.
Connections are in autocommit mode, so changes belong in a `transaction`.
"""

import sqlite3
import struct
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from cobsmith.diagnostics import Location
from cobsmith.errors import CobsmithError
from cobsmith.remedies import either

Step = tuple[str, ...]
"""The statements that raise a store by one version."""

_REMEDIES = {
    sqlite3.SQLITE_BUSY: "another program is writing to it: try again when that is done",
    sqlite3.SQLITE_READONLY: "copy it to a folder that you can write to",
    sqlite3.SQLITE_FULL: "make room on the disk, then try again",
    sqlite3.SQLITE_IOERR: "make room on the disk, then try again",
}
_CAUSES = {
    sqlite3.SQLITE_CORRUPT: "the file is damaged",
    # Even reading makes a file beside the store, and a full disk fails that with this code.
    sqlite3.SQLITE_IOERR: "its disk is full, or is failing",
    sqlite3.SQLITE_FULL: "its disk is full",
}


def migrate(
    connection: sqlite3.Connection,
    application_id: int,
    steps: Sequence[Step],
    *,
    what: str,
    elsewhere: str,
    derive: Callable[[sqlite3.Connection], None] | None = None,
) -> None:
    """Run the steps that a file lacks, all or none. An empty file gets every step.

    A newer store or a foreign database is refused untouched. The error calls the store `what`,
    and `elsewhere` is the advice to use another file. After the steps, `derive` fills in what is
    worked out from the other rows.
    """

    def missing_steps() -> Sequence[Step]:
        application, version, has_tables = _identity(connection)
        if application != application_id and (application or version or has_tables):
            raise CobsmithError(f"this database is not a cobsmith {what}", remedy=elsewhere)
        if version > len(steps):
            raise CobsmithError(
                f"this {what} is of version {version}, from a newer cobsmith; "
                f"this cobsmith reads up to version {len(steps)}",
                remedy=either("upgrade cobsmith", elsewhere),
            )
        return steps[version:]

    if not missing_steps():
        return
    use_write_ahead_log(connection)
    with transaction(connection):
        for step in missing_steps():  # Another process may have got the lock first.
            for statement in step:
                connection.execute(statement)
        if derive:
            derive(connection)
        connection.execute(f"PRAGMA application_id = {application_id}")
        connection.execute(f"PRAGMA user_version = {len(steps)}")


def _identity(connection: sqlite3.Connection) -> tuple[int, int, int]:
    try:
        # One statement, so that a file which another process is creating is seen whole or empty.
        application, version, has_tables = connection.execute(
            "SELECT application_id, user_version, EXISTS (SELECT * FROM sqlite_master) "
            "FROM pragma_application_id, pragma_user_version"
        ).fetchone()
    except MemoryError as error:  # The list of tables is small, unless a length in it is damaged.
        raise sqlite3.DataError("the list of tables is damaged") from error
    return application, version, has_tables


def use_write_ahead_log(connection: sqlite3.Connection) -> None:
    """Let readers see the last commit without waiting for a writer. The file keeps this mode."""
    try:
        connection.execute("PRAGMA journal_mode = WAL")
    except sqlite3.OperationalError as error:
        # SQLite will not wait for this lock, but its holder is making the same change.
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise


@contextmanager
def transaction(connection: sqlite3.Connection) -> Iterator[None]:
    """Take the write lock, then commit the block's changes, or roll them back if it raises."""
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        yield


@contextmanager
def explaining_errors(path: Path, what: str, remedies: Mapping[int, str]) -> Iterator[None]:
    """Turn SQLite's errors into ours. `remedies` has a store's own advice, by result code."""
    try:
        yield
    # SQLite's own message is undecodable when it quotes a damaged table's definition.
    except (sqlite3.Error, UnicodeDecodeError) as error:
        code = _result_code(error)
        remedy = remedies.get(code) or _REMEDIES.get(code)
        message = f"the {what} cannot be used: {_CAUSES.get(code, error)}"
        raise CobsmithError(message, Location(str(path)), remedy) from error


def _result_code(error: Exception) -> int:
    """An error with no code is Python's, and most such errors are about a stored value."""
    if (code := getattr(error, "sqlite_errorcode", None)) is not None:
        return int(code) & 0xFF
    is_misuse = isinstance(error, sqlite3.ProgrammingError | sqlite3.InterfaceError)
    return sqlite3.SQLITE_MISUSE if is_misuse else sqlite3.SQLITE_CORRUPT


@contextmanager
def decoding() -> Iterator[None]:
    """For code that makes records of stored values. SQLite does not notice damage inside them."""
    try:
        yield
    except (ValueError, TypeError, LookupError, zlib.error, struct.error) as error:
        raise sqlite3.DataError("a stored value is damaged") from error
