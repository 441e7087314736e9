"""`build`, `unpack` and `info` on 50 MB of sprites, and memory on hostile input."""

import shutil
import struct
import zlib
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import COBSMITH, PYTHON, Row, against, compare, measure
from benchmarks.sprite_data import write_sprites

_BASELINES = Path(__file__).parents[1] / "baselines.py"
_MANIFEST = """
[[agent]]
name = "Sprites"
game = "ds"
scripts = ["install.cos"]
remover = "remove.cos"
dependencies = {names}
"""


def run(work: Path) -> Iterator[Row]:
    project, addon, out = work / "project", work / "sprites.agents", work / "out"
    sprites = project / "sprites"
    sprites.mkdir(parents=True)
    names = [path.name for path in write_sprites(sprites, 50)]
    (project / "cobsmith.toml").write_text(_MANIFEST.format(names=names), "utf-8")
    (project / "install.cos").write_text(f'new: simp 2 21 50000 "{names[0][:-4]}" 1 0 0\n', "utf-8")
    (project / "remove.cos").write_text("enum 2 21 50000 kill targ next\n", "utf-8")

    def clear() -> None:
        shutil.rmtree(out, ignore_errors=True)

    yield from _build(project, addon, work)
    ours, zlib_script, copy = compare(
        [COBSMITH, "unpack", addon, "--raw", "-o", out],
        [PYTHON, _BASELINES, "unpack_with_zlib", addon, out],
        [PYTHON, _BASELINES, "copy", sprites, out],
        repeats=9,
        before_each=clear,
    )
    job = "`unpack --raw`"
    speed = zlib_script.seconds / ours.seconds
    yield Row(f"{job}: speed against zlib", speed, "x", 1, detail=against(ours, zlib_script))
    yield Row(
        f"{job}: speed against a plain copy",
        copy.seconds / ours.seconds,
        "x",
        detail=against(ours, copy),
    )
    yield from _frames(addon, sprites, out, work)

    ours, python = compare([COBSMITH, "info", addon], [PYTHON, "-c", "pass"], repeats=31)
    time = ours.seconds / python.seconds
    yield Row("`info`: time against `python -c pass`", time, "x", None, 6, against(ours, python))
    yield from _hostile(work)


def _build(project: Path, addon: Path, work: Path) -> Iterator[Row]:
    reference = work / "reference.agents"
    ours, zlib_script, limit = compare(
        [COBSMITH, "build", project, "-o", addon],
        [PYTHON, _BASELINES, "build_with_zlib", project / "sprites", reference],
        [PYTHON, _BASELINES, "build_with_libdeflate", project / "sprites", work / "limit.agents"],
    )
    speed = zlib_script.seconds / ours.seconds
    yield Row("`build`: speed against zlib 6", speed, "x", 3.5, detail=against(ours, zlib_script))
    job = "`build`: speed against libdeflate alone on two threads"
    yield Row(job, limit.seconds / ours.seconds, "x", detail=against(ours, limit))
    size, other = addon.stat().st_size, reference.stat().st_size
    yield Row(
        "`build`: size against zlib 6",
        size / other,
        "x",
        None,
        1,
        f"{size:,} against {other:,} bytes",
    )
    yield Row("`build`: memory", ours.peak_mb, "MB", at_most=120)


def _frames(addon: Path, sprites: Path, out: Path, work: Path) -> Iterator[Row]:
    # The baseline is handed decoded pixels, so it pays for nothing but Pillow's saving.
    pixels = work / "pixels.pickle"
    measure([PYTHON, _BASELINES, "decode", sprites, pixels])
    ours, pillow = compare(
        [COBSMITH, "unpack", addon, "-o", out],
        [PYTHON, _BASELINES, "save_with_pillow", pixels, out],
        repeats=3,
        before_each=lambda: shutil.rmtree(out, ignore_errors=True),
    )
    speed = pillow.seconds / ours.seconds
    yield Row("`unpack` to PNG: speed against Pillow", speed, "x", 4, detail=against(ours, pillow))


def _hostile(work: Path) -> Iterator[Row]:
    largest = 256 << 20
    deflater = zlib.compressobj(1)
    stream = b"".join(deflater.compress(bytes(1 << 20)) for _ in range(1024)) + deflater.flush()
    header = struct.pack("<4s128siiI", b"FILE", b"bomb", len(stream), largest, 1)
    (work / "bomb.agents").write_bytes(b"PRAY" + (header + stream) * 4)
    refusal = measure([COBSMITH, "unpack", work / "bomb.agents", "-o", work / "bomb"], statuses=[2])
    job = "Refusing four blocks that state 256 MiB and inflate to 1 GiB: memory"
    yield Row(job, refusal.peak_mb, "MB", at_most=round(200 + largest / 1e6))
