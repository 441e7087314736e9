"""`unpack` and `info` on 50 MB of sprites, and memory on hostile input."""

import shutil
import struct
import zlib
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.harness import BASELINES, COBSMITH, PYTHON, Row, against, compare, measure
from benchmarks.real_data import SPRITES, write_sprites


def run(work: Path) -> Iterator[Row]:
    sprites, addon, out = work / "robot/sprites", work / "robot.agents", work / "out"
    measure([COBSMITH, "new", work / "robot", "--for", "ds"])
    write_sprites(sprites, 50)
    measure([COBSMITH, "build", work / "robot", "-o", addon])
    shutil.rmtree(next(path for path in sprites.iterdir() if path.is_dir()))
    clear = partial(shutil.rmtree, out, ignore_errors=True)

    ours, bare, copy = compare(
        [COBSMITH, "unpack", addon, "--raw", "-o", out],
        [PYTHON, BASELINES, "unpack_with_zlib", addon, out],
        [PYTHON, BASELINES, "copy", sprites, out],
        repeats=15,
        before_each=clear,
    )
    job, speed = f"`unpack --raw` of {SPRITES}, against zlib", bare.seconds / ours.seconds
    yield Row(job, speed, "times as fast", at_least=1.5, detail=against(ours, bare))
    job, speed = "The limit: a plain copy of the files, against zlib", bare.seconds / copy.seconds
    yield Row(job, speed, "times as fast", detail=against(copy, bare))

    # Pillow is handed decoded pixels, so it pays for nothing but saving them.
    measure([PYTHON, BASELINES, "decode", sprites, work / "pixels"])
    ours, pillow = compare(
        [COBSMITH, "unpack", addon, "-o", out],
        [PYTHON, BASELINES, "save_with_pillow", work / "pixels", out],
        repeats=3,
        before_each=clear,
    )
    job, speed = f"`unpack` of {SPRITES} to PNG, against Pillow", pillow.seconds / ours.seconds
    yield Row(job, speed, "times as fast", at_least=6.5, detail=against(ours, pillow))

    ours, click, python = compare(
        [COBSMITH, "info", addon],
        [PYTHON, "-c", "import click"],
        [PYTHON, "-c", "pass"],
        repeats=31,
    )
    job, time = "`info`, against `python -c pass`", ours.seconds / python.seconds
    yield Row(job, time, "times as long", at_most=5, detail=against(ours, python))
    job, time = "The limit: importing click, against the same", click.seconds / python.seconds
    yield Row(job, time, "times as long", detail=against(click, python))
    yield from _hostile(work)


def _hostile(work: Path) -> Iterator[Row]:
    largest = 256 << 20
    deflater = zlib.compressobj(1)
    stream = b"".join(deflater.compress(bytes(1 << 20)) for _ in range(1024)) + deflater.flush()
    header = struct.pack("<4s128siiI", b"FILE", b"bomb", len(stream), largest, 1)
    (work / "bomb.agents").write_bytes(b"PRAY" + (header + stream) * 4)
    refusal = measure([COBSMITH, "unpack", work / "bomb.agents", "-o", work / "bomb"], statuses=[2])
    job = "Refusing four blocks that state 256 MiB and inflate to 1 GiB: memory"
    allowed = round(200 + largest / 1e6)
    yield Row(job, refusal.peak_mb, "MB", at_most=allowed)

    size = largest - (1 << 20)
    sound = b"file" + struct.pack("<IHII", size + 16, 1, 0, size) + b"a.wav\0" + bytes(size)
    (work / "cut.cob").write_bytes(zlib.compress(b"cob2" + sound + b"agnt\xff\xff\xff\x7f", 1))
    salvage = measure([COBSMITH, "unpack", work / "cut.cob", "--salvage", "-o", work / "cut"])
    job = "Salvaging a damaged, compressed COB of 255 MiB: memory"
    yield Row(job, salvage.peak_mb, "MB", at_most=allowed)
