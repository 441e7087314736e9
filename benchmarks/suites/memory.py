"""Building from the largest inputs: memory may grow with one block, and not with the rest."""

import random
import struct
import zlib
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import COBSMITH, Row, measure
from cobsmith.images.png import SIGNATURE, chunk

_ALLOWANCE_MB = 200
_SOUNDS, _SOUND_MB = 100, 3
_SIDE = 16_384
_PAETH = b"\4"


def run(work: Path) -> Iterator[Row]:
    sounds = _project(work / "c2", "c2") / "sounds"
    sounds.mkdir()
    for number in range(_SOUNDS):
        content = random.Random(number).randbytes(_SOUND_MB * 1_000_000)
        (sounds / f"{number:04}.wav").write_bytes(content)
    yield _row(f"a C2 project of {_SOUNDS * _SOUND_MB} MB", sounds.parent, _SOUND_MB)

    picture, frame_mb = _picture(), round(2 * _SIDE**2 / 1e6)
    for kind in ("c16", "blk"):
        sprites = _project(work / kind, "ds") / "sprites"
        sprites.mkdir()
        (sprites / f"wall.{kind}.png").write_bytes(picture)
        yield _row(f"a {kind.upper()} from a PNG of 256 Mpixel", sprites.parent, frame_mb)


def _row(what: str, project: Path, block_mb: int) -> Row:
    peak = measure([COBSMITH, "build", project]).peak_mb
    job, detail = f"`build` of {what}: memory", f"the largest block is {block_mb} MB"
    return Row(job, peak, "MB", at_most=_ALLOWANCE_MB + block_mb, detail=detail)


def _project(folder: Path, game: str) -> Path:
    folder.mkdir()
    (folder / "cobsmith.toml").write_text(f'[[agent]]\nname = "Big"\ngame = "{game}"\n', "utf-8")
    return folder


def _picture() -> bytes:
    """Opaque, so that the sprite is as large as it can be, and filtered, as editors save it."""
    deflater = zlib.compressobj(1)
    lines = (_PAETH + bytes([top % 251]) * 3 + bytes(3 * (_SIDE - 1)) for top in range(_SIDE))
    pixels = b"".join([*map(deflater.compress, lines), deflater.flush()])
    parts = {b"IHDR": struct.pack(">IIBB3x", _SIDE, _SIDE, 8, 2), b"IDAT": pixels, b"IEND": b""}
    return SIGNATURE + b"".join(chunk(kind, body) for kind, body in parts.items())
