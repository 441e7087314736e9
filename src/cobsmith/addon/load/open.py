"""Opening an add-on, by its content, and starting a new one.

Each container's modules are imported when a file of that kind is met, to keep start-up short.
"""

import os
from pathlib import Path
from typing import BinaryIO

from cobsmith.addon.addon import AddOn
from cobsmith.diagnostics import Location
from cobsmith.errors import CobsmithError, FormatError, located
from cobsmith.files.names import find_ignoring_case, suffix_of
from cobsmith.files.reading import open_bytes, read_stream
from cobsmith.limits import DEFAULT_LIMITS, Limits
from cobsmith.profiles.games import Game
from cobsmith.spans import ByteSource

PRAY_SUFFIXES = frozenset(
    {".agent", ".agents", ".blueprint", ".creature", ".creatures", ".family", ".warp"}
)
ADDON_SUFFIXES = PRAY_SUFFIXES | {".cob", ".rcb"}

Openable = str | os.PathLike[str] | bytes | bytearray | memoryview | BinaryIO


def open_addon(source: Openable, *, limits: Limits = DEFAULT_LIMITS) -> AddOn:
    """Open a path, bytes or a binary stream. A C1 COB brings the RCB that lies beside it."""
    if isinstance(source, str | os.PathLike):
        path = Path(source)
        addon = parse_addon(open_bytes(path, limits), str(path), limits)
        if addon.takes_rcb and (rcb := find_ignoring_case(path.parent, f"{path.stem}.rcb")):
            attach_rcb(addon, open_bytes(rcb, limits), str(rcb))
        return addon
    if isinstance(source, bytes | bytearray | memoryview):
        return parse_addon(bytes(source), None, limits)
    return parse_addon(read_stream(source, limits), None, limits)


def open_addon_or_sprite(path: Path, limits: Limits = DEFAULT_LIMITS) -> AddOn:
    """Like `open_addon`, but a sprite file is an add-on of one asset."""
    try:
        return open_addon(path, limits=limits)
    except FormatError:
        from cobsmith.addon.containers.sprite import LoneSprite
        from cobsmith.formats.damage import what_it_is
        from cobsmith.formats.sprites.header import read_header
        from cobsmith.formats.sprites.kinds import SpriteKind

        data = open_bytes(path, limits)
        named_sprite = SpriteKind.from_name(path.name) and not what_it_is(data[:512])
        if not named_sprite and not _is_sprite(data, path.name):
            raise
    with located(str(path)):
        read_header(data, path.name, limits)
    return LoneSprite(data, str(path), limits)


def new_addon(game: Game | str, *, limits: Limits = DEFAULT_LIMITS) -> AddOn:
    """An empty add-on for `c1`, `c2`, `c3` or `ds`."""
    from cobsmith.addon.containers import cob1, cob2, pray
    from cobsmith.formats.cob1 import Cob1File
    from cobsmith.formats.cob2 import Cob2File
    from cobsmith.formats.pray import PrayFile

    game = Game(game)
    if game is Game.C1:
        return cob1.Cob1AddOn(Cob1File(), limits=limits)
    if game is Game.C2:
        return cob2.Cob2AddOn(Cob2File(), limits=limits)
    return pray.PrayAddOn(PrayFile(), limits=limits, default_game=game)


def parse_addon(data: ByteSource, path: str | None, limits: Limits = DEFAULT_LIMITS) -> AddOn:
    """`path` is only a label for messages."""
    with located(path):
        limits.check("file_bytes", len(data), "the file's size")
        parse = _parse_pray if data[:4] == b"PRAY" else _parse_cob
        addon = parse(data, path, limits)
    addon.source = data
    return addon


def attach_rcb(addon: AddOn, data: ByteSource, path: str) -> None:
    """Give a C1 COB its remover. A bad RCB is a warning, since the COB works without it."""
    from cobsmith.addon.containers.cob1 import Cob1AddOn

    try:
        rcb = parse_addon(data, path, addon.limits)
    except CobsmithError as error:
        addon.warnings += [d.as_warning() for d in error.diagnostics]
        return
    if isinstance(addon, Cob1AddOn) and isinstance(rcb, Cob1AddOn):
        addon.rcb = rcb


def _parse_pray(data: ByteSource, path: str | None, limits: Limits) -> AddOn:
    from cobsmith.addon.containers.pray import PrayAddOn
    from cobsmith.formats.pray import read_pray

    try:
        return PrayAddOn(read_pray(data, limits), path, limits)
    except CobsmithError as error:
        from cobsmith.formats.salvage import pray_text_mode_damage

        if not (damage := pray_text_mode_damage(data, limits)):
            raise
        raise FormatError(
            f"the file is damaged: {damage.value}",
            error.diagnostics[0].at._replace(block=None),
            "download it again in binary mode, or rescue the intact blocks with unpack --salvage",
        ) from None


def _parse_cob(data: ByteSource, path: str | None, limits: Limits) -> AddOn:
    from cobsmith.formats.damage import what_it_is
    from cobsmith.formats.wrapper import unwrap, wrapper_kind

    head, wrapper = data[:512], None
    if (kind := wrapper_kind(head)) and not what_it_is(head):
        data, wrapper = unwrap(data, kind, limits)
        head = data[:512]
    if head.startswith(b"cob2"):
        from cobsmith.addon.containers.cob2 import Cob2AddOn
        from cobsmith.formats.cob2 import read_cob2

        try:
            return Cob2AddOn(read_cob2(data, limits), path, limits, wrapper)
        except FormatError as error:
            raise _explained(error, data) from None
    named_cob = suffix_of(path or "") in (".cob", ".rcb")
    if _may_be_cob1(head) and not _is_sprite(data, path):
        from cobsmith.addon.containers.cob1 import Cob1AddOn
        from cobsmith.formats.cob1 import read_cob1

        try:
            return Cob1AddOn(read_cob1(data, limits), path, limits, wrapper)
        except FormatError as error:
            if named_cob or head[0] == 1:
                raise _explained(error, data) from None
    raise _not_an_addon(data, path, wrapped=wrapper is not None)


def _explained(error: FormatError, data: ByteSource) -> FormatError:
    """A COB's sizes cannot prove a text-mode transfer, so its mark is given as a likely cause."""
    from cobsmith.formats.binary import CUT_SHORT
    from cobsmith.formats.damage import TextModeDamage, text_mode_damage

    cause = error.diagnostics[0]
    if cause.remedy != CUT_SHORT:
        return error
    remedy = f"{CUT_SHORT}, or try unpack --salvage"
    if text_mode_damage(data) is TextModeDamage.GROWN:
        remedy = f"perhaps {TextModeDamage.GROWN.value}; {remedy}"
    return FormatError(cause.message, cause.at, remedy)


def _may_be_cob1(head: bytes) -> bool:
    return head == b"\0\0" or (len(head) > 1 and head[0] > 0 and head[1] == 0)


def _is_sprite(data: ByteSource, path: str | None) -> bool:
    from cobsmith.formats.sprites.header import is_sprite

    return is_sprite(data, path or "")


def _not_an_addon(data: ByteSource, path: str | None, *, wrapped: bool) -> FormatError:
    from cobsmith.formats.damage import what_it_is

    head, at = data[:512], Location(offset=0)
    if head and (b"PRAY".startswith(head) or b"cob2".startswith(head) or head == b"\1"):
        return FormatError("the file is cut short within its first bytes", at, "download it again")
    if wrapped and head.startswith(b"PRAY"):
        return FormatError("this is a compressed PRAY file", at, "decompress it for the game")
    if _is_sprite(data, path):
        return FormatError("this is a sprite file, not an add-on", at, "open it with convert")
    if known := what_it_is(head):
        return FormatError(f"this is not an add-on: it is {known[0]}", at, known[1])
    return FormatError(
        f"this is not a COB, RCB or PRAY file: it starts with the bytes {head[:4].hex(' ')}", at
    )
