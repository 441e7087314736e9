"""Opening an add-on by its content, and starting an empty add-on.

A container's modules are imported when a file of its type is met, to keep start-up short.
"""

import os
from importlib import import_module
from pathlib import Path
from typing import BinaryIO, Protocol, cast

from cobsmith.addon.addon import AddOn
from cobsmith.addon.load.companions import find_rcb
from cobsmith.addon.load.sniff import COMPRESSED, OPENABLE, FileType, sniff
from cobsmith.diagnostics import Location
from cobsmith.errors import CobsmithError, FormatError, LimitError, located
from cobsmith.files.names import suffix_of
from cobsmith.files.reading import open_bytes, read_stream
from cobsmith.files.recovery import recover
from cobsmith.files.walk import HEAD_SIZE
from cobsmith.limits import DEFAULT_LIMITS, Limits
from cobsmith.profiles.games import Game
from cobsmith.remedies import Means, by, either, joined
from cobsmith.spans import ByteSource

Openable = str | os.PathLike[str] | bytes | bytearray | memoryview | BinaryIO

_CONTAINERS = {FileType.COB1: "cob1", FileType.COB2: "cob2", FileType.PRAY: "pray"}
"""Modules of `addon.containers`. A game's profile names its container in the same way."""


class _Container(Protocol):
    def parse(
        self, data: ByteSource, path: str | None, limits: Limits, wrapper: object
    ) -> AddOn: ...
    def new(self, game: Game, limits: Limits) -> AddOn: ...


def _container(name: str) -> _Container:
    return cast("_Container", import_module(f"cobsmith.addon.containers.{name}"))


def new_addon(game: Game | str, *, limits: Limits = DEFAULT_LIMITS) -> AddOn:
    """An empty add-on for `c1`, `c2`, `c3` or `ds`."""
    game = Game(game)
    return _container(game.profile.container).new(game, limits)


def open_addon(source: Openable, *, limits: Limits = DEFAULT_LIMITS) -> AddOn:
    """Open a path, bytes or a binary stream. A C1 COB brings the RCB that lies beside it."""
    if isinstance(source, str | os.PathLike):
        path = Path(source)
        notes = recover(path.parent)
        addon = parse_addon(open_bytes(path, limits), str(path), limits)
        addon.warnings[:0] = notes
        if addon.takes_rcb and (rcb := find_rcb(path)):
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
        from cobsmith.formats.sprites.header import read_header
        from cobsmith.formats.sprites.kinds import SpriteKind

        data = open_bytes(path, limits)
        named_sprite = SpriteKind.from_name(path.name) and sniff(data[:HEAD_SIZE]) in OPENABLE
        if not named_sprite and not _is_sprite(data, path.name):
            raise
    with located(str(path)):
        read_header(data, path.name, limits)
    return LoneSprite(data, str(path), limits)


def parse_addon(data: ByteSource, path: str | None, limits: Limits = DEFAULT_LIMITS) -> AddOn:
    """`path` is only a label for messages."""
    with located(path):
        limits.check("file_bytes", len(data), "the file's size")
        addon = _parse(data, path, limits)
    addon.source = data
    return addon


def attach_rcb(addon: AddOn, data: ByteSource, path: str) -> None:
    """Give a C1 COB its remover. A bad RCB is a warning, since the COB works without it."""
    try:
        rcb = parse_addon(data, path, addon.limits)
    except CobsmithError as error:
        addon.warnings += [d.as_warning() for d in error.diagnostics]
        return
    if addon.format == rcb.format == "cob1":
        addon.rcb = rcb


def _parse(data: ByteSource, path: str | None, limits: Limits) -> AddOn:
    name, wrapper = path or "", None
    file_type = sniff(data[:HEAD_SIZE], name)
    if file_type in COMPRESSED:
        from cobsmith.formats.wrapper import unwrap, wrapper_kind

        data, wrapper = unwrap(data, wrapper_kind(data[:2]) or "zlib", limits)
        file_type = sniff(data[:HEAD_SIZE], name)
    is_guess = file_type is FileType.COB1
    if file_type not in _CONTAINERS or (is_guess and _is_sprite(data, name)):
        raise _not_an_addon(data, file_type, name)
    try:
        return _container(_CONTAINERS[file_type]).parse(data, path, limits, wrapper)
    except CobsmithError as error:
        if file_type is FileType.PRAY:
            raise _explain_pray(error, data, limits) from None
        if not isinstance(error, FormatError):
            raise
        # Nearly every C1 COB has one record. Any other count needs the extension to vouch for it.
        if is_guess and data[:1] != b"\1" and suffix_of(name) not in (".cob", ".rcb"):
            raise _not_an_addon(data, file_type, name) from None
        raise _explain_cob(error, data) from None


def _explain_pray(error: CobsmithError, data: ByteSource, limits: Limits) -> CobsmithError:
    from cobsmith.formats.pray import is_whole
    from cobsmith.formats.salvage import pray_text_mode_damage

    if isinstance(error, LimitError) and is_whole(data, limits):
        return error
    if not (damage := pray_text_mode_damage(data, limits)):
        return error
    return FormatError(
        f"the file is damaged: {damage.value}",
        error.diagnostics[0].at._replace(block=None),
        either("download it again in binary mode", by(Means.SALVAGE, "rescue the intact blocks")),
    )


def _explain_cob(error: FormatError, data: ByteSource) -> FormatError:
    """A COB's sizes cannot prove a text-mode transfer, so its mark is given as a likely cause."""
    from cobsmith.formats.salvage import TextModeDamage, text_mode_damage

    cause = error.diagnostics[0]
    if cause.remedy is None:  # The file is whole, but of a form that is not supported.
        return error
    remedy = either(cause.remedy, by(Means.SALVAGE, "rescue what is intact"))
    if text_mode_damage(data) is TextModeDamage.GROWN:
        remedy = joined("; ", f"perhaps {TextModeDamage.GROWN.value}", remedy)
    return FormatError(cause.message, cause.at, remedy)


def _is_sprite(data: ByteSource, name: str) -> bool:
    from cobsmith.formats.sprites.header import is_sprite

    return is_sprite(data, name)


def _not_an_addon(data: ByteSource, file_type: FileType, name: str) -> FormatError:
    start, at = data[:4], Location(offset=0)
    if start and (b"PRAY".startswith(start) or b"cob2".startswith(start) or start == b"\1"):
        return FormatError("the file is cut short within its first bytes", at, "download it again")
    if _is_sprite(data, name):
        remedy = by(Means.CONVERT, "turn it into pictures")
        return FormatError("this is a sprite file, not an add-on", at, remedy)
    if file_type not in OPENABLE:
        message = f"this is not an add-on: it is {file_type.description}"
        return FormatError(message, at, file_type.remedy)
    message = f"this is not a COB, RCB or PRAY file: it starts with the bytes {start.hex(' ')}"
    return FormatError(message, at)
