"""The archive in a GLST block: a list of monikers, then the life history of each.

The first moniker is the exported creature's own, and any others belong to its unborn children.
Later versions of the archive add fields for the Warp.
"""

import re
from dataclasses import dataclass
from enum import IntEnum

from cobsmith.formats.archive import Archive
from cobsmith.formats.binary import Layout, Reader, Writer
from cobsmith.limits import DEFAULT_LIMITS, Limits

MONIKER = re.compile(r"([0-9]{3,10})-[a-z0-9]{4}(?:-[a-z0-9]{5}){4}")
"""The name of a genome. The number is its generation."""

_EVENT_START: Layout = {
    "type": "i32",
    "world_tick": "i32",
    "age_ticks": "i32",
    "unix_time": "u32",
    "life_stage": "i32",
    "first_moniker": "sized_text",
    "second_moniker": "sized_text",
}
# The keys are the versions of the archive that added the fields.
_EVENT: dict[int, Layout] = {
    0: _EVENT_START | dict.fromkeys(["note", "photo", "world_name", "world_id"], "sized_text"),
    16: {"user_id": "sized_text"},
    23: {"needs_upload": "i32"},
    28: {"uploaded_note": "sized_text"},
}
_BEFORE_EVENTS: Layout = {"moniker": "sized_text", "name": "sized_text"}
_BEFORE_EVENTS |= {"sex": "i32", "genus": "i32", "variant": "i32"}
_AFTER_EVENTS: dict[int, Layout] = {
    0: {"mutations": "i32", "crossovers": "i32"},
    23: {"needs_upload": "i32", "has_warped": "i32"},
    28: {"uploaded_name": "sized_text"},
}
_SMALLEST_HISTORY = 36
_SMALLEST_EVENT = 44


class EventType(IntEnum):
    """The engine's own events. Scripts may record any other number."""

    CONCEIVED = 0
    SPLICED = 1
    ENGINEERED = 2
    BORN = 3
    AGED = 4
    EXPORTED = 5
    IMPORTED = 6
    DIED = 7
    BECAME_PREGNANT = 8
    MADE_PREGNANT = 9
    CHILD_BORN = 10
    LAID = 11
    LAID_EGG = 12
    PHOTOGRAPHED = 13
    BEGAN_AS_CLONE = 14
    WAS_CLONED = 15
    WARPED_OUT = 16
    WARPED_IN = 17


@dataclass(frozen=True)
class LifeEvent:
    type: int
    world_tick: int = 0
    age_ticks: int = -1
    """-1 before birth, as is `life_stage`."""
    unix_time: int = 0
    life_stage: int = -1
    first_moniker: str = ""
    second_moniker: str = ""
    """For `ENGINEERED`, the name of the genome's file."""
    note: str = ""
    photo: str = ""
    world_name: str = ""
    world_id: str = ""
    user_id: str = ""
    needs_upload: int = 0
    uploaded_note: str = ""


@dataclass(frozen=True)
class LifeHistory:
    moniker: str
    name: str
    sex: int
    """1 is male, 2 female, and -1 not yet decided."""
    genus: int
    """0 is a norn."""
    variant: int
    events: tuple[LifeEvent, ...]
    mutations: int = 0
    crossovers: int = 0
    needs_upload: int = 0
    has_warped: int = 0
    uploaded_name: str = ""


@dataclass(frozen=True)
class GenomeList:
    version: int
    monikers: tuple[str, ...]
    histories: tuple[LifeHistory, ...]
    """One for each moniker."""
    trailing: bytes = b""


def read_genome_list(archive: Archive, limits: Limits = DEFAULT_LIMITS) -> GenomeList:
    reader = Reader(archive.body)
    number = reader.count("the number of monikers", _SMALLEST_HISTORY)
    limits.check("blocks", number, "the number of monikers")
    monikers = tuple(reader.sized_text("a moniker") for _ in range(number))
    histories, events = [], 0
    for _ in monikers:
        histories.append(_read_history(reader, archive.version, limits))
        events += len(histories[-1].events)
        limits.check("blocks", events, "the number of events so far")
    return GenomeList(archive.version, monikers, tuple(histories), reader.rest())


def _read_history(reader: Reader, version: int, limits: Limits) -> LifeHistory:
    before = reader.fields(_BEFORE_EVENTS, "a history's")
    number = reader.count("the number of events", _SMALLEST_EVENT)
    limits.check("blocks", number, "the number of events")
    layout = _layout(_EVENT, version)
    events = tuple(LifeEvent(**reader.fields(layout, "an event's")) for _ in range(number))
    after = reader.fields(_layout(_AFTER_EVENTS, version), "a history's")
    return LifeHistory(**before, events=events, **after)


def write_genome_list(genomes: GenomeList) -> Archive:
    writer = Writer()
    writer.i32(len(genomes.monikers), "the number of monikers")
    for moniker in genomes.monikers:
        writer.sized_text(moniker, "a moniker")
    for history in genomes.histories:
        _write_history(writer, history, genomes.version)
    writer.raw(genomes.trailing)
    return Archive(genomes.version, writer.getvalue())


def _write_history(writer: Writer, history: LifeHistory, version: int) -> None:
    writer.fields(history, _BEFORE_EVENTS, "a history's")
    writer.i32(len(history.events), "the number of events")
    for event in history.events:
        writer.fields(event, _layout(_EVENT, version), "an event's")
    writer.fields(history, _layout(_AFTER_EVENTS, version), "a history's")


def _layout(additions: dict[int, Layout], version: int) -> Layout:
    layout: Layout = {}
    for since, fields in additions.items():
        if since <= max(version, 0):
            layout |= fields
    return layout
