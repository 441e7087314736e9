"""Writing an edited add-on without losing anything that is on disk."""

from pathlib import Path
from typing import NamedTuple

from cobsmith.addon.addon import AddOn
from cobsmith.addon.load.companions import is_rcb
from cobsmith.diagnostics import Location
from cobsmith.edits.changes import FileChange, write_changes
from cobsmith.errors import OverwriteError
from cobsmith.files.atomic import write_files
from cobsmith.files.digests import digest_of, digest_of_file
from cobsmith.files.names import find_ignoring_case, safe_name, split_suffix

SAVE_A_COPY = "save yours as a copy, so that neither is lost"


class OnDisk(NamedTuple):
    path: Path
    digests: dict[str, str]
    """Of the add-on and the files beside it, by name, as they were last read or written."""
    is_original: bool
    """False once the user has saved to it, and so has agreed to its being replaced."""

    @classmethod
    def as_read(cls, path: Path, addon: AddOn) -> "OnDisk":
        return cls(path, _digests(files_of(addon, path.name)), is_original=True)


def files_of(addon: AddOn, name: str) -> dict[str, bytes]:
    beside = addon.companions(name)
    return {name: addon.to_bytes()} | {other: beside[other] for other in beside if other != name}


def write_copy(addon: AddOn, shelf: Path, name: str) -> OnDisk:
    """Each copy has its own folder, because the files beside two C1 COBs may share a name."""
    name = safe_name(name)
    stem = safe_name(split_suffix(name)[0])
    if find_ignoring_case(shelf, stem):
        raise OverwriteError(f'you have saved "{stem}" before', remedy="choose another name")
    files = files_of(addon, name)
    write_files({shelf / stem / each: content for each, content in files.items()})
    return OnDisk(shelf / stem / name, _digests(files), is_original=False)


def replace_files(addon: AddOn, known: OnDisk) -> OnDisk:
    """Only the files that were edited are written, each after a backup."""
    files = files_of(addon, known.path.name)
    digests = _digests(files)
    edited = {name: files[name] for name in files if digests[name] != known.digests.get(name)}
    changes = [FileChange(_unchanged(known, name), content, []) for name, content in edited.items()]
    # A sprite may serve other COBs too, but an RCB that stayed would still act as the remover.
    retired = [name for name in known.digests if name not in files and is_rcb(name)]
    gone = [path for name in retired if (path := _unchanged(known, name)).exists()]
    _unchanged(known, known.path.name)
    if not known.path.exists() and known.path.name not in edited:
        changes.append(FileChange(known.path, files[known.path.name], []))
    write_changes(changes, remove=gone)
    return OnDisk(known.path, digests, is_original=False)


def _unchanged(known: OnDisk, name: str) -> Path:
    """The file of this name beside the add-on, provided that nobody else has written to it."""
    path = find_ignoring_case(known.path.parent, name) or known.path.with_name(name)
    if path.exists() and digest_of_file(path) != known.digests.get(name):
        message = "this has changed on disk since you opened it"
        if name not in known.digests:
            message = "a different file of this name is there already"
        raise OverwriteError(message, Location(str(path)), SAVE_A_COPY)
    return path


def _digests(files: dict[str, bytes]) -> dict[str, str]:
    return {name: digest_of(content) for name, content in files.items()}
