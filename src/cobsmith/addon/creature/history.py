"""A creature's life events in plain words."""

from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from cobsmith.codepage import readable
from cobsmith.formats.history import EventType, LifeEvent
from cobsmith.profiles.breeds import LifeStage

TICKS_PER_SECOND = 20
# Times are added to this, since `fromtimestamp` refuses some values on Windows.
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)

# Each event's words, then the words to add if the event has a first and a second moniker.
_WORDING: dict[int, tuple[str, str, str]] = {
    EventType.CONCEIVED: ("Conceived", " by {}", " and {}"),
    EventType.SPLICED: ("Spliced", " from {}", " and {}"),
    EventType.ENGINEERED: ("Made from a genome file", "", ", {}"),
    EventType.BORN: ("Born", "", ""),
    EventType.AGED: ("Grew older", "", ""),
    EventType.EXPORTED: ("Exported", "", ""),
    EventType.IMPORTED: ("Imported", "", ""),
    EventType.DIED: ("Died", "", ""),
    EventType.BECAME_PREGNANT: ("Became pregnant", " with {}", " by {}"),
    EventType.MADE_PREGNANT: ("Fathered a child", ", {}", ", with {}"),
    EventType.CHILD_BORN: ("A child was born", ": {}", ""),
    EventType.LAID: ("Laid as an egg", " by {}", ""),
    EventType.LAID_EGG: ("Laid an egg", ": {}", ""),
    EventType.PHOTOGRAPHED: ("Photographed", "", ""),
    EventType.BEGAN_AS_CLONE: ("Began as a clone", " of {}", ""),
    EventType.WAS_CLONED: ("Was cloned", " as {}", ""),
    EventType.WARPED_OUT: ("Warped out", "", ""),
    EventType.WARPED_IN: ("Warped in", "", ""),
}
_AGEING = {
    LifeStage.BABY: "Became a baby",
    LifeStage.CHILD: "Became a child",
    LifeStage.ADOLESCENT: "Became an adolescent",
    LifeStage.YOUTH: "Became a youth",
    LifeStage.ADULT: "Became an adult",
    LifeStage.OLD: "Grew old",
    LifeStage.SENILE: "Became senile",
}


class Moment(NamedTuple):
    """One line of a timeline."""

    text: str
    when: datetime
    age: timedelta | None
    """None before birth, as is `stage`."""
    stage: LifeStage | None
    world: str
    note: str
    """What the player wrote."""
    event: LifeEvent
    """The record as it is stored."""


def moment_of(event: LifeEvent) -> Moment:
    return Moment(
        text=_words(event),
        when=_EPOCH + timedelta(seconds=event.unix_time),
        age=age_of(event.age_ticks),
        stage=stage_of(event.life_stage),
        world=readable(event.world_name),
        note=readable(event.note),
        event=event,
    )


def _words(event: LifeEvent) -> str:
    if event.type == EventType.AGED and (stage := stage_of(event.life_stage)) is not None:
        return _AGEING[stage]
    unknown = (f"Event {event.type}, recorded by an add-on", "", "")
    words, first, second = _WORDING.get(event.type, unknown)
    named = ((first, event.first_moniker), (second, event.second_moniker))
    return words + "".join(form.format(moniker) for form, moniker in named if moniker)


def age_of(ticks: int | None) -> timedelta | None:
    return None if ticks is None or ticks < 0 else timedelta(seconds=ticks // TICKS_PER_SECOND)


def stage_of(number: int | None) -> LifeStage | None:
    return next((stage for stage in LifeStage if stage == number), None)


def age_text(age: timedelta) -> str:
    """`39 s`, `57 min`, `3 h 05 min`: creatures live for hours."""
    minutes, seconds = divmod(int(age.total_seconds()), 60)
    if minutes >= 60:
        return f"{minutes // 60} h {minutes % 60:02} min"
    return f"{minutes} min" if minutes else f"{seconds} s"
