"""Comparing two add-ons by what the game would see.

Compression and the order of blocks, tags and dependencies make no difference. Where a name is
stored twice, only the value that counts is compared. Sprites are compared by frame, text by line,
and other files by their bytes.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import TypeVar

from cobsmith import codepage
from cobsmith.addon.addon import AddOn
from cobsmith.addon.agent import Agent
from cobsmith.addon.containers.sprite import LoneSprite
from cobsmith.addon.items import Asset, Item
from cobsmith.addon.load.sniff import TEXT_SUFFIXES
from cobsmith.addon.script import Script
from cobsmith.addon.tags import Value
from cobsmith.caos.classifier import Classifier, ScriptKey, ScriptRole
from cobsmith.diagnostics import Diagnostic, count
from cobsmith.edits.diff.records import Change, Difference, Differences, Part
from cobsmith.edits.diff.text import code_diff
from cobsmith.edits.remover import Footprint
from cobsmith.errors import FormatError, located
from cobsmith.files.names import suffix_of
from cobsmith.formats.fields import Thumbnail
from cobsmith.formats.sprites.kinds import SpriteKind
from cobsmith.limits import Limits
from cobsmith.progress import Progress, no_progress

_Key = TypeVar("_Key")
_Entry = TypeVar("_Entry")
_LONGEST_VALUE_ON_ONE_LINE = 60
_MOST_TO_NAME = 6


def compare(old: AddOn, new: AddOn, progress: Progress = no_progress) -> Differences:
    differences: list[Difference] = []
    warnings: list[Diagnostic] = []
    for before, after in _paired_items(old, new):
        if before is not None and after is not None:
            found = [replace(each, item=after.name) for each in _item_differences(before, after)]
        else:
            change = Change.between(before, after)
            found = [_whole_item(item, change) for item in (before, after) if item]
        differences += found
        if found and isinstance(before, Agent):
            successors = [after] if isinstance(after, Agent) else list(new.agents)
            warnings += _upgrade_warnings(before, successors)
    return Differences([*differences, *_file_differences(old, new, progress)], warnings)


def _paired_items(old: AddOn, new: AddOn) -> Iterator[tuple[Item | None, Item | None]]:
    """By type and name. If each side has one item of a type left over, that item was renamed."""
    before, after = ({(i.block_id, i.name): i for i in addon.items} for addon in (old, new))
    if len(before) == len(after) == 1:
        yield old.items[-1], new.items[-1]
        return
    left_over: dict[str, tuple[list[Item], list[Item]]] = {}
    for key, first, second in _side_by_side(before, after):
        if first and second:
            yield first, second
        else:
            gone, added = left_over.setdefault(key[0], ([], []))
            gone += [first] if first else []
            added += [second] if second else []
    for gone, added in left_over.values():
        if len(gone) == len(added) == 1:
            yield gone[0], added[0]
        else:
            yield from ((item, None) for item in gone)
            yield from ((None, item) for item in added)


def _side_by_side(
    old: Mapping[_Key, _Entry], new: Mapping[_Key, _Entry]
) -> Iterator[tuple[_Key, _Entry | None, _Entry | None]]:
    return ((key, old.get(key), new.get(key)) for key in {**old, **new})


def _whole_item(item: Item, change: Change) -> Difference:
    return Difference(Part.ITEM, change, item.name, f"{item.kind}, {item.block_id}")


def _item_differences(old: Item, new: Item) -> Iterator[Difference]:
    if old.name != new.name:
        yield _value_difference(Part.NAME, "name", old.name, new.name)
    if old.block_id != new.block_id:
        yield _value_difference(Part.NAME, "type", old.block_id, new.block_id)
    tags = sorted(_side_by_side(_tags(old), _tags(new)), key=lambda row: row[0])
    yield from (_value_difference(Part.TAG, key[0], a, b) for key, a, b in tags if a != b)
    if isinstance(old, Agent) and isinstance(new, Agent):
        yield from _count_differences(old, new)
        yield from _dependency_differences(old, new)
        yield from _picture_differences(_thumbnail(old), _thumbnail(new))
        scripts = _scripts(old, _renumbered(old, new)), _scripts(new, {})
        for name, before, after in _side_by_side(*scripts):
            yield from _script_differences(name, before, after)


def _tags(item: Item) -> dict[tuple[str, bool], Value]:
    """One name may hold both a number and a string, and to the game they are two tags."""
    plain = item.plain_tags if isinstance(item, Agent) else item.tags
    entries = [(name, value) for name, value in item.tags.entries() if name in plain]
    both = {name for name, value in entries if type(value) is not type(item.tags[name])}
    return {(name, name in both and isinstance(value, int)): value for name, value in entries}


def _value_difference(part: Part, name: str, old: Value | None, new: Value | None) -> Difference:
    values = [f'"{v}"' if isinstance(v, str) else str(v) for v in (old, new) if v is not None]
    found = Difference(part, Change.between(old, new), name, " -> ".join(values), old=old, new=new)
    if any(len(value) > _LONGEST_VALUE_ON_ONE_LINE or "\n" in value for value in values):
        lines = code_diff(*("" if value is None else str(value) for value in (old, new)))
        return replace(found, summary="" if lines else "only the spacing differs", lines=lines)
    return found


def _count_differences(old: Agent, new: Agent) -> Iterator[Difference]:
    """A count that just follows its list is no difference of its own."""
    lists = {
        "Script Count": (old.scripts, new.scripts),
        "Dependency Count": (old.dependencies, new.dependencies),
    }
    for tag, (old_list, new_list) in lists.items():
        before, after = old.tags.number(tag), new.tags.number(tag)
        if before != after and (before, after) != (len(old_list), len(new_list)):
            yield _value_difference(Part.TAG, tag, before, after)


def _dependency_differences(old: Agent, new: Agent) -> Iterator[Difference]:
    listed = [{file.name: file for file in agent.dependencies} for agent in (old, new)]
    for name, before, after in _side_by_side(*listed):
        if before and after and before.category == after.category:
            continue
        places = [
            file.folder.value if file.folder else f"category {file.category}"
            for file in (before, after)
            if file
        ]
        yield Difference(
            Part.DEPENDENCY,
            Change.between(before, after),
            name,
            " -> ".join(places),
            old=before.category if before else None,
            new=after.category if after else None,
        )


def _thumbnail(agent: Agent) -> Thumbnail | None:
    return agent.preview.thumbnail if agent.preview else None


def _picture_differences(old: Thumbnail | None, new: Thumbnail | None) -> Iterator[Difference]:
    if old != new:
        sizes = dict.fromkeys(f"{p.width}x{p.height}" for p in (old, new) if p)
        yield Difference(Part.PICTURE, Change.between(old, new), "picture", " -> ".join(sizes))


def _renumbered(old: Agent, new: Agent) -> dict[Classifier, Classifier]:
    """A COB's class that has gone, with a new class of its genus that has the same events."""
    before, after = _events_by_class(old), _events_by_class(new)
    arrivals = defaultdict(list)
    for kind in (kind for kind in reversed(after) if kind not in before):
        arrivals[kind.family, kind.genus, frozenset(after[kind])].append(kind)
    return {
        kind: alike.pop()
        for kind, events in before.items()
        if kind not in after and (alike := arrivals[kind.family, kind.genus, frozenset(events)])
    }


def _events_by_class(agent: Agent) -> dict[Classifier, set[int]]:
    events = defaultdict(set)
    for key in filter(None, map(_key_of, agent.scripts)):
        events[key.classifier].add(key.event)
    return events


def _key_of(script: Script) -> ScriptKey | None:
    return script.events[0] if script.role is ScriptRole.EVENT and script.events else None


def _scripts(agent: Agent, renumbered: Mapping[Classifier, Classifier]) -> dict[str, Script]:
    """A COB's event scripts go by their keys, so that their order does not matter."""
    named = {}
    for script in agent.scripts:
        if key := _key_of(script):
            named[f"scrp {renumbered.get(key.classifier, key.classifier)} {key.event}"] = script
        else:
            named[str(script.location.part)] = script
    for number, script in enumerate(agent.removers, 1):
        named["Remove script" + (f" {number}" if number > 1 else "")] = script
    return named


def _script_differences(name: str, old: Script | None, new: Script | None) -> Iterator[Difference]:
    if old and new and old.text == new.text:
        return
    lines = code_diff(old.source if old else "", new.source if new else "")
    found = Difference(Part.SCRIPT, Change.between(old, new), name, lines=lines)
    if old is None or new is None:
        yield found
    elif lines:
        yield replace(found, summary=_event_summary(old, new))
    elif new.variant.is_classic:  # There, even a space at the end can change what a script does.
        yield replace(found, summary="only the spacing differs")


def _event_summary(old: Script, new: Script) -> str:
    if new.role is not ScriptRole.FILE:
        return ""
    digests = [{event.key: event.digest for event in s.facts.scripts} for s in (old, new)]
    changes = [Change.between(a, b) for _, a, b in _side_by_side(*digests) if a != b]
    return ", ".join(
        f"{count(changes.count(kind), 'event script')} {kind}" for kind in Change if kind in changes
    )


def _upgrade_warnings(old: Agent, successors: list[Agent]) -> Iterator[Diagnostic]:
    had = Footprint.of(old.scripts)
    stays = had.left_by(remover for agent in successors for remover in agent.removers)
    # What both versions leave behind is the remover's fault, and not the upgrade's.
    always = had.left_by(old.removers)
    still = Footprint.of(script for agent in successors for script in agent.scripts)
    objects = stays.created.keys() - (always.created.keys() & still.created.keys())
    scripts = stays.installed.keys() - (always.installed.keys() & still.installed.keys())
    things = [f"the {classifier} objects" for classifier in sorted(objects)]
    things += [f"script {key}" for key in sorted(scripts)]
    if things:
        more = f" and {len(things) - _MOST_TO_NAME} more" if len(things) > _MOST_TO_NAME else ""
        yield Diagnostic(
            "the new remover cannot remove the old version: "
            f"it leaves {', '.join(things[:_MOST_TO_NAME])}{more}",
            old.location,
            "remove the old version from each world before upgrading, or add these to the remover",
        )


def _file_differences(old: AddOn, new: AddOn, progress: Progress) -> Iterator[Difference]:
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
        if difference := _file_difference(name, before.get(name), after.get(name), new.limits):
            yield difference


def _file_difference(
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
    if suffix_of(name) in TEXT_SUFFIXES:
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
