"""Small sources to compile, and ways to look at what came of them."""

from io import BytesIO

import pytest
from PIL import Image

from cobsmith.errors import SourceError
from cobsmith.inputs import compile_source

RED, BLUE = (255, 0, 0), (0, 0, 255)
SAVED_AS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]


def png(colour=RED, size=(4, 3)):
    stream = BytesIO()
    Image.new("RGB", size, colour).save(stream, "PNG")
    return stream.getvalue()


def put(folder, files):
    """Write text or bytes under these relative names. Returns the path of the first."""
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder / next(iter(files))


def compiled(folder, text, files=None):
    """The name says nothing of the language, which must be known by content."""
    return compile_source(put(folder, {"kite.src": text, **(files or {})}))


def mistakes(folder, text, files=None):
    with pytest.raises(SourceError) as caught:
        compiled(folder, text, files)
    return caught.value.diagnostics


def place(diagnostic):
    return diagnostic.at.line, diagnostic.at.column


def meaning(addon, but_for_scripts=()):
    """All that a game can tell of an add-on."""
    items = [(item.block_id, item.name, dict(item.tags)) for item in addon.items]
    agents = [
        (
            [s.text for s in a.all_scripts if s.location.part not in but_for_scripts],
            [(dependency.name, dependency.category) for dependency in a.dependencies],
            a.preview,
        )
        for a in addon.agents
    ]
    return items, agents, {(asset.block_id, asset.name): asset.read() for asset in addon.assets}
