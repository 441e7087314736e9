"""The archive in a GLST block: a list of monikers, then the life history of each.

The first is the exported creature's own, and any others are its unborn children. Later versions of
the archive add fields for the Warp.
"""

import re
from dataclasses import dataclass
from enum import IntEnum

from cobsmith.formats.archive import Archive
from cobsmith.formats.binary import Reader, Writer
from cobsmith.limits import DEFAULT_LIMITS, Limits

MONIKER = re.compile(r"([0-9]{3,10})-[a-z0-9]{4}(?:-[a-z0-9]{5}){4}")
"""The name of a genome. The number is its generation."""

_WITH_USER = 16
_WITH_FLAGS = 23
_WITH_UPLOADED_TEXT = 28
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
    return LifeHistory(
        moniker=reader.sized_text("a history's moniker"),
        name=reader.sized_text("the name"),
        sex=reader.i32("the sex"),
        genus=reader.i32("the genus"),
        variant=reader.i32("the variant"),
        events=_read_events(reader, version, limits),
        mutations=reader.i32("the number of mutations"),
        crossovers=reader.i32("the number of crossovers"),
        needs_upload=reader.i32("the upload flag") if version >= _WITH_FLAGS else 0,
        has_warped=reader.i32("the warp flag") if version >= _WITH_FLAGS else 0,
        uploaded_name=reader.sized_text("the name") if version >= _WITH_UPLOADED_TEXT else "",
    )


def _read_events(reader: Reader, version: int, limits: Limits) -> tuple[LifeEvent, ...]:
    number = reader.count("the number of events", _SMALLEST_EVENT)
    limits.check("blocks", number, "the number of events")
    return tuple(_read_event(reader, version) for _ in range(number))


def _read_event(reader: Reader, version: int) -> LifeEvent:
    return LifeEvent(
        type=reader.i32("an event's type"),
        world_tick=reader.i32("an event's tick"),
        age_ticks=reader.i32("an event's age"),
        unix_time=reader.u32("an event's time"),
        life_stage=reader.i32("an event's life stage"),
        first_moniker=reader.sized_text("an event's first moniker"),
        second_moniker=reader.sized_text("an event's second moniker"),
        note=reader.sized_text("an event's note"),
        photo=reader.sized_text("an event's photo"),
        world_name=reader.sized_text("an event's world"),
        world_id=reader.sized_text("an event's world id"),
        user_id=reader.sized_text("an event's user") if version >= _WITH_USER else "",
        needs_upload=reader.i32("an event's upload flag") if version >= _WITH_FLAGS else 0,
        uploaded_note=reader.sized_text("a note") if version >= _WITH_UPLOADED_TEXT else "",
    )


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
    writer.sized_text(history.moniker, "a history's moniker")
    writer.sized_text(history.name, "the name")
    writer.i32(history.sex, "the sex")
    writer.i32(history.genus, "the genus")
    writer.i32(history.variant, "the variant")
    writer.i32(len(history.events), "the number of events")
    for event in history.events:
        _write_event(writer, event, version)
    writer.i32(history.mutations, "the number of mutations")
    writer.i32(history.crossovers, "the number of crossovers")
    if version >= _WITH_FLAGS:
        writer.i32(history.needs_upload, "the upload flag")
        writer.i32(history.has_warped, "the warp flag")
    if version >= _WITH_UPLOADED_TEXT:
        writer.sized_text(history.uploaded_name, "the name last uploaded")


def _write_event(writer: Writer, event: LifeEvent, version: int) -> None:
    writer.i32(event.type, "an event's type")
    writer.i32(event.world_tick, "an event's tick")
    writer.i32(event.age_ticks, "an event's age")
    writer.u32(event.unix_time, "an event's time")
    writer.i32(event.life_stage, "an event's life stage")
    writer.sized_text(event.first_moniker, "an event's first moniker")
    writer.sized_text(event.second_moniker, "an event's second moniker")
    writer.sized_text(event.note, "an event's note")
    writer.sized_text(event.photo, "an event's photo")
    writer.sized_text(event.world_name, "an event's world")
    writer.sized_text(event.world_id, "an event's world id")
    if version >= _WITH_USER:
        writer.sized_text(event.user_id, "an event's user")
    if version >= _WITH_FLAGS:
        writer.i32(event.needs_upload, "an event's upload flag")
    if version >= _WITH_UPLOADED_TEXT:
        writer.sized_text(event.uploaded_note, "the note last uploaded")
