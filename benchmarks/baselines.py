"""The bare scripts that cobsmith is measured against: `baselines.py NAME INPUT OUTPUT`.

Each imports only what it needs, as such a script would.
"""

import os
import struct
import sys

HEADER = struct.Struct("<4s128siiI")


def _build(folder, output, compress, mapper=map):
    def block(name):
        with open(os.path.join(folder, name), "rb") as file:
            content = file.read()
        stream = compress(content, 6)
        return HEADER.pack(b"FILE", name.encode(), len(stream), len(content), 1) + stream

    with open(output, "wb") as file:
        file.write(b"PRAY")
        file.writelines(mapper(block, sorted(os.listdir(folder))))


def build_with_zlib(folder, output):
    import zlib

    _build(folder, output, zlib.compress)


def build_with_libdeflate(folder, output):
    from concurrent.futures import ThreadPoolExecutor

    import deflate

    with ThreadPoolExecutor(2) as pool:
        _build(folder, output, deflate.zlib_compress, pool.map)


def unpack_with_zlib(addon, folder):
    import zlib

    os.mkdir(folder)
    with open(addon, "rb") as file:
        file.read(4)
        while header := file.read(HEADER.size):
            _, name, size, _, _ = HEADER.unpack(header)
            with open(os.path.join(folder, name.rstrip(b"\0").decode()), "wb") as out:
                out.write(zlib.decompress(file.read(size)))


def copy(source, folder):
    import shutil

    shutil.copytree(source, folder)


def decode(folder, output):
    import pickle

    from cobsmith.formats.sprites.codec import read_sprite
    from cobsmith.images.colours import to_rgba

    with open(output, "wb") as out:
        for name in sorted(os.listdir(folder)):
            with open(os.path.join(folder, name), "rb") as file:
                frames = read_sprite(file.read(), name).frames
            pickle.dump([((f.width, f.height), to_rgba(f).tobytes()) for f in frames], out)


def save_with_pillow(pixels, folder):
    import pickle

    from PIL import Image

    with open(pixels, "rb") as file:
        while file.peek():
            sprite = os.path.join(folder, str(file.tell()))
            os.makedirs(sprite)
            for number, (size, rgba) in enumerate(pickle.load(file)):
                Image.frombuffer("RGBA", size, rgba).save(os.path.join(sprite, f"{number}.png"))


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
