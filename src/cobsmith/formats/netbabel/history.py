"""The life history that the game uploads for a creature that has warped.

It is an extract: only some types of event are reported, and an event may be sent more than once.
"""

from dataclasses import dataclass

from cobsmith.formats.binary import Layout, Reader, Writer
from cobsmith.formats.history import EVENT_START
from cobsmith.limits import DEFAULT_LIMITS, Limits

_SMALLEST_EVENT = 44
_SMALLEST_NOTE = 8
_TRAITS: Layout = dict.fromkeys(["sex", "genus", "variant", "mutations", "crossovers"], "i32")
_EVENT: Layout = {
    **EVENT_START,
    "world_name": "sized_text",
    "world_id": "sized_text",
    "user_id": "sized_text",
    "index": "i32",
}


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
        traits = Traits(**reader.fields(_TRAITS, "the creature's"))
    event_count = reader.count("the number of events", _SMALLEST_EVENT)
    limits.check("blocks", event_count, "the number of events")
    events = tuple(UploadedEvent(**reader.fields(_EVENT, "an event's")) for _ in range(event_count))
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
    if upload.traits:
        writer.fields(upload.traits, _TRAITS, "the creature's")
    writer.i32(len(upload.events), "the number of events")
    for event in upload.events:
        writer.fields(event, _EVENT, "an event's")
    writer.sized_text(upload.name, "the name")
    writer.i32(len(upload.notes), "the number of notes")
    for note in upload.notes:
        writer.sized_text(note.text, "a note")
        writer.i32(note.event_index, "a note's event")
    return writer.getvalue()
