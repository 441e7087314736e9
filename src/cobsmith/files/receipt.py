"""A receipt for the loose files that builds wrote in a folder, to tell them from the user's files.

A C1 sprite cannot say where it came from, so the folder gets a receipt: a line for each such file,
with the hash of what was written. A file that anyone has changed since no longer counts.
"""

import re
from collections.abc import Mapping
from pathlib import Path

from cobsmith.diagnostics import Location
from cobsmith.errors import FormatError
from cobsmith.files.digests import digest_of, digest_of_file
from cobsmith.files.names import name_key

RECEIPT = ".cobsmith-built"
FORMAT = 1
"""The first release wrote this format without the line that states it."""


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
    return {folder / RECEIPT: "".join([f"# format {FORMAT}\n", *lines]).encode()}


def _hashes(folder: Path) -> dict[str, str]:
    if not (folder / RECEIPT).is_file():
        return {}
    text = (folder / RECEIPT).read_text("utf-8", errors="replace")
    if (stated := re.match("# format ([0-9]{1,9})", text)) and int(stated[1]) > FORMAT:
        message = f"this receipt is in format {stated[1]}, from a newer cobsmith"
        raise FormatError(message, Location(str(folder / RECEIPT)), "upgrade cobsmith")
    lines = text.splitlines()
    return {name: digest for digest, _, name in (line.partition("  ") for line in lines) if name}
