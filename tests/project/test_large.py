"""A project whose content waits on disk builds as one that fits in memory."""

import random
import shutil

import pytest

import cobsmith
from cobsmith.files import spool
from cobsmith.project import pray
from cobsmith.spans import Span
from tests.support.sources import put

SOUNDS = {f"{n}.wav": random.Random(n).randbytes(1000 * n) for n in (1, 2, 3)}


@pytest.mark.parametrize("game", ["c2", "ds"])
def test_the_content_is_the_same_and_outlives_the_project(tmp_path, monkeypatch, game):
    files = {f"p/sounds/{name}": content for name, content in SOUNDS.items()}
    put(tmp_path, {"p/cobsmith.toml": f'[[agent]]\nname = "A"\ngame = "{game}"\n', **files})
    monkeypatch.setattr(spool, "_ROOM_IN_MEMORY", 1500)
    monkeypatch.setattr(pray, "_LARGE_BLOCK", 2500)
    built = cobsmith.build(tmp_path / "p", f"{tmp_path}/out/")
    shutil.rmtree(tmp_path / "p")
    for addon in (built.addon, cobsmith.open(built.path)):
        assert {asset.name: asset.read() for asset in addon.assets} == SOUNDS
    held = [a.block.stored if game == "ds" else a.view() for a in built.addon.assets]
    assert [isinstance(content, Span) for content in held] == [False, True, True]
