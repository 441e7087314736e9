"""A sprite as a folder of pictures, one for each frame, in the natural order of their names.

Frames are worked on in batches, on threads: libdeflate, Pillow and the file system all let go of
the interpreter's lock. Pillow is imported only to read.
"""

import os
from collections.abc import Callable, Sequence
from itertools import chain
from pathlib import Path
from typing import Protocol, TypeVar

from cobsmith.concurrency.threads import map_on_threads
from cobsmith.diagnostics import Location, count
from cobsmith.errors import FormatError, located
from cobsmith.files.names import natural_order, suffix_of
from cobsmith.files.reading import open_bytes, read_bytes
from cobsmith.formats.sprites.codec import encode_background, encode_frames, encode_sprite
from cobsmith.formats.sprites.kinds import PixelFormat, SpriteKind
from cobsmith.formats.sprites.records import AnyFrame, Frame, Sprite, batches
from cobsmith.images.backgrounds import background_from, pictures_of
from cobsmith.images.png import frame_to_png
from cobsmith.limits import DEFAULT_LIMITS, MIB, Limits

PICTURE_SUFFIXES = (".png", ".gif", ".bmp", ".jpg", ".jpeg")

_FrameT = TypeVar("_FrameT", covariant=True)

_FILES_A_BATCH = 32
_USUAL_BATCH_BYTES = MIB
_FOR_WRITING = os.O_WRONLY | os.O_CREAT | os.O_TRUNC | getattr(os, "O_BINARY", 0)


def write_frames(sprite: Sprite, folder: Path) -> list[str]:
    """Write `000.png` and so on; a BLK is one whole picture. The caller stages the folder."""
    return write_pictures(pictures_of(sprite), folder)


def write_pictures(pictures: Sequence[Frame], folder: Path) -> list[str]:
    """Gives the names of the files."""
    names = [f"{number:03}.png" for number in range(len(pictures))]

    def write(batch: slice) -> list[str]:
        for name, picture in zip(names[batch], pictures[batch], strict=True):
            _write_file(f"{folder}{os.sep}{name}", frame_to_png(picture))
        return names[batch]

    def size(batch: slice) -> int:
        return sum(picture.pixels.nbytes for picture in pictures[batch])

    folder.mkdir(parents=True, exist_ok=True)
    return list(chain.from_iterable(map_on_threads(write, list(batches(pictures)), size)))


def _write_file(path: str, content: bytes) -> None:
    """`Path.write_bytes` makes twice the system calls, and after each, threads vie for the GIL."""
    descriptor = os.open(path, _FOR_WRITING, 0o666)
    try:
        while content:
            content = content[os.write(descriptor, content) :]
    finally:
        os.close(descriptor)


def picture_files(source: Path) -> list[Path]:
    """The pictures in a folder, in frame order: `2.png` before `10.png`. A file gives itself."""
    if not source.is_dir():
        return [source]
    names = [
        entry.name
        for entry in os.scandir(source)
        if suffix_of(entry.name) in PICTURE_SUFFIXES
        and not entry.name.startswith(".")
        and not entry.is_dir()
    ]
    return [source / name for name in sorted(names, key=natural_order)]


class _Undecoded(Protocol[_FrameT]):
    @property
    def pixel_count(self) -> int: ...

    def frame(self, pixel_format: PixelFormat) -> _FrameT: ...


def read_pictures(
    paths: Sequence[Path], pixel_format: PixelFormat, limits: Limits = DEFAULT_LIMITS
) -> list[Frame]:
    """One frame from each file."""
    from cobsmith.images.pictures import Picture  # It loads Pillow.

    return _read(
        paths, lambda path: Picture(read_bytes(path, limits), limits), pixel_format, limits
    )


def _read(
    paths: Sequence[Path],
    open_picture: Callable[[Path], _Undecoded[_FrameT]],
    pixel_format: PixelFormat,
    limits: Limits,
) -> list[_FrameT]:
    sizes: dict[int, int] = {}

    def read(first: int) -> list[_FrameT]:
        frames = []
        for path in paths[first : first + _FILES_A_BATCH]:
            with located(str(path)):
                picture = open_picture(path)
                sizes[first] = sizes.get(first, 0) + picture.pixel_count
                so_far = sum(sizes.copy().values())
                limits.check("sprite_pixels", so_far, "the number of pixels so far")
                frames.append(picture.frame(pixel_format))
        return frames

    firsts = range(0, len(paths), _FILES_A_BATCH)
    return list(chain.from_iterable(map_on_threads(read, firsts, lambda _: _USUAL_BATCH_BYTES)))


def encode_pictures(
    paths: Sequence[Path],
    kind: SpriteKind,
    pixel_format: PixelFormat | None = None,
    limits: Limits = DEFAULT_LIMITS,
) -> bytes:
    """A sprite file with a frame from each picture. The default is the usual format."""
    from cobsmith.images.large_png import LargePng  # It loads Pillow.
    from cobsmith.images.pictures import Picture

    def open_picture(path: Path) -> _Undecoded[AnyFrame]:
        data = open_bytes(path, limits)
        return LargePng.of(data, str(path), limits) or Picture(data[:], limits)

    pixel_format = writable_format(kind, pixel_format)
    frames = _read(paths, open_picture, pixel_format, limits)
    if kind is not SpriteKind.BLK:
        return encode_frames(kind, pixel_format, frames)
    picture = _only_picture(frames)
    if isinstance(picture, Frame):
        return encode_sprite(background_from(picture))
    return encode_background(picture)


def compile_sprite(
    source: Path,
    name: str,
    pixel_format: PixelFormat | None = None,
    limits: Limits = DEFAULT_LIMITS,
) -> bytes:
    """The content of the sprite file `name`, from a picture or a folder of pictures."""
    with located(str(source)):
        kind = SpriteKind.from_name(name)
        if kind is None:
            raise FormatError(
                f'pictures cannot become "{name}"', remedy="name it .c16, .s16, .spr or .blk"
            )
        return encode_pictures(require_pictures(source), kind, pixel_format, limits)


def require_pictures(source: Path) -> list[Path]:
    if paths := picture_files(source):
        return paths
    remedy = "put one PNG in it for each frame: 000.png, 001.png and so on"
    raise FormatError("the folder has no pictures", Location(str(source)), remedy)


def writable_format(kind: SpriteKind, wanted: PixelFormat | None) -> PixelFormat:
    """`wanted`, or else the kind's usual format, provided that such a file can be written."""
    if not kind.writable_formats:
        raise FormatError(
            f"{kind.name} files can be read but not written", remedy="use C16, S16, SPR or BLK"
        )
    if wanted is not None and wanted not in kind.writable_formats:
        choices = " or ".join(kind.writable_formats)
        raise FormatError(f"{kind.name} files have {choices} pixels, not {wanted}")
    return wanted or kind.writable_formats[0]


def sprite_of(pictures: Sequence[Frame], kind: SpriteKind, pixel_format: PixelFormat) -> Sprite:
    """The inverse of `pictures_of`."""
    if kind is not SpriteKind.BLK:
        return Sprite(kind, pixel_format, tuple(pictures))
    return background_from(_only_picture(pictures))


def _only_picture(pictures: Sequence[_FrameT]) -> _FrameT:
    if len(pictures) != 1:
        raise FormatError(
            f"a BLK is made from one picture, not {count(len(pictures), 'picture')}",
            remedy="give the whole background as a single picture",
        )
    return pictures[0]
