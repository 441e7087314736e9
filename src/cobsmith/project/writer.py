"""One unpacking's view of a project folder: naming and writing its files."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from threading import Lock

from cobsmith import codepage
from cobsmith.diagnostics import Diagnostic
from cobsmith.files.names import UniqueNames
from cobsmith.limits import Limits
from cobsmith.progress import Progress
from cobsmith.project.cache import Cache
from cobsmith.project.layout import MANIFEST, SCRIPTS
from cobsmith.project.toml_text import TomlValue

Keys = dict[str, TomlValue]


class ProjectWriter:
    def __init__(
        self, folder: Path, *, raw: bool, encoding: str, limits: Limits, progress: Progress
    ) -> None:
        self.folder = folder
        self.raw = raw
        self.limits = limits
        self.progress = progress
        self.cache = Cache(folder)
        self.warnings: list[Diagnostic] = []
        self._encoding = encoding
        self._names: defaultdict[str, UniqueNames] = defaultdict(UniqueNames)
        self._frames = self._pixels = 0
        self._counting = Lock()

    def count_frames(self, frames: int, pixels: int) -> None:
        """Before they are decoded. A kilobyte of sprite can stand for thousands of pictures."""
        with self._counting:
            self._frames += frames
            self._pixels += pixels
            self.limits.check("blocks", self._frames, "the number of frames so far")
            self.limits.check("inflated_bytes", 2 * self._pixels, "the size of the frames so far")

    def claim(self, subfolder: str, name: str) -> str:
        """A free, safe path in the project for something called `name`."""
        if subfolder not in self._names:
            (self.folder / subfolder).mkdir(exist_ok=True)
            self._names[subfolder].claim(MANIFEST)  # Or a packed file could make it a project.
        return f"{subfolder}/{self._names[subfolder].claim(name)}"

    def write(self, subfolder: str, name: str, content: bytes) -> str:
        path = self.claim(subfolder, name)
        (self.folder / path).write_bytes(content)
        return path

    def text(self, stored: str) -> TomlValue:
        """Stored text as a manifest value."""
        text, encoding = self._decoded(stored)
        return {"text": text, **encoding} if encoding else text

    def script(self, stem: str, stored: str, **more: TomlValue) -> TomlValue:
        """Write text to a .cos file, and give the manifest value that names it."""
        text, encoding = self._decoded(stored)
        if "\0" in text or text.startswith("\ufeff"):  # In a file, these would imply an encoding.
            return {"text": text, **encoding, **more}
        path = self.write(SCRIPTS, f"{codepage.readable(stem).strip()}.cos", text.encode())
        return short("file", {"file": path, **encoding, **more})

    def _decoded(self, stored: str) -> tuple[str, Keys]:
        """Text that its author saved in another encoding is shown in it, if that can be undone."""
        text = codepage.readable(stored, self._encoding)
        if text == stored or text.encode(self._encoding, "replace") != codepage.encode(stored):
            return stored, {}
        return text, {"encoding": self._encoding}


def short(key: str, table: Keys) -> TomlValue:
    """A table with only `key`, a string, is written as that string."""
    return table[key] if len(table) == 1 and isinstance(table[key], str) else table


def stated(values: Mapping[str, tuple[TomlValue, object]]) -> Keys:
    """The keys whose value differs from its default. The manifest says only what it must."""
    return {key: value for key, (value, default) in values.items() if value != default}


def position_keys(positions: Sequence[int]) -> list[Keys]:
    """For tables in the order they will be read, whose blocks stood at these indexes."""
    usual = list(positions) == list(range(len(positions)))
    return [{} if usual else {"position": position + 1} for position in positions]
