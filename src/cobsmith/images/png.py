"""Frames as PNG files, written for speed.

Rows go unfiltered through libdeflate. Sprites have few colours, which filtering would only
scramble, so the files are no larger for it. Two private chunks hold what a PNG cannot; they are
marked so that an editor drops them.
"""

import struct
import zlib

import deflate
import numpy as np

from cobsmith.formats.sprites.kinds import PixelFormat
from cobsmith.formats.sprites.records import BATCH_PIXELS, Frame, Pixels
from cobsmith.images.colours import to_rgba
from cobsmith.images.palette import palette_rgba

SIGNATURE = b"\x89PNG\r\n\x1a\n"
EMPTY_CHUNK = b"emPT"
"""The width and height of a frame with no pixels. The PNG itself is a transparent dot."""
SPARE_BIT_CHUNK = b"spBT"
"""The unused top bit of each 555 pixel, if any is set."""
END = b"\0\0\0\0IEND\xaeB`\x82"

_LEVEL = 1
_INDEXED, _RGBA = 3, 6
_BAND_PIXELS = 1 << 23


def frame_to_png(frame: Frame) -> bytes:
    """An indexed PNG for a palette frame, and RGBA for any other frame."""
    chunks = []
    if frame.pixels.size == 0:
        chunks.append(chunk(EMPTY_CHUNK, struct.pack(">II", frame.width, frame.height)))
        frame = Frame(np.zeros((1, 1, 4), np.uint8), PixelFormat.RGBA)
    indexed = frame.pixel_format is PixelFormat.PALETTE
    if indexed:
        chunks += [chunk(b"PLTE", palette_rgba()[:, :3].tobytes()), chunk(b"tRNS", b"\0")]
    if frame.pixel_format is PixelFormat.RGB555 and frame.pixels.max() >> 15:
        chunks.append(chunk(SPARE_BIT_CHUNK, np.packbits(frame.pixels >= 0x8000).tobytes()))
    start = png_start(frame.width, frame.height, _INDEXED if indexed else _RGBA)
    return b"".join([start, *chunks, chunk(b"IDAT", _compressed_rows(frame)), END])


def png_start(width: int, height: int, colour_type: int, depth: int = 8) -> bytes:
    """The signature and the header."""
    return SIGNATURE + chunk(b"IHDR", struct.pack(">IIBB3x", width, height, depth, colour_type))


def _compressed_rows(frame: Frame) -> bytes:
    bands = frame.bands(_BAND_PIXELS)
    if len(bands) == 1:
        return bytes(deflate.zlib_compress(_scanlines(frame), _LEVEL))
    # libdeflate cannot stream, and a huge picture should not be in memory several times over.
    stream = zlib.compressobj(_LEVEL)
    pieces = [stream.compress(_scanlines(band).data) for band in bands]
    return b"".join([*pieces, stream.flush()])


def _scanlines(frame: Frame) -> Pixels:
    indexed = frame.pixel_format is PixelFormat.PALETTE
    lines = np.empty((frame.height, 1 + frame.width * (1 if indexed else 4)), np.uint8)
    lines[:, 0] = 0  # The filter: none.
    top = 0
    for band in frame.bands(BATCH_PIXELS):
        samples = band.keyed_pixels() if indexed else to_rgba(band)
        lines[top : top + band.height, 1:] = samples.reshape(band.height, -1)
        top += band.height
    return lines.ravel()


def chunk(kind: bytes, data: bytes) -> bytes:
    body = kind + data
    return b"".join([len(data).to_bytes(4), body, deflate.crc32(body).to_bytes(4)])
