"""Containers spelt out byte by byte, independently of the code under test."""

import struct
import zlib

SCRIPT = 'inst\r\nnew: simp 2 21 900 "top" 2 0 50\r\nscrp 2 21 900 1\r\n  snde "whir"\r\nendm\r\n'


def stored(text):
    return text if isinstance(text, bytes) else text.encode("cp1252")


def block(block_id, name, content, *, compress=False, size=None, stored_size=None, flags=None):
    data = zlib.compress(content, 1) if compress else content
    sizes = (
        len(data) if stored_size is None else stored_size,
        len(content) if size is None else size,
    )
    flags = int(compress) if flags is None else flags
    return struct.pack("<4s128siiI", stored(block_id), stored(name), *sizes, flags) + data


def tags(integers=(), strings=()):
    def text(value):
        return struct.pack("<i", len(stored(value))) + stored(value)

    return b"".join(
        [
            struct.pack("<i", len(integers)),
            *(text(name) + struct.pack("<i", value) for name, value in integers),
            struct.pack("<i", len(strings)),
            *(text(name) + text(value) for name, value in strings),
        ]
    )


def agent(name="Top", description="It spins.", block_id="DSAG", **options):
    integers = [
        ("Agent Type", 0),
        ("Dependency Category 1", 1),
        ("Dependency Count", 1),
        ("Script Count", 1),
    ]
    strings = [
        ("Agent Description", description),
        ("Dependency 1", "whir.wav"),
        ("Remove script", "enum 2 21 900 kill targ next scrx 2 21 900 1"),
        ("Script 1", SCRIPT),
    ]
    return block(block_id, name, tags(integers, strings), **options)


def pray(*blocks):
    return b"PRAY" + b"".join(blocks)


def s16(*rows, flags=1):
    """One frame."""
    pixels = [pixel for row in rows for pixel in row]
    return struct.pack(f"<IHIHH{len(pixels)}H", flags, 1, 14, len(rows[0]), len(rows), *pixels)


def cstring(text):
    data = stored(text)
    return (
        bytes([len(data)]) if len(data) < 255 else b"\xff" + struct.pack("<H", len(data))
    ) + data


def cob1_record(
    name="Plum",
    events=("scrp 2 6 200 5,snde drop,endm",),
    installs=("inst,new: simp plum 2 0 3500 0,setv clas 33998848,endm",),
    picture=(2, 2, 2, bytes([30, 40, 0, 20])),
    description=b"\0",
    quantity=255,
    expiry=(0, 0, 0),
    used=0,
    sprinkle=0,
):
    """`expiry` is month, day, year. `picture` is width, height, second width and its bytes."""
    return b"".join(
        [
            struct.pack("<H3i4H", quantity, *expiry, len(events), len(installs), used, sprinkle),
            *map(cstring, [*events, *installs]),
            struct.pack("<IIH", *picture[:3]) + picture[3],
            cstring(name) + description,
        ]
    )


def cob1(*records):
    return struct.pack("<H", len(records)) + b"".join(records)


def rcb(name="Plum remover", script="inst,enum 2 6 200,kill targ,next,scrx 2 6 200 5,endm"):
    return cob1(cob1_record(name, (), (script,), (0, 0, 0, b"")))


def chunk(kind, body):
    return stored(kind) + struct.pack("<I", len(body)) + body


def agnt(name="Fish", dependencies=((0, "fish.s16"), (1, "plop.wav")), quantity=0xFFFF):
    texts = [name, "It swims.", "inst,new: simp fish 1 0 500 0,setv cls2 2 20 900,endm", "endm"]
    return chunk(
        "agnt",
        b"".join(
            [
                struct.pack("<HIIBBH12x", quantity, 1000, 60, 31, 12, 2099),
                *(stored(text) + b"\0" for text in texts),
                struct.pack("<H", 1) + b"scrp 2 20 900 9,snde plop,endm\0",
                struct.pack("<H", len(dependencies)),
                *(struct.pack("<H", kind) + stored(file) + b"\0" for kind, file in dependencies),
                struct.pack("<4H", 2, 1, 0xF800, 0),
            ]
        ),
    )


def file_chunk(name, content, kind=0):
    return chunk(
        "file", struct.pack("<HII", kind, 0, len(content)) + stored(name) + b"\0" + content
    )


def auth():
    return chunk("auth", struct.pack("<BBHBB", 2, 3, 1999, 1, 4) + b"Us\0us@example.org\0\0Hi\0")


SOUND = bytes(range(256)) * 4
SPRITE = s16([0, 0xF800], [0x07E0, 0x001F])
PRAY_FILE = pray(
    agent(compress=True),
    agent("Top C3", block_id="AGNT"),
    block("FILE", "top.s16", SPRITE),
    block("FILE", "whir.wav", SOUND, compress=True),
)
COB1_FILE = cob1(cob1_record())
COB2_FILE = (
    b"cob2" + agnt() + auth() + file_chunk("fish.s16", SPRITE) + file_chunk("plop.wav", b"x", 1)
)
