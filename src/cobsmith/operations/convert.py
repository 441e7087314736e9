"""Converting between sprite files, folders of pictures, single pictures, sheets and animated GIF.

The source is known by its content and becomes a list of frames; the target is known by its name.
"""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

import numpy as np

from cobsmith.diagnostics import Diagnostic, Location, Severity, count
from cobsmith.errors import CobsmithError, OverwriteError, located
from cobsmith.files.atomic import refuse_existing, staged_folder, write_file
from cobsmith.files.names import names_folder, suffix_of
from cobsmith.files.reading import same_file
from cobsmith.formats.sprites.codec import encode_sprite
from cobsmith.formats.sprites.kinds import PixelFormat, SpriteKind
from cobsmith.formats.sprites.records import Frame
from cobsmith.images import backgrounds, folders, gif, losses, sheets
from cobsmith.images.colours import convert_frame
from cobsmith.images.load import LoadedFrames, load_frames
from cobsmith.images.png import frame_to_png
from cobsmith.limits import DEFAULT_LIMITS, Limits
from cobsmith.remedies import Means, by


class Form(StrEnum):
    """How frames are kept. The value is the name that messages use."""

    SPRITE = "sprite"
    FOLDER = "PNG folder"
    PICTURE = "picture"
    SHEET = "sheet"
    GIF = "animated GIF"


@dataclass(frozen=True)
class Converted:
    path: Path
    description: str
    """What was written, such as `C16, 565` or `PNG folder`."""
    frames: int
    warnings: list[Diagnostic]


class _Output(NamedTuple):
    content: bytes
    description: str
    frames: int
    warnings: Sequence[Diagnostic] = ()


def convert(
    source: Path,
    output: str | os.PathLike[str],
    *,
    pixel_format: PixelFormat | None = None,
    sheet: bool | None = None,
    force: bool = False,
    limits: Limits = DEFAULT_LIMITS,
) -> Converted:
    """`sheet` says whether a source picture is a sheet of frames; by default its look decides."""
    target = Path(output)
    form = Form.FOLDER if names_folder(output) else _form_of(target)
    kind = SpriteKind.from_name(target.name) if form is Form.SPRITE else None
    with located(str(target)):
        if kind is not None:
            folders.writable_format(kind, pixel_format)
        elif pixel_format is not None:
            raise CobsmithError(
                f"a {form} has no {pixel_format} form", remedy="leave out the pixel format"
            )
    refuse_existing(target, force=force)
    if sheet is None and kind is SpriteKind.BLK:
        sheet = False
    loaded = load_frames(source, sheet=sheet, limits=limits)
    guesses = []
    if sheet is None and loaded.is_sheet:
        message = f"this looks like a sheet, and was cut into {count(len(loaded.frames), 'frame')}"
        remedy = by(Means.NO_SHEET, "keep it as one picture")
        guesses.append(Diagnostic(message, Location(str(source)), remedy, Severity.NOTE))
    if form is Form.FOLDER:
        _write_folder(loaded.frames, source, target)
        return Converted(target, form, len(loaded.frames), guesses)
    with located(str(target)):
        if kind is not None:
            made = _as_sprite(loaded, kind, pixel_format)
        else:
            made = _as_gif(loaded.frames, limits) if form is Form.GIF else _as_png(loaded, limits)
    write_file(target, made.content)
    warnings = [warning._replace(at=Location(str(target))) for warning in made.warnings]
    return Converted(target, made.description, made.frames, [*guesses, *warnings])


def _form_of(target: Path) -> Form:
    suffix = suffix_of(target.name)
    if not suffix:
        return Form.FOLDER
    if SpriteKind.from_name(target.name):
        return Form.SPRITE
    if suffix in (".png", ".gif"):
        return Form.GIF if suffix == ".gif" else Form.PICTURE
    raise CobsmithError(
        f"cannot write {suffix} files",
        Location(str(target)),
        "end the name in .c16, .s16, .spr, .blk, .png or .gif; end a folder's name in a slash",
    )


def _write_folder(frames: Sequence[Frame], source: Path, target: Path) -> None:
    if same_file(source, target):
        raise OverwriteError("this is the folder being read", Location(str(target)))
    with staged_folder(target) as staging:
        written = set(folders.write_pictures(frames, staging))
    # Frames of a longer sprite that was here before would pass for frames of the new sprite.
    for path in folders.picture_files(target):
        stale = re.fullmatch(r"[0-9]{3,5}\.png", path.name) and path.name not in written
        if stale and not same_file(path, source):
            path.unlink()


def _as_sprite(source: LoadedFrames, kind: SpriteKind, wanted: PixelFormat | None) -> _Output:
    if wanted is None and source.frames[0].pixel_format in kind.writable_formats:
        wanted = source.frames[0].pixel_format
    pixel_format = folders.writable_format(kind, wanted)
    before = _whole_background(source) if kind is SpriteKind.BLK else source.frames
    frames = [convert_frame(frame, pixel_format) for frame in before]
    warnings = list(losses.sprite_losses(before, frames, kind))
    if len(frames) == 1:
        frames = backgrounds.classic_tiles(frames[0], kind) or frames
    if kind is SpriteKind.C16 and (empty := sum(frame.height == 0 for frame in frames)):
        dot = Frame(np.zeros((1, 1), "<u2"), pixel_format)
        frames = [frame if frame.height else dot for frame in frames]
        message = f"{count(empty, 'empty frame')} became one clear pixel, as a C16 needs"
        warnings.append(Diagnostic(message))
    content = encode_sprite(folders.sprite_of(frames, kind, pixel_format))
    return _Output(content, f"{kind.name}, {pixel_format}", len(frames), warnings)


def _as_png(source: LoadedFrames, limits: Limits) -> _Output:
    frames = _whole_background(source)
    if len(frames) == 1:
        return _Output(frame_to_png(frames[0]), Form.PICTURE, 1)
    warnings = []
    if empty := sum(frame.pixels.size == 0 for frame in frames):
        message = f"{count(empty, 'empty frame')} became one clear pixel"
        warnings.append(Diagnostic(message, remedy="a folder of PNGs keeps empty frames"))
    content = frame_to_png(sheets.make_sheet(frames, limits))
    return _Output(content, Form.SHEET, len(frames), warnings)


def _as_gif(frames: Sequence[Frame], limits: Limits) -> _Output:
    width, height = max(f.width for f in frames), max(f.height for f in frames)
    limits.check("sprite_pixels", width * height * len(frames), "the number of pixels in the GIF")
    warnings = list(losses.alpha_losses(frames))
    remedy = "a folder of PNGs or a sheet keeps the frames exactly"
    if rich := sum(gif.colour_count(frame) > gif.GIF_COLOURS for frame in frames):
        message = f"{count(rich, 'frame')} had to be reduced to a GIF's {gif.GIF_COLOURS} colours"
        warnings.append(Diagnostic(message, remedy=remedy))
    if any((frame.width, frame.height) != (width, height) for frame in frames):
        warnings.append(Diagnostic(f"every frame of the GIF is {width} x {height}", remedy=remedy))
    return _Output(gif.frames_to_gif(frames), Form.GIF, len(frames), warnings)


def _whole_background(source: LoadedFrames) -> Sequence[Frame]:
    whole = backgrounds.classic_background(source.sprite) if source.sprite else None
    return source.frames if whole is None else [whole]
