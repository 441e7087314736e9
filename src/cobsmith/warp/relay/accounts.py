"""Who may log in. The protocol has no sign-up, so the first login under a name makes its account.

All accounts are also held in memory, so a look-up never waits for the disk.
"""

import asyncio
import hashlib
import hmac
import os
import re
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import islice

from cobsmith import codepage
from cobsmith.formats.netbabel.to_client import LoginResult
from cobsmith.formats.netbabel.users import User, UserId
from cobsmith.warp.relay.database import Database
from cobsmith.warp.relay.doorkeeper import Throttle
from cobsmith.warp.relay.settings import RelaySettings

# No player can take this nickname or, with its HID, this id.
RELAY = User(UserId(1, 2), "!Relay")

_PLAYER_HID = 1
_NICKNAME = re.compile(r"[A-Za-z0-9_-]{1,16}")
_SELECT = "SELECT uid, nickname, password_hash FROM accounts"
_BLOCK_SIZE = 8
_MOST_MEMORY = (1 << 31) - 1


@dataclass(frozen=True)
class Denial:
    result: LoginResult
    reason: str


@dataclass(frozen=True)
class _Account:
    user: User
    password_hash: str


class Hasher:
    """Hashes passwords with scrypt, only a few at a time, since each takes many megabytes.

    A stored hash carries its own parameters, so changing the cost locks nobody out.
    """

    def __init__(self, at_once: int, cost: int) -> None:
        """`cost` is the base-2 logarithm of scrypt's N."""
        self._threads = ThreadPoolExecutor(at_once, "scrypt")
        self._cost = cost

    async def hash(self, password: str) -> str:
        salt = os.urandom(16)
        key = await self._derive(password, salt, 1 << self._cost, _BLOCK_SIZE, 1)
        return f"scrypt${1 << self._cost}${_BLOCK_SIZE}$1${salt.hex()}${key.hex()}"

    async def verify(self, password: str, stored: str) -> bool:
        _, n, r, p, salt, key = stored.split("$")
        derived = await self._derive(password, bytes.fromhex(salt), int(n), int(r), int(p))
        return hmac.compare_digest(derived, bytes.fromhex(key))

    def close(self) -> None:
        """Cancels the logins that are still waiting their turn."""
        self._threads.shutdown(wait=False, cancel_futures=True)

    async def _derive(self, password: str, salt: bytes, n: int, r: int, p: int) -> bytes:
        secret = codepage.encode(password)
        return await asyncio.get_running_loop().run_in_executor(
            self._threads,
            lambda: hashlib.scrypt(secret, salt=salt, n=n, r=r, p=p, maxmem=_MOST_MEMORY, dklen=32),
        )


class Accounts:
    def __init__(self, database: Database, hasher: Hasher, settings: RelaySettings) -> None:
        self._database = database
        self._hasher = hasher
        self._settings = settings
        self._guesses = Throttle(settings.limits.wrong_passwords, settings.limits.lockout_seconds)
        self._by_id = {RELAY.id: RELAY}
        # By folded nickname, the latest login last.
        self._by_name: dict[str, _Account] = {}

    async def load(self) -> None:
        for row in await self._database.execute(f"{_SELECT} ORDER BY last_login"):
            self._remember(_account(*row))

    def find(self, user: UserId) -> User | None:
        return self._by_id.get(user)

    def contacts_for(self, user: User) -> list[UserId]:
        """The others who logged in most recently."""
        others = (a.user.id for a in reversed(self._by_name.values()) if a.user != user)
        return list(islice(others, self._settings.limits.contacts))

    async def log_in(self, name: str, password: str, address: str) -> User | Denial:
        if not _NICKNAME.fullmatch(name):
            return Denial(LoginResult.WRONG_NAME, "a name is 1 to 16 letters, digits, _ or -")
        # Keyed by both, so a guesser locks out neither their neighbours nor the account's owner.
        guesser = address, name.lower()
        if not self._guesses.allow(guesser):
            return Denial(LoginResult.WRONG_PASSWORD, f"too many wrong passwords for {name}")
        account = self._by_name.get(name.lower())
        if account is None:
            outcome = await self._sign_up(name, password)
        else:
            outcome = await self._verify(account, password)
        if isinstance(outcome, Denial):
            return outcome
        self._guesses.forget(guesser)
        self._remember(outcome)
        return outcome.user

    async def _verify(self, account: _Account, password: str) -> _Account | Denial:
        if not await self._hasher.verify(password, account.password_hash):
            return Denial(LoginResult.WRONG_PASSWORD, f"wrong password for {account.user.nickname}")
        update = "UPDATE accounts SET last_login = ? WHERE uid = ?"
        await self._database.execute(update, time.time(), account.user.id.uid)
        return account

    async def _sign_up(self, name: str, password: str) -> _Account | Denial:
        if not self._settings.sign_up:
            return Denial(LoginResult.WRONG_PASSWORD, f"{name} has no account; sign-up is closed")
        password_hash = await self._hasher.hash(password)

        def job(database: sqlite3.Connection) -> _Account | None:
            query = f"{_SELECT} WHERE nickname = ?"
            if row := database.execute(query, (name,)).fetchone():
                return _account(*row)
            (accounts,) = database.execute("SELECT count(*) FROM accounts").fetchone()
            if accounts >= self._settings.limits.accounts:
                return None
            database.execute(
                "INSERT INTO accounts (nickname, password_hash, last_login) VALUES (?, ?, ?)",
                (name, password_hash, time.time()),
            )
            return _account(*database.execute(query, (name,)).fetchone())

        account = await self._database.run(job)
        if account is None:
            return Denial(LoginResult.SERVER_FULL, "the limit on accounts is reached")
        if account.password_hash != password_hash:  # Another login took the name meanwhile.
            return await self._verify(account, password)
        return account

    def _remember(self, account: _Account) -> None:
        name = account.user.nickname.lower()
        self._by_name.pop(name, None)
        self._by_name[name] = account
        self._by_id[account.user.id] = account.user


def _account(uid: int, nickname: str, password_hash: str) -> _Account:
    return _Account(User(UserId(uid, _PLAYER_HID), nickname), password_hash)
