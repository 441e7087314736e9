"""SHA-256 digests in hexadecimal, by which ledgers and indexes recognise content."""

import hashlib
from pathlib import Path

from cobsmith.spans import ByteSource, chunks


def digest_of(content: ByteSource) -> str:
    digest = hashlib.sha256()
    for chunk in chunks(content):
        digest.update(chunk)
    return digest.hexdigest()


def digest_of_file(path: Path) -> str | None:
    """The digest of a file's content, or None if there is no such file."""
    if not path.is_file():
        return None
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
