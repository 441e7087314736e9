"""What a genome says about its creature: species, parents, looks, and a count of its genes."""

from collections import Counter
from collections.abc import Mapping
from string import ascii_lowercase
from typing import NamedTuple

from cobsmith import codepage
from cobsmith.formats.genome import VARIANTS, Gene, GeneFlag, GeneKind, Genome
from cobsmith.profiles.breeds import SPECIES, Breed, Region, Sex, Species

_SEX_FLAGS = {Sex.MALE: GeneFlag.MALE, Sex.FEMALE: GeneFlag.FEMALE}
_REGIONS = (*Region, None)  # The last is hair, which the usual skeleton lacks.
_DONORS = (*SPECIES, Species.NORN)  # The genus wraps at five, and the fifth is a norn again.
_MONIKER_FIELD = 32


class Parents(NamedTuple):
    """Monikers."""

    mother: str
    father: str


class BreedNeed(NamedTuple):
    breed: Breed
    regions: tuple[Region, ...]
    """What is drawn from it."""

    def __str__(self) -> str:
        if len(self.regions) == len(Region):
            return str(self.breed)
        return f"{self.breed} ({', '.join(region.title for region in self.regions)})"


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
        odd_sized=sum(len(gene.body) != gene.kind.body_size for gene in genome.genes),
    )


def species_of(genome: Genome) -> Species:
    genus = _genus_gene(genome)
    return SPECIES[genus[0] % len(SPECIES)] if genus else Species.NORN


def parents_of(genome: Genome) -> Parents | None:
    """The genome cuts long monikers short, so prefer the life history where it can be read."""
    fields = _genus_gene(genome)[1:]
    mother, father = (
        codepage.decode(fields[start : start + _MONIKER_FIELD].partition(b"\0")[0])
        for start in (0, _MONIKER_FIELD)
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
        for region, breed in _looks(species, genes, each_sex, each_variant).items()
    }
    regions: dict[Breed, list[Region]] = {}
    for region, breed in sorted(used, key=lambda pair: (pair[0].value, pair[1])):
        regions.setdefault(breed, []).append(region)
    return tuple(BreedNeed(breed, tuple(drawn)) for breed, drawn in regions.items())


def _sets_looks(gene: Gene) -> bool:
    """Appearance is read once, at birth, so a gene that switches on later does nothing."""
    return (
        gene.kind is GeneKind.APPEARANCE
        and len(gene.body) >= gene.kind.body_size
        and not gene.flags & GeneFlag.DORMANT
        and gene.switch_on_stage == 0
    )


def _looks(species: Species, genes: list[Gene], sex: Sex, variant: int) -> dict[Region, Breed]:
    chosen: dict[Region, Breed] = {}
    for gene in genes:
        if gene.only_sex not in (None, _SEX_FLAGS[sex]) or gene.only_variant not in (None, variant):
            continue
        region, slot, genus = gene.body[:3]
        if drawn := _REGIONS[region % len(_REGIONS)]:
            source = _DONORS[genus % len(_DONORS)]
            chosen[drawn] = Breed(source, ascii_lowercase[slot % len(ascii_lowercase)])
    default = Breed(species, "a")
    chosen.setdefault(Region.TAIL, chosen.get(Region.HEAD, default))
    return {region: chosen.get(region, default) for region in Region}
