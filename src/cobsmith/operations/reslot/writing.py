"""A move's renames and new contents: made in place with a backup, or in a copy."""

import os
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from zipfile import ZipFile

from cobsmith.addon.compiled import Compiled
from cobsmith.addon.load.sniff import ADDON_SUFFIXES
from cobsmith.diagnostics import Location
from cobsmith.edits.changes import FileChange, TextChange, write_changes
from cobsmith.edits.reslot.addon import MovedBreed
from cobsmith.errors import CobsmithError, OverwriteError, located
from cobsmith.files.atomic import atomic_file, backup_name, staged_folder, write_file
from cobsmith.files.names import suffix_of
from cobsmith.files.reading import read_bytes
from cobsmith.files.transaction import Transaction
from cobsmith.files.walk import Entry
from cobsmith.files.zip_edits import MemberEdit, edited_zip
from cobsmith.limits import Limits
from cobsmith.project.cache import Cache
from cobsmith.project.layout import is_project


class LoneFileChange:
    """An add-on or a zip, with all its new content."""

    def __init__(self, path: Path, content: bytes, *, is_zip: bool) -> None:
        self._suffixes = (suffix_of(path.name), *([".zip"] if is_zip else ADDON_SUFFIXES))
        self._kind = "a zip" if is_zip else "an add-on"
        self._change = FileChange(path, content, [])
        self.texts = self._change.texts

    def make_in_place(self, within: Transaction) -> Path:
        """Returns the backup."""
        return write_changes([self._change], within)[0]

    def make_in_copy(self, output: Path) -> None:
        if suffix_of(output.name) not in self._suffixes:
            message = f"the copy is {self._kind}, and this is not the name of {self._kind}"
            raise CobsmithError(message, Location(str(output)), "keep the original's extension")
        write_file(output, self._change.content)


class FolderChange:
    """Paths are those that the files have before the change."""

    def __init__(self, source: Path) -> None:
        """`source` is the folder, or a file in it."""
        self._root = source if source.is_dir() else source.parent
        self._is_whole = source.is_dir() or is_project(source)
        self._inputs: list[Path] = []
        self.texts: list[TextChange] = []
        self._renames: dict[Path, Path] = {}
        self.contents: dict[Path, bytes] = {}
        self._zips: defaultdict[Path, dict[str, MemberEdit]] = defaultdict(dict)

    def add(self, entry: Entry, name: str | None, content: bytes | None) -> None:
        file = entry.disk_file
        if entry.members:
            self._zips[file]["/".join(entry.members)] = MemberEdit(name, content)
            return
        if name not in (None, entry.name):
            self._renames[file] = file.with_name(name)
        if content is not None:
            self.contents[file] = content

    def add_source(self, compiled: Compiled, moved: MovedBreed) -> None:
        from cobsmith.edits.reslot.sources import source_changes

        contents, renames = source_changes(compiled, moved)
        self._inputs = compiled.inputs
        self.contents |= {change.path: change.content for change in contents}
        self._renames |= renames | Cache(self._root).renames(renames)
        self.texts = [text for change in contents for text in change.texts]

    def finish(self, limits: Limits) -> None:
        """Work out the zips in the folder, and refuse a change that could not be made whole."""
        for file, edits in self._zips.items():
            with located(str(file)):
                self.contents[file] = edited_zip(read_bytes(file, limits), edits, limits)
        for path in (*self._renames, *self.contents):
            if Path(os.path.relpath(path, self._root)).parts[0] == "..":
                message = "this lies outside the breed's folder, and other add-ons may use it"
                raise CobsmithError(message, Location(str(path)), "copy it into the folder first")
        for path in self._renames.values():
            if os.path.lexists(path):
                message = "a file of the breed needs this name"
                raise OverwriteError(message, Location(str(path)), "choose another slot")

    def make_in_place(self, within: Transaction) -> Path:
        """Returns the backup: one zip beside the folder, rather than hundreds of files."""
        root = self._root.resolve()
        backup = backup_name(root.with_name(f"{root.name}.zip"))
        with (
            atomic_file(backup) as stream,
            ZipFile(stream, "w", strict_timestamps=False) as archive,
        ):
            for path in dict.fromkeys((*self._renames, *self.contents)):
                for file in sorted(path.iterdir()) if path.is_dir() else [path]:
                    archive.write(file, self._relative(file))
        try:
            within.write(self.contents)
            within.rename(self._renames)
        except BaseException:
            backup.unlink()  # The transaction puts the originals back.
            raise
        return backup

    def make_in_copy(self, output: Path) -> None:
        if suffix_of(output.name) in (".zip", *ADDON_SUFFIXES) and not output.is_dir():
            message = "the copy of a folder or a source is a folder, and this is a file's name"
            raise CobsmithError(message, Location(str(output)), "leave out the extension")
        files = {self._relative(path): path for path in self._files_to_copy(output)}
        contents = {self._relative(path): content for path, content in self.contents.items()}
        with staged_folder(output) as staging:
            for name, file in files.items():
                (staging / name).parent.mkdir(parents=True, exist_ok=True)
                (staging / name).write_bytes(contents.get(name) or file.read_bytes())
            for old, new in self._renames.items():
                (staging / self._relative(old)).replace(staging / self._relative(new))

    def _files_to_copy(self, output: Path) -> Iterator[Path]:
        """A source file may lie among anything, so only what it is built from is copied."""
        root, copy = self._root.resolve(), output.resolve()
        if root.is_relative_to(copy):
            message = "the breed's own folder is in here"
            raise OverwriteError(message, Location(str(output)), "choose another folder")
        for path in (*(self._root.rglob("*") if self._is_whole else ()), *self._inputs):
            parts = Path(self._relative(path)).parts
            is_left_out = parts[0] in ("..", ".git") or root.joinpath(*parts).is_relative_to(copy)
            if path.is_file() and not is_left_out:
                yield path

    def _relative(self, path: Path) -> str:
        return os.path.relpath(path, self._root)
