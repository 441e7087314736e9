"""Knowing content again by its SHA-256, in hexadecimal. Ledgers and indexes store these."""

import hashlib
from pathlib import Path

from cobsmith.spans import ByteSource, chunks


def digest_of(content: ByteSource) -> str:
    digest = hashlib.sha256()
    for chunk in chunks(content):
        digest.update(chunk)
    return digest.hexdigest()


def digest_of_file(path: Path) -> str | None:
    """None where there is no file."""
    if not path.is_file():
        return None
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
