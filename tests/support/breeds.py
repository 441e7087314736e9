"""Whole breeds for any generation: a drawn figure whose ATT files fit its sprites."""

from functools import cache

import numpy as np
from PIL import Image, ImageDraw

from cobsmith.addon.load.open import new_addon, parse_addon
from cobsmith.formats.genome import Gene, GeneKind, Genome, write_genome
from cobsmith.formats.sprites.codec import encode_sprite
from cobsmith.formats.sprites.kinds import PixelFormat, SpriteKind
from cobsmith.formats.sprites.records import Sprite
from cobsmith.images.colours import from_rgba
from cobsmith.profiles.breeds import SKELETONS, Breed, LifeStage, Sex, Species

MOSS = Breed(Species.NORN, "y")
C1_MOSS = Breed(Species.NORN, "8")

# Each part's size, colour and points, at the smallest scale.
_LIMB = (6, 12), "#a06830", [(3, 2), (3, 10)]
_FOOT = (11, 6), "#604020", [(3, 2), (8, 5)]
_TAIL = (10, 5), "#d0a060", [(8, 2), (2, 2)]
_FIGURE = {
    "a": ((20, 17), "#e0b070", [(8, 15), (18, 11)]),
    "b": ((15, 24), "#c08848", [(8, 2), (5, 20), (10, 20), (12, 7), (5, 7), (2, 16)]),
    **dict.fromkeys("cdfgijkl", _LIMB),
    **dict.fromkeys("eh", _FOOT),
    **dict.fromkeys("mn", _TAIL),
}
_KINDS = {
    1: (SpriteKind.SPR, PixelFormat.PALETTE),
    2: (SpriteKind.S16, PixelFormat.RGB565),
    3: (SpriteKind.C16, PixelFormat.RGB565),
}


def moss(generation):
    return C1_MOSS if generation == 1 else MOSS


def part_frame(part, scale=1, pixel_format=PixelFormat.RGB565):
    (width, height), colour, _ = _FIGURE[part]
    image = Image.new("RGBA", (width * scale, height * scale))
    ImageDraw.Draw(image).rounded_rectangle(
        (0, 0, image.width - 1, image.height - 1), min(image.size) // 2 - 1, colour
    )
    return from_rgba(np.asarray(image), pixel_format)


@cache
def part_sprite(part, generation=3, scale=1, frames=None):
    kind, pixel_format = _KINDS[generation]
    frames = frames or SKELETONS[generation].frames(part)
    frame = part_frame(part, scale, pixel_format)
    return encode_sprite(Sprite(kind, pixel_format, (frame,) * frames))


def part_att(part, generation=3, scale=1, rows=None):
    skeleton = SKELETONS[generation]
    row = [number * scale for point in _FIGURE[part][2] for number in point]
    row += [0] * (2 * skeleton.points(part) - len(row))
    return ("".join(f"{number} " for number in row) + "\r\n").encode() * (rows or skeleton.views)


def body_files(generation=3, breed=None, stages=(0,), sexes=tuple(Sex), parts=None):
    """By name. Later stages are larger."""
    breed, skeleton, files = breed or moss(generation), SKELETONS[generation], {}
    for sex, stage in ((sex, LifeStage(stage)) for sex in sexes for stage in stages):
        for part in parts or skeleton.parts:
            stem, scale = breed.file_stem(part, sex, stage), 1 + min(stage, 4) // 2
            files[stem + skeleton.sprite_suffix] = part_sprite(part, generation, scale)
            files[f"{stem}.att"] = part_att(part, generation, scale)
    return files


def appearance(region, breed, generation=3, **header):
    body = [region, SKELETONS[generation].slots.index(breed.slot), breed.species.number]
    size = 2 if generation == 1 else 3
    return Gene(*GeneKind.APPEARANCE.numbers, body=bytes(body[:size]), version=generation, **header)


def genome(generation=3, breed=None, *, borrowed=None, more=()):
    """A Norn's genome file. `borrowed` maps the numbers of regions to other breeds."""
    breed = breed or moss(generation)
    looks = dict.fromkeys(range(4 if generation == 1 else 5), breed) | (borrowed or {})
    genus = bytes(65 if generation == 3 else 9)
    genes = [Gene(*GeneKind.GENUS.numbers, body=genus, version=generation)]
    genes += [appearance(region, worn, generation) for region, worn in looks.items()]
    genes += [Gene(*GeneKind.PIGMENT.numbers, body=b"\1\x80", version=generation), *more]
    return write_genome(Genome(tuple(genes), b"\0stale", generation))


def breed_files(generation=3, breed=None, **body):
    return body_files(generation, breed, **body) | {"moss.gen": genome(generation, breed)}


def egg_agent(files=None, name="Moss", **tags):
    """An egg agent that packs and lists `files`, by default a whole breed, and its two glyphs."""
    files = (breed_files() if files is None else files) | {"glyph.c16": part_sprite("e")}
    addon = new_addon("ds")
    addon.path = f"{name.lower()}.agents"
    agent = addon.add_agent(name)
    agent.tags.update(
        {
            "Genetics File": "moss*",
            "Egg Glyph File": "glyph.c16",
            "Egg Glyph File 2": "glyph.c16",
            "Egg Gallery male": "glyph",
            "Egg Gallery female": "glyph",
            "Egg Animation String": "0",
        }
        | {tag.replace("_", " "): value for tag, value in tags.items()}
    )
    agent.set_dependencies((file, None) for file in files)
    for file, content in files.items():
        addon.add_asset(file, content)
    return parse_addon(addon.to_bytes().replace(b"DSAG", b"EGGS", 1), addon.path)


def lay_out(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def in_game_folders(files):
    """The same files, under the folders that a download keeps them in."""
    folders = {"att": "Body Data", "gen": "Genetics", "gno": "Genetics"}
    return {f"{folders.get(name[-3:], 'Images')}/{name}": data for name, data in files.items()}
