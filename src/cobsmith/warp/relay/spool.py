"""Mail and creatures, kept from the moment they are accepted until their recipient has them.

They come out a page at a time, so a reader that stalls holds little memory whatever waits for it.
"""

import sqlite3
import time
from contextlib import closing
from dataclasses import dataclass
from typing import cast

from cobsmith.errors import CobsmithError
from cobsmith.formats.netbabel.framing import KIB
from cobsmith.formats.netbabel.users import UserId
from cobsmith.warp.relay.database import Database
from cobsmith.warp.relay.settings import RelayLimits

_PAGE_BYTES = 128 * KIB
# A creature that is turned away has nowhere else to go, so it may overfill a spool, up to a point.
_ALLOWANCE_FOR_RETURNS = 2
_LEAST_RETURNS = 16


@dataclass(frozen=True)
class Spooled:
    id: int
    sender: UserId
    size: int
    content: bytes
    """Empty if the message is larger than a page. `Spool.read_part` reads it then."""


@dataclass(frozen=True)
class SpoolPage:
    messages: list[Spooled]
    last: bool


class Spool:
    def __init__(self, database: Database, limits: RelayLimits) -> None:
        self._database = database
        self._limits = limits

    async def add(self, recipient: UserId, sender: UserId, pray: bytes) -> str | None:
        """Store a message durably, or say why there is no room for it."""

        def job(database: sqlite3.Connection) -> str | None:
            obstacle = self._obstacle(database, recipient, sender, len(pray))
            if obstacle is None:
                _insert(database, recipient, sender, pray, charged_to=sender.uid)
            return obstacle

        return await self._database.run(job)

    async def add_return(self, owner: UserId, meant_for: UserId, pray: bytes) -> bool:
        """Store a creature for the user who sent it. False if even that has no room."""
        limits, scale = self._limits, _ALLOWANCE_FOR_RETURNS

        def job(database: sqlite3.Connection) -> bool:
            messages, size = _held_for(database, owner)
            fits = (
                messages < max(scale * limits.spool_messages, _LEAST_RETURNS)
                and size < scale * max(limits.spool_bytes, limits.message_bytes)
                and _bytes_in_use(database) < scale * max(limits.store_bytes, limits.message_bytes)
            )
            if fits:
                _insert(database, owner, meant_for, pray, charged_to=None)
            return fits

        return await self._database.run(job)

    async def page(self, recipient: UserId, after: int) -> SpoolPage:
        """The next few messages, oldest first."""

        def job(database: sqlite3.Connection) -> SpoolPage:
            query = """SELECT id, sender_uid, sender_hid, length(pray),
                              CASE WHEN length(pray) <= ? THEN pray ELSE x'' END
                       FROM spool WHERE recipient = ? AND id > ? ORDER BY id"""
            messages, total = [], 0
            with closing(database.execute(query, (_PAGE_BYTES, recipient.uid, after))) as rows:
                for number, uid, hid, size, content in rows:
                    messages.append(Spooled(number, UserId(uid, hid), size, content))
                    total += size
                    if total >= _PAGE_BYTES:
                        return SpoolPage(messages, last=False)
            return SpoolPage(messages, last=True)

        return await self._database.run(job)

    async def read_part(self, number: int, start: int) -> bytes:
        """A page's worth of one message."""

        def job(database: sqlite3.Connection) -> bytes | None:
            if not database.execute("SELECT 1 FROM spool WHERE id = ?", (number,)).fetchone():
                return None
            with database.blobopen("spool", "pray", number, readonly=True) as blob:
                blob.seek(start)
                return blob.read(_PAGE_BYTES)

        part = await self._database.run(job)
        if part is None:
            raise CobsmithError("an earlier connection took a message that was half delivered")
        return part

    async def remove(self, number: int) -> None:
        await self._database.execute("DELETE FROM spool WHERE id = ?", number)

    def _obstacle(
        self, database: sqlite3.Connection, recipient: UserId, sender: UserId, size: int
    ) -> str | None:
        limits = self._limits
        messages, held = _held_for(database, recipient)
        if messages >= limits.spool_messages or held + size > limits.spool_bytes:
            return f"the relay holds too much for {recipient} already"
        query = "SELECT messages_from, bytes_from FROM accounts WHERE uid = ?"
        messages, held = database.execute(query, (sender.uid,)).fetchone()
        if messages >= limits.sender_messages or held + size > limits.sender_bytes:
            return "too much of what you sent is still waiting to be collected"
        if _bytes_in_use(database) + size > limits.store_bytes:
            return "the relay's store is full"
        return None


def _held_for(database: sqlite3.Connection, user: UserId) -> tuple[int, int]:
    query = "SELECT messages_for, bytes_for FROM accounts WHERE uid = ?"
    messages, size = database.execute(query, (user.uid,)).fetchone()
    return messages, size


def _bytes_in_use(database: sqlite3.Connection) -> int:
    pages, free, page_size = (
        database.execute(f"PRAGMA {name}").fetchone()[0]
        for name in ("page_count", "freelist_count", "page_size")
    )
    return int((pages - free) * page_size)


def _insert(
    database: sqlite3.Connection,
    recipient: UserId,
    sender: UserId,
    pray: bytes,
    charged_to: int | None,
) -> None:
    """A large message is written in place, since SQLite copies a bound value twice."""
    large = len(pray) > _PAGE_BYTES
    number = database.execute(
        """INSERT INTO spool (recipient, charged_to, sender_uid, sender_hid, stored_at, pray)
           VALUES (?, ?, ?, ?, ?, coalesce(?, zeroblob(?)))""",
        (recipient.uid, charged_to, *sender, time.time(), None if large else pray, len(pray)),
    ).lastrowid
    if large:
        with database.blobopen("spool", "pray", cast(int, number)) as blob:
            blob.write(pray)
