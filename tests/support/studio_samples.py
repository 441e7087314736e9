"""Small add-ons and pictures."""

from io import BytesIO
from zipfile import ZipFile

from PIL import Image

from cobsmith.addon.load.open import new_addon
from cobsmith.formats.sprites.codec import encode_sprite
from cobsmith.formats.sprites.kinds import SpriteKind
from cobsmith.images.folders import sprite_of, writable_format
from cobsmith.images.pictures import read_picture
from cobsmith.limits import DEFAULT_LIMITS


def toy(name, game="ds", species=900, *, pose=1, description="A toy."):
    addon = new_addon(game)
    agent = addon.add_agent(name)
    agent.description = description
    if game == "c2":
        agent.tags["Author"] = "A Maker"
    if game in ("c1", "c2"):
        agent.set_scripts([f"scrp 2 13 {species} 1,pose {pose},endm", "inst,snde boom,endm"])
        agent.set_remover(f"inst,scrx 2 13 {species} 1,endm")
    else:
        agent.set_scripts([f"inst\r\nscrp 2 21 {species} 1\r\n  pose {pose}\r\nendm\r\n"])
        agent.set_remover(f"scrx 2 21 {species} 1")
    return addon


def png(size=(12, 9), colour=(200, 80, 40)):
    buffer = BytesIO()
    Image.new("RGB", size, colour).save(buffer, "PNG")
    return buffer.getvalue()


def sprite(name, frames, pixel_format=None):
    """A sprite file whose frames are 20, 21 and so on pixels wide."""
    kind = SpriteKind.from_name(name)
    pixel_format = writable_format(kind, pixel_format)
    pictures = [read_picture(png((20 + n, 9)), pixel_format, DEFAULT_LIMITS) for n in range(frames)]
    return encode_sprite(sprite_of(pictures, kind, pixel_format))


def zipped(files):
    buffer = BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def snapshot(folder):
    """Every file but cobsmith's own records."""
    files = (p for p in folder.rglob("*") if p.is_file() and ".cobsmith" not in p.parts)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}
