"""What a script can name outside itself: its add-on's files, catalogue tags and other scripts."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from cobsmith import codepage
from cobsmith.addon.addon import AddOn
from cobsmith.caos.analysis.arguments import FileKind, candidate_names
from cobsmith.caos.classifier import ScriptKey
from cobsmith.errors import CobsmithError
from cobsmith.files.names import name_key, suffix_of
from cobsmith.formats.catalogue import parse_catalogue
from cobsmith.formats.sprites.header import FrameEntry, read_header
from cobsmith.language.document import Stretch
from cobsmith.profiles.games import Variant
from cobsmith.rules.subjects import File
from cobsmith.sourcetext import SourceText


class CatalogueTag(NamedTuple):
    file: str
    strings: list[str]
    name: Stretch


@dataclass(frozen=True)
class Scope:
    files: tuple[File, ...] = ()
    """Of two files with one name, the first counts."""
    scripts: tuple[ScriptKey, ...] = ()
    shared_folders: tuple[Path, ...] = ()
    """Where a directive's files are looked for, after the source's own folder."""

    @classmethod
    def of_addon(cls, addon: AddOn, around: "Scope | None" = None) -> "Scope":
        """`around` is what lies on disk near its source."""
        around = around or cls()
        files = (File(a.name, a.location, a.read, ()) for a in reversed(addon.assets))
        keys = (key for script in addon.all_scripts for key in script.events)
        return cls((*files, *around.files), tuple(dict.fromkeys(keys)), around.shared_folders)

    def file(self, name: str, kind: FileKind, variant: Variant) -> File | None:
        """The file that the game would take for a name in a script."""
        found = (self._by_name.get(name_key(each)) for each in candidate_names(name, kind, variant))
        return next(filter(None, found), None)

    @cached_property
    def _by_name(self) -> dict[str, File]:
        return {name_key(file.name): file for file in reversed(self.files)}

    @cached_property
    def tags(self) -> dict[str, CatalogueTag]:
        catalogues = (f for f in self._by_name.values() if suffix_of(f.name) == ".catalogue")
        return dict(tag for file in catalogues for tag in _tags_in(file))


def frames_of(sprite: File) -> tuple[FrameEntry, ...] | None:
    """None for a file that cannot be read, which the findings report."""
    with suppress(CobsmithError, OSError):
        return read_header(sprite.read(), sprite.name).frames
    return None


def _tags_in(file: File) -> Iterator[tuple[str, CatalogueTag]]:
    try:
        source = SourceText(codepage.decode_saved(file.read()), file.location.file)
    except (CobsmithError, OSError):
        return  # The findings report it.
    for entry in parse_catalogue(source.text).entries:
        name = Stretch(source, entry.name_start, entry.name_end)
        yield entry.name, CatalogueTag(file.name, entry.strings, name)
