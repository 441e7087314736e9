"""A receipt for the loose files that builds wrote in a folder, to tell them from the user's files.

A C1 sprite cannot say where it came from, so the folder gets a receipt: a line for each such file,
with the hash of what was written. A file that anyone has changed since no longer counts.
"""

from collections.abc import Mapping
from pathlib import Path

from cobsmith.files.digests import digest_of, digest_of_file
from cobsmith.files.names import name_key

RECEIPT = ".cobsmith-built"


def was_built(file: Path) -> bool:
    key = name_key(file.name)
    listed = [digest for name, digest in _hashes(file.parent).items() if name_key(name) == key]
    return bool(listed) and digest_of_file(file) in listed


def receipt_for(folder: Path, files: Mapping[Path, bytes]) -> dict[Path, bytes]:
    """The folder's receipt with these files on it, to be written along with them."""
    if not files:
        return {}
    hashes = _hashes(folder)
    hashes |= {file.name.lower(): digest_of(data) for file, data in files.items()}
    lines = (f"{digest}  {name}\n" for name, digest in sorted(hashes.items()))
    return {folder / RECEIPT: "".join(lines).encode()}


def _hashes(folder: Path) -> dict[str, str]:
    if not (folder / RECEIPT).is_file():
        return {}
    lines = (folder / RECEIPT).read_text("utf-8", errors="replace").splitlines()
    return {name: digest for digest, _, name in (line.partition("  ") for line in lines) if name}
