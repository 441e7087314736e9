"""The folder that a source is written into, beside the files of a stranger's add-on."""

from pathlib import Path

from cobsmith.files.names import UniqueNames, name_key, suffix_of
from cobsmith.limits import Limits
from cobsmith.sources.recognise import SOURCE_SUFFIXES, is_source_file

USE_A_PROJECT = "unpack it as a project folder, which keeps everything"
"""The remedy for whatever a source cannot hold."""

_MANIFEST = "cobsmith.toml"  # Projects lie beside sources in the layers, so it is not imported.


class SourceFolder:
    def __init__(self, path: Path, limits: Limits) -> None:
        self.path = path
        self.names = UniqueNames()
        self._limits = limits

    def add(self, wanted: str, content: bytes) -> str:
        """Write a file, and give the name that it got."""
        name = self.names.claim(wanted)
        (self.path / name).write_bytes(content)
        return name

    def add_packed(self, wanted: str, content: bytes) -> str:
        """Like `add`, but a build of the folder will not take the file for a source or manifest."""
        name = self.add(wanted, content)
        file = self.path / name
        is_source = suffix_of(name) in SOURCE_SUFFIXES and is_source_file(file, self._limits)
        if is_source or name_key(name) == _MANIFEST:
            return file.rename(self.path / self.names.claim(f"{name}.dat")).name
        return name
