"""The rest of the breed that one loose file belongs to, and that breed's picture.

The index has an entry for each loose file. A breed's picture goes with the entry of its head.
"""

import re
from collections.abc import Iterator
from pathlib import Path

from cobsmith.addon.breed.body import Body
from cobsmith.addon.breed.contents import bodies_of
from cobsmith.addon.breed.loose import LooseFiles
from cobsmith.addon.breed.picture import portrait_age, standing
from cobsmith.addon.items import Asset
from cobsmith.addon.load.companions import DiskFile
from cobsmith.addon.load.scan import entries_of
from cobsmith.files.names import names_in
from cobsmith.files.walk import Entry, disk_entry
from cobsmith.library.index.titles import gallery_png
from cobsmith.limits import Limits
from cobsmith.profiles.breeds import HEAD, BodyName, breed_slot, read_body_name

_KIND_FOLDER = re.compile(r"(?i)\b(images|sprites?|body ?data|atts?|genetics)\b")


def bodies_around(path: str, disk_file: Path, limits: Limits) -> list[Body[Asset]]:
    """The body that the loose file at `path` is part of. For another file, the bodies beside it."""
    slot = breed_slot(path.replace("\\", "/").rpartition("/")[2])
    if path != str(disk_file):
        members = (member for member, _ in entries_of(DiskFile(disk_file), limits))
        entries = [member for member in members if isinstance(member, Entry)]
    else:
        entries = [disk_entry(file, limits) for file in _neighbours(disk_file, slot)]
    bodies = bodies_of(LooseFiles(entries, path, limits))
    own = [b for b in bodies if any(asset.location.file == path for asset in b.files.values())]
    return own or bodies


def _neighbours(file: Path, slot: str | None) -> Iterator[Path]:
    """A download that has a folder for each kind of file has its ATT files next door."""
    folders, above = [file.parent], file.parent.parent
    if _KIND_FOLDER.search(file.parent.name):
        folders = [above / name for name in names_in(above) if _KIND_FOLDER.search(name)]
    for folder in folders:
        for name in names_in(folder):
            if (found := breed_slot(name)) and slot in (None, found) and (folder / name).is_file():
                yield folder / name


def loose_preview(entry: Entry, limits: Limits) -> bytes | None:
    """The standing creature, if `entry` is the head that the breed's portrait has."""
    _, name = read_body_name(entry.name) or (None, None)
    if name is None or name.part != HEAD or name.is_att:
        return None
    for body in bodies_around(entry.path, entry.disk_file, limits)[:1]:
        age = portrait_age(body)
        if age and BodyName(HEAD, *age) == name and (picture := standing(body, age)):
            return gallery_png(picture)
    return None
