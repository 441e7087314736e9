"""Sprites and scripts from real add-ons, when `COBSMITH_CORPUS` names a folder of them."""

import os
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path

import cobsmith
from benchmarks import sprite_data
from cobsmith.files.names import suffix_of

CORPUS = os.environ.get("COBSMITH_CORPUS")
SPRITES = "real sprites" if CORPUS else "generated sprites"
_SUFFIXES = (".c16", ".s16", ".blk")


def _addons() -> Iterator[cobsmith.AddOn]:
    assert CORPUS
    return cobsmith.find_addons(CORPUS, on_skip=lambda _: None)  # Some are damaged on purpose.


def write_sprites(folder: Path, megabytes: float) -> list[Path]:
    """Sprite files that add up to `megabytes`: any real ones, over again if need be."""
    if not CORPUS:
        return sprite_data.write_sprites(folder, megabytes)
    assets = (asset for addon in _addons() for asset in addon.assets)
    sprites = {a.read(): suffix_of(a.name) for a in assets if suffix_of(a.name) in _SUFFIXES}
    if not sprites:
        raise SystemExit(f"No add-on in {CORPUS} has a sprite file")
    folder.mkdir(parents=True, exist_ok=True)
    paths, size = [], 0
    for number, (content, suffix) in enumerate(cycle(sprites.items())):
        if size >= megabytes * 1e6:
            break
        paths.append(folder / f"sprite{number:03}{suffix}")
        size += paths[-1].write_bytes(content)
    return paths


def scripts() -> list[str]:
    """The distinct scripts of the add-ons for the later games."""
    agents = (agent for addon in _addons() if addon.generation == 3 for agent in addon.agents)
    return list(dict.fromkeys(script.text for agent in agents for script in agent.scripts))
