"""Comparing the files in two add-ons: sprites by frame, text by line, the rest by bytes."""

from collections.abc import Iterator
from dataclasses import replace

from cobsmith import codepage
from cobsmith.addon.addon import AddOn
from cobsmith.addon.containers.sprite import LoneSprite
from cobsmith.addon.items import Asset
from cobsmith.diagnostics import count
from cobsmith.edits.diff.records import Change, Difference, Part
from cobsmith.edits.diff.text import code_diff
from cobsmith.errors import FormatError, located
from cobsmith.files.names import suffix_of
from cobsmith.formats.sprites.kinds import SpriteKind
from cobsmith.limits import Limits
from cobsmith.progress import Progress

_TEXT_SUFFIXES = (".catalogue", ".cos", ".txt", ".att")


def file_differences(old: AddOn, new: AddOn, progress: Progress) -> Iterator[Difference]:
    # A C1 COB that was read from disk does not know its loose files, as one just compiled does.
    loose_too = all(any(not asset.packed for asset in addon.assets) for addon in (old, new))
    before, after = (
        {asset.name: asset for asset in addon.assets if asset.packed or loose_too}
        for addon in (old, new)
    )
    if old.format == new.format == LoneSprite.format:  # Whatever the two files are called.
        before = dict(zip(after, before.values(), strict=True))
    names = sorted(before.keys() | after.keys())
    for done, name in enumerate(names):
        progress(done, len(names))
        if difference := _difference(name, before.get(name), after.get(name), new.limits):
            yield difference


def _difference(
    name: str, old: Asset | None, new: Asset | None, limits: Limits
) -> Difference | None:
    sizes = [asset.size for asset in (old, new) if asset]
    found = Difference(
        Part.FILE,
        Change.between(old, new),
        name,
        " -> ".join(count(size, "byte") for size in dict.fromkeys(sizes)),
        old=old.size if old else None,
        new=new.size if new else None,
    )
    if old is None or new is None:
        return found
    if old.block_id != new.block_id:
        return replace(found, summary=f"block type {old.block_id} -> {new.block_id}")
    before, after = old.read(), new.read()
    if before == after:
        return None
    if SpriteKind.from_name(name):
        with located(new.addon.path, name):
            return _by_frame(found, before, after, limits)
    if suffix_of(name) in _TEXT_SUFFIXES:
        lines = code_diff(codepage.decode(before), codepage.decode(after))
        return replace(found, lines=lines) if lines else None
    return replace(found, summary=f"other content, {found.summary}")


def _by_frame(found: Difference, before: bytes, after: bytes, limits: Limits) -> Difference | None:
    from cobsmith.formats.sprites.codec import read_sprite
    from cobsmith.images.compare import changed_frames

    try:
        old, new = (read_sprite(content, found.name, limits) for content in (before, after))
    except FormatError:
        return replace(found, summary=f"not readable as sprites, {found.summary}")
    frames = changed_frames(old, new)
    changes = [Change.between(frame.old_size, frame.new_size) for frame in frames]
    notes = [f"{count(changes.count(kind), 'frame')} {kind}" for kind in dict.fromkeys(changes)]
    if old.pixel_format is not new.pixel_format:
        notes.append(f"colours {old.pixel_format} -> {new.pixel_format}")
    if old.grid != new.grid:
        notes.append("another size of background")
    return replace(found, summary=", ".join(notes), frames=frames) if notes else None
