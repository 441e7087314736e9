"""A sprite file as a folder of PNG frames, and back. Importing this loads numpy."""

import os
from pathlib import Path

from cobsmith.errors import FormatError, LimitError, located
from cobsmith.files.names import suffix_of
from cobsmith.formats.sprites.codec import (
    canonical_bytes,
    decode_sprite,
    read_sprite,
)
from cobsmith.formats.sprites.header import SpriteHeader, read_header
from cobsmith.formats.sprites.kinds import PixelFormat, SpriteKind, can_write
from cobsmith.formats.sprites.records import Sprite
from cobsmith.images.folders import encode_pictures, require_pictures, write_frames
from cobsmith.project.cache import frames_owner
from cobsmith.project.manifest import Table
from cobsmith.project.reader import ProjectReader
from cobsmith.project.writer import Keys, ProjectWriter, stated

_LARGEST_555 = 0x7FFF
_OTHER_PICTURES = (".tga", ".tif", ".tiff", ".webp")


def write_sprite_frames(writer: ProjectWriter, name: str, path: str, content: bytes) -> Keys:
    """Write the frames, and give the keys that the sprite's name does not already imply."""
    header = read_header(content, path, writer.limits)
    _require_room(header, writer)
    sprite = decode_sprite(content, header)
    _require_lossless(sprite)
    canonical = canonical_bytes(sprite)
    if canonical != content:
        writer.cache.keep(frames_owner(path), canonical, content)
    write_frames(sprite, writer.folder / path)
    return stated(
        {
            "kind": (sprite.kind.value, SpriteKind.from_name(name.strip())),
            "pixels": (sprite.pixel_format.value, sprite.kind.writable_formats[0]),
        }
    )


def _require_room(header: SpriteHeader, writer: ProjectWriter) -> None:
    if not can_write(header.kind, header.pixel_format):
        raise FormatError(f"such {header.kind.name} files can be read, but not written")
    if not header.frames:
        raise FormatError("it has no frames")
    try:
        writer.count_frames(len(header.frames), header.pixel_count)
    except LimitError as error:
        raise FormatError(error.diagnostics[0].message) from None


def _require_lossless(sprite: Sprite) -> None:
    if sprite.pixel_format is PixelFormat.RGB555 and any(
        frame.pixels.max(initial=0) > _LARGEST_555 for frame in sprite.frames
    ):
        raise FormatError("its 555 pixels use the spare bit, which a PNG cannot hold")


def sprite_from_frames(
    reader: ProjectReader,
    table: Table,
    path: Path,
    kind: SpriteKind,
    pixel_format: PixelFormat | None,
) -> bytes:
    def canonical_form(original: bytes) -> bytes:
        return canonical_bytes(read_sprite(original, f"original.{kind}", reader.limits))

    pictures = require_pictures(path)
    entries = list(os.scandir(path)) if path.is_dir() else []
    links = {entry.name for entry in entries if entry.is_symlink()}
    for picture in pictures:
        if picture.name in links:
            reader.use(picture, table, "path")
        else:
            reader.inputs.append(picture)
    for name in sorted(entry.name for entry in entries if suffix_of(entry.name) in _OTHER_PICTURES):
        table.warn("path", f"{name} is left out of the frames", "save it as a PNG")
    with located(str(path)):
        content = encode_pictures(pictures, kind, pixel_format, reader.limits)
    return reader.cache.find(frames_owner(path.name), content, canonical_form) or content
