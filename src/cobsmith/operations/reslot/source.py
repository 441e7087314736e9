"""All that a path holds of a breed: add-ons, loose files, and the source that builds them."""

from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from cobsmith.addon.addon import AddOn
from cobsmith.addon.breed.loose import LooseFiles
from cobsmith.addon.compiled import Compiled
from cobsmith.addon.load.open import open_addon
from cobsmith.addon.load.scan import scan
from cobsmith.diagnostics import Diagnostic, Location
from cobsmith.errors import CobsmithError
from cobsmith.files.names import suffix_of
from cobsmith.files.walk import Entry, Unreadable
from cobsmith.inputs import InputKind, compile_source, resolve
from cobsmith.limits import Limits
from cobsmith.profiles.breeds import is_breed_file
from cobsmith.project.layout import MANIFEST

_TEXTS = (".cos", ".txt", ".ps")


@dataclass
class Source:
    """All that a path holds."""

    path: Path
    loose: LooseFiles
    compiled: Compiled | None = None
    packed: dict[AddOn, Entry] = field(default_factory=dict)
    """The add-ons in a folder or a zip."""
    alone: AddOn | None = None
    """The add-on that the path itself is."""
    texts: list[Entry] = field(default_factory=list)
    warnings: list[Diagnostic] = field(default_factory=list)

    @property
    def addons(self) -> list[AddOn]:
        addons = (self.alone, self.compiled and self.compiled.addon, *self.packed, self.loose)
        return [addon for addon in addons if addon]


def open_source(path: Path, limits: Limits) -> Source:
    kind, nothing = resolve(path, limits), LooseFiles((), str(path), limits)
    if kind in (InputKind.PROJECT, InputKind.SOURCE_FILE):
        return Source(path, nothing, compile_source(path, limits=limits))
    if kind in (InputKind.FOLDER, InputKind.ZIP):
        return _open_download(Source(path, nothing), limits)
    if is_breed_file(path.name) and path.exists():
        remedy = "name the folder that holds the breed"
        raise CobsmithError("this is only one file of a breed", Location(str(path)), remedy)
    return Source(path, nothing, alone=open_addon(path, limits=limits))


def _open_download(source: Source, limits: Limits) -> Source:
    loose = []
    for found in scan([source.path], limits):
        path = found.path if isinstance(found, Unreadable) else found.entry.path
        if ".bak/" in path.removeprefix(str(source.path)) + "/":  # A backup, or a file in it.
            continue
        if isinstance(found, Unreadable):
            if not found.is_passed_over:
                raise found.error
            source.warnings += (each.as_warning() for each in found.error.diagnostics)
        elif found.addon:
            source.packed[found.addon] = found.entry
        elif is_breed_file(found.entry.name):
            loose.append(found.entry)
        elif found.entry.name.lower() == MANIFEST:
            remedy = "name the project's own folder, unzipped"
            raise CobsmithError("there is a project in here", Location(found.entry.path), remedy)
        elif suffix_of(found.entry.name) in _TEXTS:
            source.texts.append(found.entry)
    if source.texts and source.path.is_dir():
        with suppress(CobsmithError):  # A download may hold a source without its files.
            source.compiled = compile_source(source.path, limits=limits)
    if source.compiled:
        inputs = set(source.compiled.inputs)
        source.texts = [entry for entry in source.texts if entry.disk_file not in inputs]
    source.loose = LooseFiles(loose, str(source.path), limits)
    return source
