"""The table of contents of an exported set, and reading such a zip as the downloads that it holds.

Each add-on has a folder in the zip, which a player can copy from by hand. The table adds what files
cannot show: that the folders are separate downloads, and what was moved to settle a clash.
"""

import re
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from cobsmith.caos.classifier import Classifier
from cobsmith.edits.settle.moves import ClaimMove, MoveKind
from cobsmith.errors import CobsmithError, located
from cobsmith.files.names import safe_name
from cobsmith.files.walk import Unreadable
from cobsmith.game.install.downloads import Download, Gathered, Member
from cobsmith.game.ledger.documents import Json, optional_digest, reading, typed, write_document
from cobsmith.game.ledger.encoding import read_move
from cobsmith.profiles.breeds import Breed

FORMAT = 1
FILE_NAME = "cobsmith-set.json"


class ExportedAddOn(NamedTuple):
    folder: str
    download: str
    """What it was first installed from."""
    moves: tuple[ClaimMove, ...] = ()
    original: str | None = None


def write_contents(addons: Sequence[ExportedAddOn]) -> bytes:
    entries = [each._asdict() | {"moves": [m._asdict() for m in each.moves]} for each in addons]
    return write_document(FORMAT, {"addons": entries})


def read_contents(data: bytes) -> list[ExportedAddOn]:
    with reading(data, FORMAT, "this set's table of contents", "export the set again") as document:
        return list(map(_exported, document["addons"]))


def _exported(entry: Json) -> ExportedAddOn:
    return ExportedAddOn(
        typed(entry["folder"], str),
        typed(entry["download"], str),
        tuple(map(_move, entry["moves"])),
        optional_digest(entry["original"]),
    )


def _move(entry: Json) -> ClaimMove:
    """A move from a stranger's zip goes into the ledger, and is made again on each upgrade."""
    move = read_move(entry)
    if not all(_is_name_for(move.kind, name) for name in (move.old, move.new)):
        raise ValueError(move)
    return move


def _is_name_for(kind: MoveKind, name: str) -> bool:
    match kind:
        case MoveKind.SLOT:
            return bool(re.fullmatch("[a-z0-9]", Breed.from_code(name).slot))
        case MoveKind.CLASSIFIER:
            return str(Classifier.parse(name)) == name
        case MoveKind.FILE | MoveKind.ADDON_FILE:
            return safe_name(name) == name
    return True


def separate_exports(gathered: Gathered) -> None:
    """Make a download of each add-on in an exported set, whether or not that was unzipped."""
    for download in list(gathered.downloads):
        for table in [member for member in download.members if member.entry.name == FILE_NAME]:
            download.members.remove(table)
            try:
                with located(table.entry.path):
                    download.limits.check("tag_bytes", table.entry.size, "the table's size")
                    addons = read_contents(table.entry.read())
            except CobsmithError as error:
                gathered.unreadable.append(Unreadable(table.entry.path, error))
            else:
                place = gathered.downloads.index(download)
                gathered.downloads[place:place] = _separated(download, table, addons)


def _separated(whole: Download, table: Member, addons: list[ExportedAddOn]) -> list[Download]:
    part_of_set = partial(Download, by_name=False, limits=whole.limits, exported_set=whole.name)
    parts = {
        each.folder: part_of_set(each.download, moves=each.moves, original=each.original)
        for each in addons
    }
    top, rest = table.place.parent, []
    for member in whole.members:
        inner = member.place.relative_to(top).parts if member.place.is_relative_to(top) else ()
        if inner[1:] and (part := parts.get(inner[0])):
            part.members.append(member._replace(place=member.place.relative_to(top / inner[0])))
        else:
            rest.append(member)
    whole.members = rest
    return list(parts.values())
