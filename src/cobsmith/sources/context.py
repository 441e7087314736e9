"""One compilation's dealings with the disk: the files that it reads, and what went wrong.

Sources are mostly written on Windows, so a file is found with either slash and in any letter case.
A problem is noted at the place that named the file, and compiling goes on.
"""

import os
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from cobsmith.addon.addon import AddOn
from cobsmith.addon.compiled import Compiled, PartlyCompiledError
from cobsmith.diagnostics import Diagnostic, Severity
from cobsmith.errors import CobsmithError, SourceError
from cobsmith.files.names import find_ignoring_case, safe_name, split_suffix, suffix_of
from cobsmith.files.reading import FileBytes, read_text, unsaved_content
from cobsmith.files.receipt import was_built
from cobsmith.files.search import (
    NO_SEARCH,
    OwnFolders,
    SearchPath,
    hint_from_above,
    hint_from_names,
)
from cobsmith.formats.sprites.kinds import SpriteKind
from cobsmith.formats.typed_text import TypedText
from cobsmith.limits import Limits
from cobsmith.remedies import Means, by, joined
from cobsmith.sources.token import Typed
from cobsmith.spans import ByteSource

_LONGEST_TAIL = 4


class Content(NamedTuple):
    data: ByteSource
    path: Path
    """The file that it was read from, or the pictures that it was made of."""


class BuildContext:
    def __init__(self, main: Path, limits: Limits, search: SearchPath = NO_SEARCH) -> None:
        self.main = main
        self.search = search
        self.limits = limits
        self.fallback_folders: Sequence[Path] = ()
        """Where to look for what is neither beside the source nor shared."""
        self._own_folders = OwnFolders(main.parent, search)
        self._inputs: dict[Path, None] = {}
        self._texts: list[TypedText] = []
        self._noted: list[Diagnostic] = []
        self._warned: set[str] = set()
        self._converted: dict[tuple[Path, str], bytes] = {}
        self.text = self._read_text(main)

    def _read_text(self, path: Path) -> TypedText:
        self._inputs[path] = None
        # Some old editors end a file with Ctrl-Z, and macOS may store an accent as two characters.
        text = unicodedata.normalize("NFC", read_text(path, self.limits)).rstrip("\x1a")
        self._texts.append(TypedText(re.sub(r"(?<!\r)\r++\n|\r", "\n", text), str(path)))
        return self._texts[-1]

    def read_text(self, name: Typed) -> TypedText | None:
        """A further source file, with LF line ends however it was saved."""
        if path := self._require(name, self.find(name)):
            with self.noting_errors():
                return self._read_text(path)
        return None

    def read_texts(self, names: Iterable[Typed], seen: set[Path]) -> Iterator[TypedText]:
        """The named files that are not yet in `seen`. They are added to it."""
        for name in names:
            path = self.find(name)
            if path and path.resolve() in seen:
                name.warn(f"{path.name} is already part of the add-on", "remove it here")
            elif source := self.read_text(name):
                seen.add(Path(source.file or "").resolve())
                yield source

    def read(self, name: Typed) -> Content | None:
        """A file's bytes. An absent sprite is made from the pictures of its name."""
        path = self._require(name, self._nearest(name))
        return self.load(path, base_name(name)) if path else None

    def _nearest(self, name: Typed) -> Path | None:
        """A source's own pictures count before a shared sprite."""
        places = self._places(name)
        return next(filter(None, (self._file(*at) or pictures_for(*at) for at in places)), None)

    def load(self, path: Path, name: str) -> Content | None:
        """The content of the file `name`, from itself or from the pictures that stand for it."""
        self._inputs[path] = None
        with self.noting_errors():
            if is_pictures_of(path, name):
                return Content(self._convert(path, name), path)
            unsaved = unsaved_content(path)
            data = FileBytes(path) if unsaved is None else unsaved
            self.limits.check("block_bytes", len(data), f"the size of {path}")
            return Content(data, path)
        return None

    def _convert(self, pictures: Path, name: str) -> bytes:
        from cobsmith.images.folders import picture_files
        from cobsmith.sources.pictures import sprite_from

        self._inputs.update(dict.fromkeys(picture_files(pictures)))
        key = (pictures, suffix_of(name))
        if key not in self._converted:
            self._converted[key] = sprite_from(pictures, name, self.limits)
        return self._converted[key]

    def find(self, name: Typed) -> Path | None:
        return next(filter(None, (self._file(*place) for place in self._places(name))), None)

    def _file(self, folder: Path, relative: str) -> Path | None:
        path = _find(folder, relative)
        return path if path and path.is_file() and not self._is_copy_of_shared(path) else None

    def _is_copy_of_shared(self, path: Path) -> bool:
        """A build leaves a C1 COB's files beside it. The next build must use the shared files."""
        if not self.search.folders or not was_built(path):
            return False
        shared = (_find(folder, path.name) for folder in self.search.folders)
        return any(file and file.is_file() and not was_built(file) for file in shared)

    def find_pictures(self, name: Typed) -> Path | None:
        found = (pictures_for(folder, spelling) for folder, spelling in self._places(name))
        return next(filter(None, found), None)

    def _places(self, name: Typed) -> Iterator[tuple[Path, str]]:
        # In "sprites\top.c16" the author meant no tab, and Windows ignores a space at the end.
        spellings = dict.fromkeys((name.value, name.verbatim, _as_meant(name).rstrip(" ")))
        for folder in (_folder_of(name), *self.search.folders, *self.fallback_folders):
            yield from ((folder, spelling) for spelling in spellings)
        yield from ((_folder_of(name), tail) for tail in _tails(name))

    def _require(self, name: Typed, path: Path | None) -> Path | None:
        if path is None:
            name.complain(f'there is no file "{_as_meant(name)}"', _hint(name))
        elif self.is_outside(path):
            self.warn_of_file(
                name,
                f"{path.resolve()} is outside the source's folder, and is being packed",
                "if the source is not your own, be sure that you want to share that file",
            )
        elif _tails(name) and not Path(_as_meant(name)).exists():
            message = f"this path is not on this computer, so {path} is used"
            self.warn_of_file(name, message, "write the path from the folder of the source file")
        return path

    def warn_of_file(self, name: Typed, message: str, remedy: str) -> None:
        """A file may be named many times, and only the first place gets the warning."""
        if message not in self._warned:
            self._warned.add(message)
            name.warn(message, remedy)

    def is_outside(self, path: Path) -> bool:
        entries = [path, *path.iterdir()] if path.is_dir() else [path]
        return any(entry not in self._own_folders for entry in entries)

    def note(self, problem: Diagnostic) -> None:
        self._noted.append(problem)

    @contextmanager
    def noting_errors(self) -> Iterator[None]:
        """Keep an error from a lower layer for the report, and go on after the block."""
        try:
            yield
        except CobsmithError as error:
            self._noted += error.diagnostics

    @property
    def problems(self) -> list[Diagnostic]:
        typed = [problem for text in self._texts for problem in text.sorted_problems()]
        return list(dict.fromkeys(typed + self._noted))

    @property
    def has_failed(self) -> bool:
        return any(problem.severity is Severity.ERROR for problem in self.problems)

    def stop_if_failed(self) -> None:
        if self.has_failed:
            raise SourceError(self.problems)

    def output_name(self, wanted: Typed | None, suffix: str) -> str:
        """The name of the file to build. It never leads out of the source's folder."""
        if wanted is None:
            name = split_suffix(self.main.name)[0]
            name = re.sub(r"(?i)\.(pray|ps|cos|agents?|cob)$", "", name) + suffix
            return safe_name(name)
        name = safe_name(base_name(wanted))
        name += "" if re.search(r"\.[A-Za-z]\w*$", name) else suffix
        if base_name(wanted) != _as_meant(wanted):
            remedy = by(Means.OUTPUT, "choose a folder")
            wanted.warn(f'the folder is ignored, and the file is "{name}"', remedy)
        return name

    def output_path(self, file_name: str) -> str:
        return str(self.main.with_name(file_name))

    def finish(self, addon: AddOn, file_name: str) -> Compiled:
        compiled = Compiled(addon, file_name, list(self._inputs), self.problems)
        if self.has_failed:
            raise PartlyCompiledError(self.problems, compiled)
        return compiled


def base_name(name: Typed) -> str:
    """A typed path without its folders."""
    return re.split(r"[/\\]", _as_meant(name))[-1]


def is_pictures_of(path: Path, name: str) -> bool:
    """Whether the file `name` is made of pictures at `path`, rather than being that file."""
    return path.is_dir() or (suffix_of(path.name) == ".png" and suffix_of(name) != ".png")


def pictures_for(folder: Path, sprite: str) -> Path | None:
    """What stands in for `top.c16`: a folder `top.c16` or `top`, `top.c16.png`, or `top.png`."""
    if SpriteKind.from_name(sprite) is None:
        return None
    stem = split_suffix(sprite)[0]
    for name in (sprite, stem):
        path = _find(folder, name)
        if path and path.is_dir() and any(suffix_of(e.name) == ".png" for e in path.iterdir()):
            return path
    found = (_find(folder, f"{name}.png") for name in (sprite, stem))
    return next((path for path in found if path and path.is_file()), None)


def _find(folder: Path, relative: str) -> Path | None:
    # Windows would log in to the computer that such a path names.
    if re.match(r"[/\\][/\\?]", relative):
        return None
    anchor = Path(relative.replace("\\", "/")).anchor
    return find_ignoring_case(Path(anchor) if anchor else folder, relative[len(anchor) :])


def _tails(name: Typed) -> list[str]:
    """What to try for `C:/art/top.c16`, from another computer: `art/top.c16`, then `top.c16`."""
    drive, *parts = re.split(r"[/\\]+", _as_meant(name))
    if not re.fullmatch("[A-Za-z]:", drive):
        return []
    return ["/".join(parts[first:]) for first in range(len(parts))[-_LONGEST_TAIL:]]


def _folder_of(name: Typed) -> Path:
    return Path(name.source.file or "").parent


def _as_meant(name: Typed) -> str:
    """A path whose single backslashes were meant as they stand."""
    has_single = re.search(r"\\[^\\\"']", name.verbatim.replace("\\\\", ""))
    return name.verbatim if has_single else name.value


def _hint(name: Typed) -> str:
    wanted, home = base_name(name), _folder_of(name)
    prefix = _as_meant(name).removesuffix(wanted)
    if shared := hint_from_above(home, _as_meant(name)):
        return shared
    folder = _find(home, prefix)
    if folder and folder.is_dir():
        with os.scandir(folder) as entries:
            names = [entry.name for entry in entries if entry.is_file()]
        if close := hint_from_names(wanted, names):
            return close
    nearby = (_find(place, wanted) for place in (home, *sorted(home.glob("*/"))))
    if found := next((path for path in nearby if path and path.is_file()), None):
        return f'did you mean "{found.relative_to(home).as_posix()}"?'
    shared = by(Means.SEARCH, "name a folder of shared files")
    return joined("; ", "paths start from the folder of the source file", shared)
