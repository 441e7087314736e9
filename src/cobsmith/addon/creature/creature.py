"""An exported creature: its root block of tags, and the blocks that the tags' name leads to.

The tags are only a summary for the game's menus, so each fact comes from the life history where
that can be read. Inner blocks are read once, on first use. A missing or damaged block never
raises: what depends on it is empty, and `faults` says why.
"""

from collections.abc import Callable
from datetime import timedelta
from functools import cached_property, partial
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from cobsmith.addon.containers.pray_blocks import BlockItem
from cobsmith.addon.creature.blocks import CreatureBlocks
from cobsmith.addon.creature.genome import (
    BreedNeed,
    GenomeSummary,
    Parents,
    breeds_needed,
    parents_of,
    summarise_genome,
)
from cobsmith.addon.creature.history import Moment, age_of, moment_of, stage_of
from cobsmith.addon.creature.names import CreatureBlock, name_suffix
from cobsmith.addon.items import Asset
from cobsmith.codepage import readable
from cobsmith.diagnostics import Diagnostic, Severity
from cobsmith.errors import CobsmithError, FormatError, LimitError, located
from cobsmith.formats.genome import VARIANTS, Genome
from cobsmith.formats.history import MONIKER, EventType, GenomeList, LifeEvent, LifeHistory
from cobsmith.formats.sprites.header import read_header
from cobsmith.profiles.breeds import SPECIES, LifeStage, Sex, Species
from cobsmith.profiles.games import Game

if TYPE_CHECKING:
    from cobsmith.formats.sprites.records import Frame

_T = TypeVar("_T")
_SEXES = {1: Sex.MALE, 2: Sex.FEMALE}
_SPECIES = dict(enumerate(SPECIES))
_EXPORT_AGAIN = "download the file again, or export the creature again"

_LARGEST_PHOTO = 1 << 22


class Photo(NamedTuple):
    asset: Asset
    moment: Moment

    def frame(self) -> "Frame":
        from cobsmith.formats.sprites.codec import read_sprite  # It loads numpy.

        with located(self.asset.addon.path, self.asset.name):
            return read_sprite(self.asset.read(), "photo.s16", self.asset.addon.limits).frames[0]

    def png(self) -> bytes:
        from cobsmith.images.png import frame_to_png

        return frame_to_png(self.frame())


class Creature(BlockItem):
    """Its `name` is the block's, as for any item; the player's name for it is `given_name`."""

    kind = "creature"

    @property
    def moniker(self) -> str:
        return self.name.removesuffix(name_suffix(self.block_id))

    @property
    def given_name(self) -> str:
        """Empty if nobody named it."""
        history = self.history
        return readable(history.name if history else self.tags.text("Creature Name") or "")

    @property
    def title(self) -> str:
        """What to call it in a list."""
        return self.given_name.strip() or self.moniker

    @property
    def description(self) -> str:
        """The player's note on its first event."""
        return readable(self._events[0].note) if self._events else ""

    @property
    def game(self) -> Game:
        """The game that exported it."""
        return Game.DS if name_suffix(self.block_id) else Game.C3

    @property
    def games(self) -> tuple[Game, ...]:
        """The games that can import it. Docking Station reads the archives of Creatures 3."""
        return (Game.DS,) if self.game is Game.DS else (Game.C3, Game.DS)

    @property
    def is_starter(self) -> bool:
        """Whether it belongs to a starter family, of which importing makes a clone."""
        return self.block_id in ("SFAM", "DFAM")

    @property
    def species(self) -> Species | None:
        # The tag counts from 1, and everything else from 0.
        genus = self.history.genus if self.history else (self.tags.number("Genus") or 0) - 1
        return _SPECIES.get(genus)

    @property
    def sex(self) -> Sex | None:
        return _SEXES.get(self.history.sex if self.history else self.tags.number("Gender") or 0)

    @property
    def variant(self) -> int | None:
        """Which of eight sets of behaviour genes it expresses. It is not the breed's slot."""
        variant = self.history.variant if self.history else self.tags.number("Variant")
        return variant if variant in VARIANTS else None

    @property
    def age(self) -> timedelta | None:
        """How long it had lived when it was exported."""
        if self._events:
            return age_of(self._events[-1].age_ticks)
        return age_of(self.tags.number("Creature Age In Ticks"))

    @property
    def life_stage(self) -> LifeStage | None:
        if self._events:
            return stage_of(self._events[-1].life_stage)
        return stage_of(self.tags.number("Creature Life Stage"))

    @property
    def generation(self) -> int | None:
        found = MONIKER.fullmatch(self.moniker)
        return int(found[1]) if found else None

    @property
    def parents(self) -> Parents | None:
        """None for a clone, and for a creature made from a genome file."""
        if not self._events:
            return parents_of(self.genome) if self.genome else None
        first = self._events[0]
        bred = first.type in (EventType.CONCEIVED, EventType.SPLICED)
        return Parents(first.first_moniker, first.second_moniker) if bred else None

    @property
    def unborn(self) -> tuple[str, ...]:
        """The monikers of the children that it is carrying."""
        return self.genome_list.monikers[1:] if self.genome_list else ()

    @cached_property
    def timeline(self) -> tuple[Moment, ...]:
        """Oldest first."""
        return tuple(map(moment_of, self._events))

    @property
    def genome_list(self) -> GenomeList | None:
        return None if isinstance(self._genome_list, Diagnostic) else self._genome_list

    @property
    def history(self) -> LifeHistory | None:
        return self.genome_list.histories[0] if self.genome_list else None

    @property
    def genome(self) -> Genome | None:
        return None if isinstance(self._genome, Diagnostic) else self._genome

    @property
    def genome_summary(self) -> GenomeSummary | None:
        return summarise_genome(self.genome) if self.genome else None

    @property
    def breeds(self) -> tuple[BreedNeed, ...]:
        """The breeds whose sprites it is drawn with."""
        return breeds_needed(self.genome, self.sex, self.variant) if self.genome else ()

    @property
    def photos(self) -> tuple[Photo, ...]:
        """The photos that can be shown, oldest first."""
        return tuple(photo for photo in self._photos if isinstance(photo, Photo))

    @cached_property
    def faults(self) -> tuple[Diagnostic, ...]:
        """Each block that is missing or damaged. The game cannot import such a creature."""
        moniker, blocks = self.moniker, self._blocks
        results = (
            self._genome_list,
            self._read(CreatureBlock.BODY, moniker, lambda asset: blocks.body(asset).version),
            self._genome,
            *(self._read(CreatureBlock.GENOME, child, blocks.genome) for child in self.unborn),
            *self._photos,
        )
        return tuple(dict.fromkeys(result for result in results if isinstance(result, Diagnostic)))

    @property
    def _events(self) -> tuple[LifeEvent, ...]:
        return self.history.events if self.history else ()

    @cached_property
    def _blocks(self) -> CreatureBlocks:
        """Shared by all the creatures in the file, so that the limits count them together."""
        shared = CreatureBlocks(self.addon)
        for item in self.addon.items:
            if isinstance(item, Creature):
                item._blocks = shared
        return shared

    @cached_property
    def _genome_list(self) -> GenomeList | Diagnostic:
        return self._read(CreatureBlock.HISTORY, self.moniker, self._own_genome_list)

    def _own_genome_list(self, asset: Asset) -> GenomeList:
        genomes = self._blocks.genome_list(asset)
        if genomes.monikers[:1] != (self.moniker,):
            raise FormatError(f"it is about {next(iter(genomes.monikers), 'nobody')[:60]}")
        return genomes

    @cached_property
    def _genome(self) -> Genome | Diagnostic:
        return self._read(CreatureBlock.GENOME, self.moniker, self._blocks.genome)

    @cached_property
    def _photos(self) -> list[Photo | Diagnostic]:
        return [
            self._read(CreatureBlock.PHOTO, moment.event.photo, partial(self._photo, moment))
            for moment in self.timeline
            if moment.event.photo
        ]

    def _photo(self, moment: Moment, asset: Asset) -> Photo:
        header = read_header(self._blocks.content(asset), "photo.s16", self.addon.limits)
        if not header.frames:
            raise FormatError("it holds no picture")
        if header.pixel_count > _LARGEST_PHOTO:
            raise FormatError(f"it has {header.pixel_count:,} pixels, far too many for a photo")
        return Photo(asset, moment)

    def _read(
        self, block: CreatureBlock, stem: str, read: Callable[[Asset], _T]
    ) -> _T | Diagnostic:
        """What a block holds, or why that is not known."""
        name = block.block_name(stem, self.block_id)
        asset = self._blocks.find(name)
        if asset is None:
            message = f'the creature lacks its {block.title}, the {block.block_id} block "{name}"'
            return Diagnostic(message, self.locate(), _EXPORT_AGAIN, Severity.ERROR)
        try:
            return read(asset)
        except CobsmithError as error:
            cause = error.diagnostics[0]
            message = f"the creature's {block.title} cannot be read: {cause.message}"
            remedy = cause.remedy if isinstance(error, LimitError) else _EXPORT_AGAIN
            return Diagnostic(message, asset.location, remedy, Severity.ERROR)
