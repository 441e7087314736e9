"""The changes to a source's files, gathered in memory before any is made."""

import re
from itertools import count
from pathlib import Path

from cobsmith import codepage
from cobsmith.addon.items import Asset
from cobsmith.diagnostics import Location
from cobsmith.edits.changes import FileChange, TextChange
from cobsmith.errors import CobsmithError
from cobsmith.files.atomic import backup_name
from cobsmith.files.names import find_ignoring_case, safe_name, split_suffix, suffix_of
from cobsmith.files.reading import read_bytes
from cobsmith.formats.sprites.codec import read_sprite
from cobsmith.formats.sprites.records import Frame
from cobsmith.images.backgrounds import pictures_of
from cobsmith.images.folders import picture_files
from cobsmith.images.png import frame_to_png
from cobsmith.limits import Limits
from cobsmith.sources.context import is_pictures_of
from cobsmith.sourcetext import SourceText, TextEdit, apply_edits, with_line_feeds


class SourceFiles:
    def __init__(self, limits: Limits) -> None:
        self.contents: dict[Path, bytes] = {}
        self.moves: dict[Path, Path] = {}
        """Made before the contents are written. Nothing is deleted: it moves to a backup's name."""
        self._limits = limits
        self._texts: set[Path] = set()

    def text(self, path: Path) -> str:
        return self._saved(path).text

    def _saved(self, path: Path) -> codepage.SavedText:
        is_changed = path in self.contents
        return codepage.read_saved(
            self.contents[path] if is_changed else read_bytes(path, self._limits)
        )

    def set_text(self, path: Path, text: str) -> None:
        """A file that is there keeps its encoding."""
        is_there = path in self.contents or path.exists()
        self.contents[path] = self._saved(path).encode(text) if is_there else text.encode()
        self._texts.add(path)

    def edit(self, path: Path, *edits: TextEdit) -> None:
        """What the edits bring in gets the file's line ends."""
        text = self.text(path)
        newline = SourceText(text).newline
        fitted = (
            TextEdit(a, b, with_line_feeds(new).replace("\n", newline)) for a, b, new in edits
        )
        self.set_text(path, apply_edits(text, fitted))

    def append(self, path: Path, lines: str) -> None:
        text = self.text(path).rstrip("\x1a")
        gap = "" if text.endswith(("\n", "\r")) else "\n"
        self.edit(path, TextEdit(len(text), len(text), f"{gap}{lines.rstrip()}\n"))

    def free(self, folder: Path, name: str) -> Path:
        """A path for a new file, with a number in its name if need be."""
        stem, suffix = split_suffix(safe_name(name))
        paths = (folder / f"{stem}{f' {n}' if n > 1 else ''}{suffix}" for n in count(1))
        return next(path for path in paths if not self._is_taken(path))

    def vacant(self, path: Path) -> Path:
        """`path`, for a file whose name matters."""
        if self._is_taken(path):
            message = "another file of this name is there already"
            raise CobsmithError(
                message, Location(str(path)), "move it away, or choose another name"
            )
        return path

    def _is_taken(self, path: Path) -> bool:
        there = find_ignoring_case(path.parent, path.name)
        is_planned = path in self.contents or path in self.moves.values()
        return is_planned or (there is not None and there not in self.moves)

    def retire(self, path: Path) -> None:
        self.moves[path] = backup_name(path)

    def replace(self, old: Asset, content: bytes) -> None:
        """Give new content to the file, or to the pictures, that `old` was made from."""
        path = origin_of(old)
        if is_pictures_of(path, old.name):
            before, after = (
                pictures_of(read_sprite(data, old.name, self._limits))
                for data in (old.read(), content)
            )
            self._redraw(path, list(before), list(after))
        elif read_bytes(path, self._limits) != old.read():  # The build changed its encoding.
            self.set_text(path, codepage.decode(content))
        else:
            self.contents[path] = content
            self._texts |= {path} if suffix_of(path.name) == ".catalogue" else set()

    def _redraw(self, source: Path, before: list[Frame], after: list[Frame]) -> None:
        pictures = picture_files(source)
        if not source.is_dir() and (len(before), len(after)) != (1, 1):
            remedy = "change that picture in a paint program, or give the sprite a folder of frames"
            raise CobsmithError("its frames come from one picture", Location(str(source)), remedy)
        last = pictures[-1]
        for number, frame in enumerate(after):
            png = frame_to_png(frame)
            if number >= len(pictures):
                last = self.vacant(last.with_name(f"{_next_stem(last.stem)}.png"))
                self.contents[last] = png
            elif png != frame_to_png(before[number]):
                picture = pictures[number]
                if suffix_of(picture.name) != ".png":
                    self.retire(picture)
                    picture = self.vacant(picture.with_suffix(".png"))
                self.contents[picture] = png
        for picture in pictures[len(after) :]:
            self.retire(picture)

    def changes(self) -> list[FileChange]:
        changes = []
        for path, content in self.contents.items():
            before = path.read_bytes() if path.is_file() and path not in self.moves else None
            if content != before:
                texts = [
                    codepage.decode_saved(data)
                    for data in (before or b"", content)
                    if path in self._texts
                ]
                shown = [TextChange(Location(str(path)), *texts)] if texts else []
                changes.append(FileChange(path, content, shown))
        return changes


def origin_of(asset: Asset) -> Path:
    return Path(asset.location.file or "")


def _next_stem(stem: str) -> str:
    """A stem that comes next in the natural order of names."""
    if found := re.search("[0-9]+$", stem):
        return stem[: found.start()] + str(int(found[0]) + 1).zfill(len(found[0]))
    return f"{stem}2"
