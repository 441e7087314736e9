"""A creature as plain data, for `info --json` and the history file of an unpacked project.

Keys may be added, but never renamed or removed.
"""

from collections.abc import Iterable
from datetime import timedelta
from typing import Any

from cobsmith.addon.creature.creature import Creature
from cobsmith.addon.creature.genome import BreedNeed, GenomeSummary
from cobsmith.addon.creature.history import Moment
from cobsmith.profiles.breeds import LifeStage

Json = dict[str, Any]


def describe_creature(creature: Creature) -> Json:
    summary, history = creature.genome_summary, creature.history
    return {
        "name": creature.given_name,
        "moniker": creature.moniker,
        "game": creature.game,
        "species": creature.species,
        "sex": creature.sex,
        "variant": creature.variant,
        "age_seconds": _seconds(creature.age),
        "life_stage": _title(creature.life_stage),
        "generation": creature.generation,
        "parents": creature.parents._asdict() if creature.parents else None,
        "mutations": history.mutations if history and creature.parents else None,
        "crossovers": history.crossovers if history and creature.parents else None,
        "unborn": creature.unborn,
        "genome": _genome(summary) if summary else None,
        "breeds": describe_needs(creature.breeds),
        "photos": [photo.asset.name for photo in creature.photos],
        "faults": [fault.message for fault in creature.faults],
        "timeline": [_moment(moment) for moment in creature.timeline],
    }


def describe_needs(needs: Iterable[BreedNeed]) -> list[Json]:
    return [
        {"species": breed.species, "slot": breed.slot, "regions": [r.title for r in regions]}
        for breed, regions in needs
    ]


def _genome(summary: GenomeSummary) -> Json:
    kinds = {kind.title: number for kind, number in summary.kinds.items()}
    return summary._asdict() | {"kinds": kinds}


def _moment(moment: Moment) -> Json:
    event = moment.event
    return {
        "type": event.type,
        "text": moment.text,
        "time": moment.when.isoformat(),
        "age_seconds": _seconds(moment.age),
        "life_stage": _title(moment.stage),
        "monikers": [event.first_moniker, event.second_moniker],
        "note": moment.note,
        "photo": event.photo or None,
        "world": moment.world,
        "world_id": event.world_id,
        "world_tick": event.world_tick,
        "user_id": event.user_id or None,
    }


def _seconds(age: timedelta | None) -> int | None:
    return None if age is None else int(age.total_seconds())


def _title(stage: LifeStage | None) -> str | None:
    return None if stage is None else stage.title
