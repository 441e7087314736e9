"""The life history that the game uploads for a creature that has warped.

It is an extract: only some types of event are reported, and one may be sent more than once.
"""

from dataclasses import dataclass

from cobsmith.formats.binary import Reader, Writer
from cobsmith.limits import DEFAULT_LIMITS, Limits

_SMALLEST_EVENT = 44
_SMALLEST_NOTE = 8


@dataclass(frozen=True)
class Traits:
    sex: int
    genus: int
    """0 is a norn."""
    variant: int
    mutations: int
    crossovers: int


@dataclass(frozen=True)
class UploadedEvent:
    type: int
    world_tick: int
    age_ticks: int
    unix_time: int
    life_stage: int
    first_moniker: str
    second_moniker: str
    world_name: str
    world_id: str
    user_id: str
    index: int


@dataclass(frozen=True)
class UploadedNote:
    text: str
    event_index: int


@dataclass(frozen=True)
class Upload:
    moniker: str
    traits: Traits | None = None
    events: tuple[UploadedEvent, ...] = ()
    name: str = ""
    notes: tuple[UploadedNote, ...] = ()


def read_upload(data: bytes, limits: Limits = DEFAULT_LIMITS) -> Upload:
    reader = Reader(data)
    moniker = reader.sized_text("the moniker")
    traits = None
    if reader.u8("the flag for traits"):
        traits = Traits(*(reader.i32("a trait") for _ in range(5)))
    event_count = reader.count("the number of events", _SMALLEST_EVENT)
    limits.check("blocks", event_count, "the number of events")
    events = tuple(_read_event(reader) for _ in range(event_count))
    name = reader.sized_text("the name")
    notes = tuple(
        UploadedNote(reader.sized_text("a note"), reader.i32("a note's event"))
        for _ in range(reader.count("the number of notes", _SMALLEST_NOTE))
    )
    return Upload(moniker, traits, events, name, notes)


def write_upload(upload: Upload) -> bytes:
    writer = Writer()
    writer.sized_text(upload.moniker, "the moniker")
    writer.u8(upload.traits is not None, "the flag for traits")
    if traits := upload.traits:
        for value in (
            traits.sex,
            traits.genus,
            traits.variant,
            traits.mutations,
            traits.crossovers,
        ):
            writer.i32(value, "a trait")
    writer.i32(len(upload.events), "the number of events")
    for event in upload.events:
        _write_event(writer, event)
    writer.sized_text(upload.name, "the name")
    writer.i32(len(upload.notes), "the number of notes")
    for note in upload.notes:
        writer.sized_text(note.text, "a note")
        writer.i32(note.event_index, "a note's event")
    return writer.getvalue()


def _read_event(reader: Reader) -> UploadedEvent:
    return UploadedEvent(
        type=reader.i32("an event's type"),
        world_tick=reader.i32("an event's tick"),
        age_ticks=reader.i32("an event's age"),
        unix_time=reader.u32("an event's time"),
        life_stage=reader.i32("an event's life stage"),
        first_moniker=reader.sized_text("an event's moniker"),
        second_moniker=reader.sized_text("an event's moniker"),
        world_name=reader.sized_text("an event's world"),
        world_id=reader.sized_text("an event's world id"),
        user_id=reader.sized_text("an event's user"),
        index=reader.i32("an event's index"),
    )


def _write_event(writer: Writer, event: UploadedEvent) -> None:
    writer.i32(event.type, "an event's type")
    writer.i32(event.world_tick, "an event's tick")
    writer.i32(event.age_ticks, "an event's age")
    writer.u32(event.unix_time, "an event's time")
    writer.i32(event.life_stage, "an event's life stage")
    writer.sized_text(event.first_moniker, "an event's moniker")
    writer.sized_text(event.second_moniker, "an event's moniker")
    writer.sized_text(event.world_name, "an event's world")
    writer.sized_text(event.world_id, "an event's world id")
    writer.sized_text(event.user_id, "an event's user")
    writer.i32(event.index, "an event's index")
