"""Where fuzzing starts: small, valid inputs, from the examples and the tests' own fixtures."""

import gzip
import re
import struct
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import cache
from io import BytesIO
from itertools import cycle
from pathlib import Path

from PIL import Image

from cobsmith.addon.addon import AddOn
from cobsmith.addon.load.open import open_addon
from cobsmith.caos.stored_form import to_stored
from cobsmith.examples.creature import example_history
from cobsmith.examples.starters import EXAMPLES, starter_project
from cobsmith.formats.archive import C3_VERSION, DS_VERSION, Archive, write_archive
from cobsmith.formats.history import GenomeList, write_genome_list
from cobsmith.formats.settings import write_settings
from cobsmith.formats.sprites.codec import encode_sprite
from cobsmith.formats.sprites.kinds import PixelFormat, SpriteKind
from cobsmith.formats.sprites.records import Sprite
from cobsmith.game.ledger.encoding import LedgerFormat
from cobsmith.game.ledger.records import FileChange, Journal
from cobsmith.images.png import frame_to_png
from cobsmith.profiles.games import Variant
from cobsmith.project.layout import MANIFEST
from cobsmith.project.repository import SETTINGS
from cobsmith.project.unpacking import write_project
from cobsmith.sources.writing import write_source
from fuzz import programs
from fuzz.choices import Choices, some_choices
from fuzz.harness import folder_of
from fuzz.properties.addons import spelt_out
from tests.support import breeds, catalogues, containers, creatures, packets, sprites

_TESTS = Path(__file__).resolve().parent.parent / "tests"
_C16 = encode_sprite(sprites.sample(SpriteKind.C16, PixelFormat.RGB565))
_PNG = frame_to_png(sprites.noise(4, 3))
_MAIL = {"Subject": "Hi", "Message": "Hello", "Sender UserID": "7+1", "Date Sent": "20010327120000"}
_EGG = {
    "Agent Type": 0,
    "Genetics File": "norn.top*",
    "Egg Glyph File": "top.c16",
    "Egg Animation String": "0 1 255",
    "Dependency Count": 2,
    "Dependency 1": "a04d.c16",
    "Dependency Category 1": 2,
}
_CLASSIC_CODE = """
iscr INST new: simp kite 1 0  3500 0 * the sprite
endm
scrp 2 13 200 1 snde flap endm
rscr enum 2 13 200 kill targ next scrx 2 13 200 1
"""
_ENGINE_CODE = "inst\nrscr\n* all kites\nenum 2 21 40000 * kites\n\tkill targ\nnext\nendm\n"
_DIRECTIVES = """**CAOS2Pray
*# Pray-File "kite.agents"
*# DS-Name "Kite"
*# C3-Name Kite C3
*# Attach art/kite.c16 "kite help.catalogue"
*# Inline notes.txt
*# Depend wind.wav
*# desc = "It flies."
*# Agent Bioenergy Value = 10
"""
_ATTACHED = {"art/kite.c16": "sprite", "kite help.catalogue": "help", "notes.txt": "notes"}


def pray_files() -> list[bytes]:
    odd = containers.pray(
        containers.agent(),
        containers.block("FILE", "top.c16", _C16),
        containers.block("FILE", "top.catalogue", catalogues.GOOD.encode()),
        containers.block("FILE", "top.cos", containers.SCRIPT.encode()),
        containers.block("ODD1", "odd", containers.tags([("a", 1), ("a", 2)], [("a", "b")])),
        b"stray",
    )
    others = [
        creatures.blueprint_block(),
        creatures.tag_block("MESG", "mail", _MAIL),
        creatures.tag_block("EGGS", "Top norn", _EGG),
    ]
    creature = creatures.without(creatures.blocks_of(), "PHOT")
    return [containers.PRAY_FILE, odd, creatures.file_of(others), creatures.file_of(creature)]


def cob1_files() -> list[bytes]:
    several = containers.cob1(
        containers.cob1_record(quantity=3, expiry=(12, 31, 1999), description=b"\2Hi"),
        containers.cob1_record("Pear", installs=("inst,endm", "snde drop,endm"), description=b""),
    )
    return [containers.COB1_FILE, containers.rcb(), several, *_wrapped(containers.COB1_FILE)]


def cob2_files() -> list[bytes]:
    odd = (
        b"cob2"
        + containers.agnt()
        + containers.agnt("Eel", ())
        + containers.chunk("odd1", b"?")
        + b"!"
    )
    return [containers.COB2_FILE, odd, *_wrapped(containers.COB2_FILE)]


def _wrapped(data: bytes) -> list[bytes]:
    return [gzip.compress(data, mtime=1), zlib.compress(data)]


def container_files() -> list[bytes]:
    return [*pray_files(), *cob1_files(), *cob2_files()]


def tags() -> list[bytes]:
    return [spelt_out(open_addon(data)) for data in pray_files()]


def zips() -> list[bytes]:
    files = {
        "a/top.agents": containers.PRAY_FILE,
        "é.cob": containers.COB1_FILE,
        "é.rcb": containers.rcb(),
    }
    methods = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA)
    flat = [_zip(files, method) for method in methods]
    return [*flat, _zip({"inner.zip": flat[1], "readme.txt": b"Hi"}, zipfile.ZIP_STORED)]


def _zip(files: dict[str, bytes], method: int) -> bytes:
    stream = BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return stream.getvalue()


def sprite_files() -> list[bytes]:
    written = [
        encode_sprite(sprites.sample(kind, pixel_format))
        for kind, pixel_format in sprites.WRITABLE
        if kind is not SpriteKind.BLK
    ]
    tall = encode_sprite(sprites.sprite(sprites.noise(5, 20)))
    tile = sprites.sample(SpriteKind.BLK, PixelFormat.RGB565).frames[:1]
    blk = encode_sprite(Sprite(SpriteKind.BLK, PixelFormat.RGB565, tile, (1, 1)))
    m16 = struct.pack(">IHIHH2H", 3, 1, 14, 2, 1, 0, 0xF800)
    return [*written, tall, blk, m16, sprites.s16_file([(0, 4, 3)], _PNG, flags=4)]


def pictures() -> list[bytes]:
    image = Image.open(BytesIO(_PNG)).convert("RGBA")
    ours = [sprites.empty_frame(0, 3), sprites.noise(4, 3, PixelFormat.PALETTE)]
    return [
        _PNG,
        *map(frame_to_png, ours),
        *(_saved(image.convert(mode), "PNG") for mode in ("1", "LA", "P")),
        _saved(image.convert("L"), "PNG", transparency=0),
        *(_saved(image.convert("RGB"), kind) for kind in ("BMP", "JPEG")),
        *(
            _saved(image, kind, save_all=True, append_images=[image.rotate(180)])
            for kind in ("GIF", "PNG")
        ),
    ]


def _saved(image: Image.Image, kind: str, **options: object) -> bytes:
    stream = BytesIO()
    image.save(stream, kind, **options)
    return stream.getvalue()


@cache
def _example_texts(number: int) -> dict[str, bytes]:
    files = starter_project(EXAMPLES[number])
    return {name: data for name, data in files.items() if not name.endswith((".png", ".wav"))}


def _example_files(number: int, suffix: str) -> list[bytes]:
    return [data for name, data in _example_texts(number).items() if name.endswith(suffix)]


def classic_scripts() -> list[bytes]:
    typed = [*_example_files(0, ".cos"), *_example_files(1, ".cos"), _CLASSIC_CODE.encode()]
    return [*typed, *(to_stored(text.decode()).encode() for text in typed)]


def engine_scripts() -> list[bytes]:
    varied = """
        setv va00 addm 100 200 800 600 "sky" sets va01 read "Top" 1 anim [0 1 255]
        doif va00 >= 'a' and va01 <> "a\\n" gsub spin elif 1.5 lt %101 stop else reps 2 repe endi
        subr spin esee 2 0 0 loop kill targ untl targ = null next retn"""
    scripts = [containers.SCRIPT, _ENGINE_CODE, varied]
    return [*_example_files(2, ".cos"), *(text.encode() for text in scripts)]


def short_scripts() -> list[bytes]:
    """Of every game, in pieces that mostly compile."""
    texts = [*classic_scripts(), *engine_scripts()]
    whole = (part for text in texts for part in re.split(rb"(?=scrp )|\n\n", text))
    written = (
        programs.typed(programs.scripts(Choices(data), variant)).encode()
        for data, variant in zip(some_choices(), cycle(Variant))
    )
    return [text for text in (*whole, *written) if 0 < len(text) <= 100]


def edited_scripts() -> list[bytes]:
    return [bytes([number, number, number]) + text for number, text in enumerate(short_scripts())]


def _plain_addons() -> Iterator[AddOn]:
    return map(open_addon, (containers.PRAY_FILE, containers.COB1_FILE, containers.COB2_FILE))


def _files_in(folder: Path) -> dict[str, bytes]:
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


@cache
def _written(write: Callable[[AddOn, Path], object]) -> list[dict[str, bytes]]:
    """A PRAY file, a C1 COB and a C2 COB, each as the files that `write` makes of it."""
    written = []
    for addon in _plain_addons():
        with folder_of({}) as folder:
            write(addon, folder)
            written.append(_files_in(folder))
    return written


@cache
def neighbours() -> dict[str, bytes]:
    """The files that the manifests and sources name."""
    written = [*_written(write_project), *_written(write_source)]
    named = {name: data for files in written for name, data in files.items()}
    named |= {name: text.encode() for name, text in _ATTACHED.items()}
    return {name: data for name, data in named.items() if not name.startswith(".")}


def manifests() -> list[bytes]:
    brief = """
        ignore = ["file-unused"]
        [[agent]]
        name = "Top"
        game = "{}"
        dependencies = "derive"
        """
    unpacked = [files[MANIFEST] for files in _written(write_project)]
    return [*unpacked, *(brief.format(game).encode() for game in ("c2", "ds"))]


def pray_sources() -> list[bytes]:
    typed = '"en-GB" (- a -) group DSAG "Top" "n" -1 "t" "a\\n" inline archive CREA "b" "notes.txt"'
    written = _written(write_source)[0]
    return [typed.encode(), *(data for data in written.values() if b'"en-GB"' in data)]


def caos2pray_sources() -> list[bytes]:
    linked = '*# DS-Name "Top"\n*# Link notes.txt\n*# Rscr notes.txt\n*# Join sample.cos\n'
    return [(_DIRECTIVES + _ENGINE_CODE).encode(), linked.encode()]


def caos2cob_sources() -> list[bytes]:
    typed = '*# C1-Name "Kite"\n*# Thumbnail = "top[0].s16"\n*# Expires = 1999-12-31\n*# Qty = 3\n'
    written = (data for files in _written(write_source)[1:] for data in files.values())
    return [(typed + _CLASSIC_CODE).encode(), *(data for data in written if b"*#" in data)]


def catalogue_files() -> list[bytes]:
    return [catalogues.GOOD.encode(), *_example_files(2, ".catalogue")]


def settings() -> list[bytes]:
    typed = '# note\r\nPort 20001 # here\r\n"Images Directory" "C:\\Games\\"\r\n'
    written = write_settings({"Game Name": "Docking Station", "Main Directory": "..\\C3\\"})
    return [written, typed.encode(), typed.encode("utf-16")]


def creature_parts() -> list[bytes]:
    genome = next(block.read() for block in creatures.blocks_of() if block.id == "GENE")
    history = example_history(creatures.MONIKER)
    archives = [
        write_genome_list(GenomeList(version, (history.moniker,), (history,)))
        for version in (C3_VERSION, DS_VERSION)
    ]
    inflated = [bytes([archive.version]) + archive.body for archive in archives]
    return [genome, *inflated, write_archive(Archive(DS_VERSION, b"opaque"))]


def att_files() -> list[bytes]:
    plain = [breeds.part_att(part, generation) for part in "ab" for generation in (1, 3)]
    return [*plain, plain[0].decode().encode("utf-16"), plain[1] + b"a note\x1a"]


def genomes() -> list[bytes]:
    return [breeds.genome(generation) for generation in (1, 2, 3)]


def netbabel() -> list[bytes]:
    tables = (packets.TO_SERVER, packets.TO_CLIENT, packets.LOGIN_REPLIES)
    parcels = [
        packets.PRAY,
        creatures.file_of(creatures.without(creatures.blocks_of("warp"), "PHOT")),
    ]
    rows = [data for table in tables for _, data in table]
    return [packets.LOGIN + packets.MAIL, *parcels, *rows]


def ledgers() -> list[bytes]:
    home = Path("game").absolute()
    journal = Journal(
        "1f", (FileChange(home / "Images" / "top.c16", "2e", None),), (home / "Images",)
    )
    samples = sorted(_TESTS.glob("game/samples/ledger-*/dot-cobsmith/ledger.json"))
    return [*(sample.read_bytes() for sample in samples), LedgerFormat(home).write_journal(journal)]


def sets() -> list[bytes]:
    samples = _TESTS / "game" / "samples"
    with zipfile.ZipFile(samples / "exported-set-1" / "Mine.zip") as exported:
        return [(samples / "sets-1" / "sets.json").read_bytes(), exported.read("cobsmith-set.json")]


def doors() -> list[bytes]:
    return [(_TESTS / "studio" / "samples" / "door-1" / "door.json").read_bytes()]


def repository_settings() -> list[bytes]:
    return [(_TESTS / "project" / "samples" / "repository-1" / SETTINGS).read_bytes()]


def baselines() -> list[bytes]:
    sample = _TESTS / "operations" / "check" / "samples" / "baseline-1" / "baseline.json"
    return [sample.read_bytes()]
