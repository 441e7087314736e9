"""What a genome says about its creature: species, parents, looks, and a count of its genes."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from cobsmith import codepage
from cobsmith.formats.genome import VARIANTS, Gene, GeneFlag, GeneKind, Genome
from cobsmith.profiles.breeds import SKELETONS, SPECIES, Breed, Region, Sex, Species
from cobsmith.profiles.official_breeds import official_breeds

_SEX_FLAGS = {Sex.MALE: GeneFlag.MALE, Sex.FEMALE: GeneFlag.FEMALE}
_REGIONS = (*Region, None)  # The last is hair, which the usual skeleton lacks.
_DONORS = (*SPECIES, Species.NORN)  # The genus wraps at five, and the fifth is a norn again.
_MONIKER_FIELDS = {1: 4, 2: 4, 3: 32}


class Parents(NamedTuple):
    """Monikers."""

    mother: str
    father: str


class BreedNeed(NamedTuple):
    breed: Breed
    regions: tuple[Region, ...]
    """What is drawn from it."""

    def __str__(self) -> str:
        return self.title()

    def official_name(self, generation: int) -> str:
        """Empty unless the slot is that of an official breed."""
        official = official_breeds(generation).get(self.breed)
        return official.name if official else ""

    def title(self, generation: int = 0) -> str:
        """`Norn D (ChiChi: head, tail)`. An official breed is named if the generation is given."""
        is_tailless = self.breed.slot.isdigit() and self.regions == tuple(Region)[:-1]
        is_whole = is_tailless or len(self.regions) == len(Region)
        regions = "" if is_whole else ", ".join(region.title for region in self.regions)
        remark = ": ".join(filter(None, (self.official_name(generation), regions)))
        return f"{self.breed} ({remark})" if remark else str(self.breed)


class GenomeSummary(NamedTuple):
    genes: int
    kinds: Mapping[GeneKind, int]
    """How many genes there are of each kind that occurs."""
    dormant: int
    sex_linked: int
    odd_sized: int
    """Genes whose length is not their kind's, which no real genome has had."""


def summarise_genome(genome: Genome) -> GenomeSummary:
    kinds = Counter(gene.kind for gene in genome.genes)
    return GenomeSummary(
        genes=len(genome.genes),
        kinds={kind: kinds[kind] for kind in GeneKind if kind in kinds},
        dormant=sum(bool(gene.flags & GeneFlag.DORMANT) for gene in genome.genes),
        sex_linked=sum(gene.only_sex is not None for gene in genome.genes),
        odd_sized=sum(gene.usual_size not in (None, len(gene.body)) for gene in genome.genes),
    )


def species_of(genome: Genome) -> Species:
    genus = _genus_gene(genome)
    return SPECIES[genus[0] % len(SPECIES)] if genus else Species.NORN


def parents_of(genome: Genome) -> Parents | None:
    """The genome cuts long monikers short, so prefer the life history where it can be read."""
    fields, size = _genus_gene(genome)[1:], _MONIKER_FIELDS[genome.version]
    mother, father = (
        codepage.decode(fields[start : start + size].partition(b"\0")[0]) for start in (0, size)
    )
    return Parents(mother, father) if mother or father else None


def _genus_gene(genome: Genome) -> bytes:
    return next((gene.body for gene in genome.genes if gene.kind is GeneKind.GENUS), b"")


def breeds_needed(
    genome: Genome, sex: Sex | None = None, variant: int | None = None
) -> tuple[BreedNeed, ...]:
    """The breeds that it is drawn from, head first. None means any sex, or any variant."""
    genes = [gene for gene in genome.genes if _sets_looks(gene)]
    species = species_of(genome)
    used = {
        (region, breed)
        for each_sex in ([sex] if sex else Sex)
        for each_variant in ([variant] if variant else VARIANTS)
        for region, breed in _looks(species, genes, each_sex, each_variant, genome.version).items()
    }
    regions: dict[Breed, list[Region]] = {}
    for region, breed in sorted(used, key=lambda pair: (pair[0].value, pair[1])):
        regions.setdefault(breed, []).append(region)
    return tuple(BreedNeed(breed, tuple(drawn)) for breed, drawn in regions.items())


def names_a_breed(genome: Genome) -> bool:
    """Whether it has any appearance gene. Without, it falls back on its species' first slot."""
    return any(map(_is_appearance, genome.genes))


def _is_appearance(gene: Gene) -> bool:
    return gene.kind is GeneKind.APPEARANCE and len(gene.body) >= (gene.usual_size or 0)


def _sets_looks(gene: Gene) -> bool:
    """Appearance is read once, at birth. Only Creatures 1 then reads the genes of later stages."""
    is_on = gene.switch_on_stage == 0 or gene.version == 1
    return _is_appearance(gene) and is_on and not gene.flags & GeneFlag.DORMANT


def _looks(
    species: Species, genes: list[Gene], sex: Sex, variant: int, version: int
) -> dict[Region, Breed]:
    regions = tuple(Region) if version == 1 else _REGIONS
    chosen: dict[Region, Breed] = {}
    for gene in genes:
        if gene.only_sex not in (None, _SEX_FLAGS[sex]) or gene.only_variant not in (None, variant):
            continue
        if drawn := regions[gene.body[0] % len(regions)]:
            chosen[drawn] = _breed_named(gene, species)
    default = Breed(species, SKELETONS[version].slots[0])
    if version > 1:  # A creature of Creatures 1 has a tail only if a gene says so.
        chosen.setdefault(Region.TAIL, chosen.get(Region.HEAD, default))
    return {region: default for region in Region if region is not Region.TAIL} | chosen


def _breed_named(gene: Gene, own_species: Species) -> Breed:
    """Creatures 1 has no byte for the sprites' species: a creature wears its own."""
    slots = SKELETONS[gene.version].slots
    species = own_species if gene.version == 1 else _DONORS[gene.body[2] % len(_DONORS)]
    return Breed(species, slots[gene.body[1] % len(slots)])


def breeds_named(genome: Genome) -> set[Breed]:
    """Every slot in an appearance gene, even a gene that is dormant or overruled."""
    species = species_of(genome)
    return {_breed_named(gene, species) for gene in genome.genes if _is_appearance(gene)}


def with_breed_moved(genome: Genome, old: Breed, new: Breed) -> Genome:
    """The genome with `new` in each appearance gene that names `old`. No other byte changes.

    The exception is Creatures 1, where only the genus gene can choose another species' sprites.
    """
    species, slots = species_of(genome), SKELETONS[genome.version].slots
    changes_species = old.species is not new.species and old in breeds_named(genome)

    def moved(gene: Gene) -> Gene:
        body = bytearray(gene.body)
        if _is_appearance(gene) and _breed_named(gene, species) == old:
            body[1] = _wrapping_to(slots.index(new.slot), body[1], len(slots))
            if changes_species and genome.version > 1:
                body[2] = _wrapping_to(new.species.number, body[2], len(_DONORS))
        elif changes_species and genome.version == 1 and gene.kind is GeneKind.GENUS and body:
            body[0] = _wrapping_to(new.species.number, body[0], len(SPECIES))
        return gene if body == gene.body else replace(gene, body=bytes(body))

    return replace(genome, genes=tuple(map(moved, genome.genes)))


def _wrapping_to(value: int, byte: int, modulus: int) -> int:
    """A byte that means `value`. A mutated byte keeps its excess, so that a move can be undone."""
    kept = byte - byte % modulus + value
    return kept if kept <= 0xFF else value
