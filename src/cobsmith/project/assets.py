"""The `files` of a project: packed files on disk, sprites among them as folders of pictures."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from cobsmith import codepage
from cobsmith.addon.items import Asset
from cobsmith.concurrency.threads import map_on_threads
from cobsmith.diagnostics import Diagnostic, Location
from cobsmith.errors import FormatError, located
from cobsmith.files.names import find_ignoring_case, split_suffix, suffix_of
from cobsmith.files.patterns import is_leftover
from cobsmith.files.reading import read_bytes
from cobsmith.formats.sprites.kinds import PixelFormat, SpriteKind
from cobsmith.formats.tokens import LINE_COMMENT
from cobsmith.formats.typed_text import with_stand_ins_in
from cobsmith.project import layout
from cobsmith.project.manifest import Table
from cobsmith.project.reader import ProjectReader
from cobsmith.project.toml_text import TomlValue
from cobsmith.project.writer import Keys, ProjectWriter, short
from cobsmith.spans import ByteSource, chunks

_T = TypeVar("_T")
_AssetT = TypeVar("_AssetT", bound=Asset)

# The blocks of an exported creature are ordinary files under other names.
_CREATURE_FILES = {"GENE": ("genetics", ".gen"), "PHOT": ("photos", ".s16")}
_STRING_OR_COMMENT = re.compile(rf'"(?:[^"\\]|\\.)*+"?|(?P<comment>{LINE_COMMENT})', re.DOTALL)
_TEXTS = (".catalogue", ".att")


@dataclass
class ProjectFile:
    table: Table
    """Its entry in the manifest, from which each container reads its own keys."""
    path: Path
    name: str
    kind: SpriteKind | None
    """Set where `path` is pictures that become a sprite."""
    pixel_format: PixelFormat | None

    @cached_property
    def size(self) -> int:
        files = self.path.iterdir() if self.path.is_dir() else [self.path]
        return sum(file.stat().st_size for file in files)


def list_files(reader: ProjectReader) -> list[ProjectFile]:
    """The files that the manifest lists, or else all that lie in the usual folders."""
    present = _present(reader.folder)
    if "files" in reader.root:
        tables = reader.root.tables("files", "path")
    else:
        paths = [*present.values(), *reader.shared]
        tables = [reader.manifest.table(("files",), {"path": path}) for path in paths]
    files = [file for table in tables if (file := _project_file(reader, table))]
    for path in sorted(present.keys() - {file.path for file in files}):
        remedy = "add it to files, or move it out of that folder"
        reader.root.warn("files", f"{present[path]} is not packed", remedy)
    return files


def _present(project: Path) -> dict[Path, str]:
    """What lies in the usual folders, each with its path as a manifest would give it."""
    folders = (find_ignoring_case(project, name) for name in layout.ASSET_FOLDERS)
    return {
        path: f"{folder.name}/{path.name}"
        for folder in folders
        if folder and folder.is_dir()
        for path in sorted(folder.iterdir(), key=lambda path: path.name)
        if not is_leftover(path.name)
    }


def _project_file(reader: ProjectReader, table: Table) -> ProjectFile | None:
    path = reader.find(table, "path")
    if path is None:
        table.accept(table)
        return None
    is_picture = suffix_of(path.name) == ".png"
    stem = split_suffix(path.name)[0]
    implied = stem if is_picture and SpriteKind.from_name(stem) else path.name
    name = reader.text(table, "name", implied)
    kind = table.choice("kind", list(SpriteKind), SpriteKind.from_name(name.strip()) or "")
    pixels = table.choice("pixels", list(PixelFormat), "")
    if "name" not in table:
        with table.blame("path"):
            codepage.encode(name, f'the file name "{name}"')
    if not path.is_dir() and not (is_picture and kind):
        return ProjectFile(table, path, name, None, None)
    if not kind:
        remedy = f"name the folder as the sprite is to be named, such as {path.name}.c16"
        table.error("path", f"{path.name} is a folder, but not of a known kind of sprite", remedy)
        return None
    return ProjectFile(table, path, name, SpriteKind(kind), PixelFormat(pixels) if pixels else None)


def load_files(
    reader: ProjectReader, files: Sequence[ProjectFile], make: Callable[[ProjectFile, bytes], _T]
) -> list[tuple[ProjectFile, _T]]:
    """What `make` gives for each file and its content. It runs on several threads."""

    def load(file: ProjectFile) -> tuple[ProjectFile, _T] | None:
        with file.table.blame():
            return file, make(file, _content(reader, file))
        return None

    loaded = []
    for done, result in enumerate(map_on_threads(load, files, lambda file: file.size), 1):
        loaded += [result] if result else []
        reader.progress(done, len(files))
    return loaded


def _content(reader: ProjectReader, file: ProjectFile) -> bytes:
    if file.kind is None:
        at = Location(str(file.path))
        reader.limits.check("block_bytes", file.size, "the file's size", at)
        content = read_bytes(file.path, reader.limits)
        with located(str(file.path)):
            verbatim = file.table.get("verbatim", bool, False)
            return content if verbatim else _stored(file.name, content)
    from cobsmith.project.frames import sprite_from_frames

    return sprite_from_frames(reader, file.table, file.path, file.kind, file.pixel_format)


def _stored(name: str, content: bytes) -> bytes:
    """Catalogues and ATT files are text to edit, and the game reads only Windows-1252."""
    if suffix_of(name) not in _TEXTS:
        return content
    if content.isascii() and b"\0" not in content:
        return content  # Telling an encoding is slow, and this text has none to tell.
    text = codepage.decode_saved(content)
    if suffix_of(name) == ".att":
        return _plain_att(content, text)
    comments = (found.span() for found in _STRING_OR_COMMENT.finditer(text) if found["comment"])
    return codepage.encode_lines(with_stand_ins_in(text, comments))


def _plain_att(content: bytes, text: str) -> bytes:
    """Only the numbers matter, so a file is stored anew only if the game could not reach them."""
    from cobsmith.formats.att import read_att

    with suppress(FormatError):  # Such a file is packed as it is, for the rules to report.
        if not read_att(content).shape.is_plain:
            return re.sub(r"[^\S\r\n]", " ", text).encode("cp1252", "replace")
    return content


def _survives(name: str, content: ByteSource) -> bool:
    try:
        return suffix_of(name) not in _TEXTS or _stored(name, content[:]) == content[:]
    except FormatError:
        return False


def write_assets(
    writer: ProjectWriter,
    assets: Sequence[_AssetT],
    describe: Callable[[_AssetT, str, ByteSource], Keys] = lambda *_: {},
) -> list[TomlValue]:
    """Write each asset and give its entry. `describe` adds keys, given the path and content."""

    def write(job: tuple[_AssetT, str]) -> Keys:
        asset, path = job
        content = asset.view()
        entry: Keys = {"path": path}
        if Path(path).name != asset.name or suffix_of(path) == ".png":
            entry["name"] = writer.text(asset.name)
        if not _survives(asset.name, content):
            entry["verbatim"] = True
        sprite_keys = _write_frames(writer, asset, path, content)
        if sprite_keys is None:
            with (writer.folder / path).open("wb") as stream:
                stream.writelines(chunks(content))
        return entry | (sprite_keys or {}) | describe(asset, path, content)

    # The last asset of a name is what the game uses, so it gets the plain name.
    effective = {asset.name: asset for asset in assets}.values()
    paths = {asset: _claim_path(writer, asset) for asset in dict.fromkeys([*effective, *assets])}
    jobs = [(asset, paths[asset]) for asset in assets]
    entries = []
    for entry in map_on_threads(write, jobs, lambda job: job[0].size):
        entries.append(short("path", entry))
        writer.progress(len(entries), len(jobs))
    return entries


def _claim_path(writer: ProjectWriter, asset: Asset) -> str:
    name = codepage.readable(asset.name)
    if asset.block_id in _CREATURE_FILES:
        folder, suffix = _CREATURE_FILES[asset.block_id]
        return writer.claim(folder, split_suffix(name)[0] + suffix)
    return writer.claim(layout.folder_for(name), name)


def _write_frames(
    writer: ProjectWriter, asset: Asset, path: str, content: ByteSource
) -> Keys | None:
    if writer.raw or SpriteKind.from_name(path) is None:
        return None
    from cobsmith.project.frames import write_sprite_frames

    try:
        with located(asset.addon.path, asset.name):
            return write_sprite_frames(writer, asset.name, path, content[:])
    except FormatError as error:
        cause = error.diagnostics[0].message
        writer.warnings.append(Diagnostic(f"this is kept in game format: {cause}", asset.location))
        return None
