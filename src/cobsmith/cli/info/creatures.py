"""Creatures, mail and chat, which `info` loads only for a file that has them."""

from collections.abc import Iterator
from typing import Any

from cobsmith.addon.containers.pray_message import MessageItem
from cobsmith.addon.creature.creature import Creature
from cobsmith.addon.creature.genome import GenomeSummary
from cobsmith.addon.creature.history import age_text
from cobsmith.addon.creature.to_json import describe_creature
from cobsmith.addon.items import Item
from cobsmith.diagnostics import count
from cobsmith.formats.genome import GeneKind

Row = tuple[str, str]

_HEADLINE_GENES = (GeneKind.BRAIN_LOBE, GeneKind.ORGAN, GeneKind.REACTION, GeneKind.INSTINCT)


def heading(item: Item) -> str:
    if isinstance(item, Creature):
        return item.title
    return item.subject if isinstance(item, MessageItem) and item.subject.strip() else item.name


def row_groups(item: Item) -> list[list[Row]]:
    if isinstance(item, Creature):
        groups = [list(_creature_rows(item)), list(_timeline_rows(item))]
        return [group for group in groups if group]
    if isinstance(item, MessageItem) and (item.text or item.sender):
        return [list(_message_rows(item))]
    return [[(name, str(value)) for name, value in item.tags.items()]]


def details(item: Item) -> dict[str, Any]:
    """What the item's JSON has besides its tags."""
    if isinstance(item, Creature):
        return {"creature": describe_creature(item)}
    if not isinstance(item, MessageItem):
        return {}
    message = {
        "sender": item.sender,
        "sender_id": item.sender_id,
        "sent": item.sent and item.sent.isoformat(),
        "subject": item.subject,
        "text": item.text,
    }
    return {"message": message}


def _message_rows(message: MessageItem) -> Iterator[Row]:
    sender, number = message.sender, message.sender_id
    yield "From", f"{sender} ({number})" if sender and number else sender or number
    yield "Sent", str(message.sent or "")
    yield "Text", message.text


def _creature_rows(creature: Creature) -> Iterator[Row]:
    age, stage = creature.age, creature.life_stage
    yield "Moniker", creature.moniker
    yield "Species", creature.species or "unknown"
    yield "Sex", creature.sex or "unknown"
    ages = ("" if age is None else age_text(age), "" if stage is None else stage.title)
    yield "Age", ", ".join(filter(None, ages))
    yield "Generation", "" if creature.generation is None else str(creature.generation)
    yield from zip(("Mother", "Father"), creature.parents or (), strict=False)
    yield "Carrying", ", ".join(creature.unborn)
    yield "Game", creature.game.profile.title + (", starter family" if creature.is_starter else "")
    yield "Genome", genome_text(creature.genome_summary) if creature.genome_summary else ""
    yield (
        "Breed slots",
        ", ".join(need.title(creature.addon.generation) for need in creature.breeds),
    )
    yield "Photos", str(len(creature.photos) or "")
    yield "Faults", "\n".join(fault.message for fault in creature.faults)


def genome_text(summary: GenomeSummary) -> str:
    kinds = ", ".join(
        count(summary.kinds[k], k.title) for k in _HEADLINE_GENES if k in summary.kinds
    )
    odd = f"; {count(summary.odd_sized, 'gene')} of the wrong length" if summary.odd_sized else ""
    return f"{count(summary.genes, 'gene')}{kinds and ', with '}{kinds}{odd}"


def _timeline_rows(creature: Creature) -> Iterator[Row]:
    world = ""
    for moment in creature.timeline:
        age = f", aged {age_text(moment.age)}" if moment.age else ""
        place = f', in the world "{moment.world}"' if moment.world not in ("", world) else ""
        note = f'\n"{" ".join(moment.note.split())}"' if moment.note.strip() else ""
        yield f"{moment.when:%Y-%m-%d %H:%M} UTC", moment.text + age + place + note
        world = moment.world
