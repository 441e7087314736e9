"""Original encodings of content that can be encoded in many ways.

An entry is filed under a checksum of the content and of its owner's name. It is used only after it
has been decoded and found to stand for exactly the content at hand, so a stale, damaged or forged
cache can never change what the game sees.
"""

from collections.abc import Callable
from pathlib import Path

import deflate

from cobsmith.errors import CobsmithError
from cobsmith.files.reading import read_bytes
from cobsmith.project.layout import CACHE
from cobsmith.spans import ByteSource, chunks


class Cache:
    def __init__(self, project: Path) -> None:
        self._folder = project / CACHE
        self._made = False

    def keep(self, owner: str, content: bytes, encoding: ByteSource) -> None:
        if not self._made:
            self._folder.mkdir(exist_ok=True)
            self._made = True
        with self._path(owner, content).open("wb") as stream:
            stream.writelines(chunks(encoding))

    def find(self, owner: str, content: bytes, decode: Callable[[bytes], bytes]) -> bytes | None:
        path = self._path(owner, content)
        try:
            if path.is_symlink() or not path.is_file():
                return None
            encoding = read_bytes(path)
            return encoding if decode(encoding) == content else None
        except (OSError, CobsmithError):
            return None

    def _path(self, owner: str, content: bytes) -> Path:
        name = deflate.crc32(owner.encode("utf-8", "replace"))
        return self._folder / f"{deflate.crc32(content):08x}-{name:08x}"
