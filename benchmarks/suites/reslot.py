"""Moving a breed of 224 body files to another slot, against building the same breed."""

import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.harness import COBSMITH, Row, against, compare
from cobsmith.formats.sprites.codec import encode_sprite, read_sprite
from cobsmith.formats.sprites.records import Frame, Sprite
from tests.support.breeds import breed_files, egg_agent, in_game_folders, lay_out
from tests.support.zips import zipped

_STAGES = (0, 2, 4, 5)


def run(work: Path) -> Iterator[Row]:
    files = {name: _shaded(name, data) for name, data in breed_files(stages=_STAGES).items()}
    loose = in_game_folders(files)
    lay_out(work, {"moss.agents": egg_agent(files).to_bytes(), "moss.zip": zipped(loose)})
    lay_out(work / "folder", loose)
    unpack = [COBSMITH, "unpack", work / "moss.agents", "-o", work / "project", "--raw"]
    subprocess.run(unpack, check=True, capture_output=True)
    shutil.rmtree(work / "project/.cobsmith")  # An author's own project has no cached streams.
    forms = {
        "an egg agent": "moss.agents",
        "a zip": "moss.zip",
        "a folder": "folder",
        "a project": "project",
    }
    out = work / "out"
    built, *moved = compare(
        [COBSMITH, "build", work / "project", "-o", out / "built.agents"],
        *(
            [COBSMITH, "reslot", work / name, "--to", "x", "-o", out / name]
            for name in forms.values()
        ),
        before_each=lambda: shutil.rmtree(out, ignore_errors=True),
    )
    for form, ours in zip(forms, moved, strict=True):
        job = f"`reslot` of {form} with 224 body files, against `build`"
        ratio = ours.seconds / built.seconds
        yield Row(job, ratio, "times as long", at_most=1, detail=against(ours, built))


def _shaded(name: str, data: bytes) -> bytes:
    """A sprite with grain in its colours, so that it deflates no better than drawn art."""
    if not name.endswith(".c16"):
        return data
    sprite, random = read_sprite(data), np.random.default_rng(0)
    frames = (
        Frame(
            f.pixels ^ random.integers(0, 4, f.pixels.shape, np.uint16) * f.opaque, f.pixel_format
        )
        for f in sprite.frames
    )
    return encode_sprite(Sprite(sprite.kind, sprite.pixel_format, tuple(frames)))
