"""Hashing passwords with scrypt, only a few at a time, since each takes many megabytes.

A stored hash carries its own parameters, so changing the cost locks nobody out.
"""

import asyncio
import hashlib
import hmac
import os
from concurrent.futures import ThreadPoolExecutor

from cobsmith import codepage

_BLOCK_SIZE = 8
_MOST_MEMORY = (1 << 31) - 1


class Hasher:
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
