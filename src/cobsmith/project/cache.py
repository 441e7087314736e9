"""Original encodings of content that can be encoded in many ways.

An entry is filed under a checksum of the content and of its owner's name. It is used only after it
has been decoded and found to stand for exactly the content at hand, so a stale, damaged or forged
cache can never change what the game sees.
"""

from collections.abc import Callable, Mapping
from pathlib import Path

import deflate

from cobsmith.errors import CobsmithError
from cobsmith.files.names import names_in
from cobsmith.files.reading import read_bytes
from cobsmith.project.layout import CACHE
from cobsmith.spans import ByteSource, chunks


class Cache:
    def __init__(self, project: Path) -> None:
        self._folder = project / CACHE
        self._exists = self._folder.is_dir()

    def keep(self, owner: str, content: bytes, encoding: ByteSource) -> None:
        if not self._exists:
            self._folder.mkdir(exist_ok=True)
            self._exists = True
        with self._path(owner, content).open("wb") as stream:
            stream.writelines(chunks(encoding))

    def find(self, owner: str, content: bytes, decode: Callable[[bytes], bytes]) -> bytes | None:
        if not self._exists:
            return None
        path = self._path(owner, content)
        try:
            if path.is_symlink() or not path.is_file():
                return None
            encoding = read_bytes(path)
            return encoding if decode(encoding) == content else None
        except (OSError, CobsmithError):
            return None

    def renames(self, files: Mapping[Path, Path]) -> dict[Path, Path]:
        """The entries to rename along with a project's files, so that they are still found."""
        owners = {old.name: new.name for old, new in files.items()}
        owners |= {frames_owner(old): frames_owner(new) for old, new in owners.items()}
        endings = {_checksum(old): _checksum(new) for old, new in owners.items()}
        found = (name.partition("-") for name in names_in(self._folder))
        return {
            self._folder / f"{content}-{owner}": self._folder / f"{content}-{endings[owner]}"
            for content, _, owner in found
            if owner in endings
        }

    def _path(self, owner: str, content: bytes) -> Path:
        return self._folder / f"{deflate.crc32(content):08x}-{_checksum(owner)}"


def frames_owner(path: str) -> str:
    """The owner of a sprite's own encoding. Its compressed block is filed under its name alone."""
    return f"frames of {Path(path).name}"


def _checksum(owner: str) -> str:
    return f"{deflate.crc32(owner.encode('utf-8', 'replace')):08x}"
