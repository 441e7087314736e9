"""The names inside a project folder."""

from pathlib import Path

from cobsmith.files.names import suffix_of

FORMAT_VERSION = 1
MANIFEST = "cobsmith.toml"
CACHE = ".cobsmith"
SCRIPTS = "scripts"
PREVIEWS = "previews"
SPRITES = "sprites"
READMES = "readmes"

_OTHER_FILES = "files"
_SUFFIXES = {
    SPRITES: (".spr", ".s16", ".c16", ".blk", ".m16", ".n16", ".s32"),
    "sounds": (".wav", ".mng"),
    "catalogues": (".catalogue",),
    "genetics": (".gen", ".gno"),
    "body-data": (".att",),
}
# Authors also lay a project out like a game. Its Sounds and Genetics differ only in letter case.
_GAME_FOLDERS = ("Images", "Backgrounds", "Overlay Data", "Body Data", "Catalogue")
ASSET_FOLDERS = (*_SUFFIXES, _OTHER_FILES, *_GAME_FOLDERS)


def folder_for(name: str) -> str:
    suffix = suffix_of(name.strip())
    return next((folder for folder, known in _SUFFIXES.items() if suffix in known), _OTHER_FILES)


def is_project(path: Path) -> bool:
    """Whether `path` is a project folder or its manifest."""
    return path.name.lower() == MANIFEST or (path / MANIFEST).is_file()


def manifest_above(file: Path) -> Path | None:
    """Of the project that `file` lies in."""
    return next(filter(Path.is_file, (folder / MANIFEST for folder in file.parents)), None)
