"""A genome: `dna3`, `dna2` or in Creatures 1 nothing, then genes, `gend`, and often padding.

A gene states no length, so like the engine we scan for the next marker. Mutation can push any byte
out of range, and the engine wraps it; records keep the byte, and properties give its meaning.
"""

import re
from dataclasses import dataclass
from enum import Enum, IntFlag
from typing import NamedTuple

from cobsmith.diagnostics import Location
from cobsmith.errors import FormatError
from cobsmith.formats.binary import CUT_SHORT, Reader
from cobsmith.limits import DEFAULT_LIMITS, Limits

MAGIC = b"dna3"
_GENE = b"gene"
_END = b"gend"
_MARKER = re.compile(b"gen[ed]")
VARIANTS = range(1, 9)


class GeneKind(Enum):
    """The value is the type, the subtype, and the size of every real `dna3` body of the kind."""

    BRAIN_LOBE = 0, 0, 121
    BRAIN_ORGAN = 0, 1, 5
    BRAIN_TRACT = 0, 2, 128
    RECEPTOR = 1, 0, 8
    EMITTER = 1, 1, 8
    REACTION = 1, 2, 9
    HALF_LIVES = 1, 3, 256
    STARTING_CONCENTRATION = 1, 4, 2
    NEUROEMITTER = 1, 5, 15
    STIMULUS = 2, 0, 13
    GENUS = 2, 1, 65
    APPEARANCE = 2, 2, 3
    POSE = 2, 3, 17
    GAIT = 2, 4, 9
    INSTINCT = 2, 5, 9
    PIGMENT = 2, 6, 2
    PIGMENT_BLEED = 2, 7, 2
    FACIAL_EXPRESSION = 2, 8, 11
    ORGAN = 3, 0, 5

    def __init__(self, gene_type: int, subtype: int, body_size: int) -> None:
        self.numbers = (gene_type, subtype)
        self.body_size = body_size

    @property
    def title(self) -> str:
        return self.name.lower().replace("_", " ")


_KINDS = {kind.numbers: kind for kind in GeneKind}


class _Form(NamedTuple):
    magic: bytes
    header_fields: int
    subtypes: tuple[int, ...]
    """How many each type has. The older games have the first kinds of the later games."""
    body_sizes: dict[GeneKind, int]


# That Creatures 2 wraps types as the other games do is unverified.
_FORMS = {
    1: _Form(b"", 6, (1, 5, 7), {GeneKind.GENUS: 9, GeneKind.APPEARANCE: 2}),
    2: _Form(b"dna2", 7, (2, 5, 8, 1), {GeneKind.GENUS: 9, GeneKind.APPEARANCE: 3}),
    3: _Form(MAGIC, 8, (3, 6, 9, 1), {kind: kind.body_size for kind in GeneKind}),
}


def _kind(gene_type: int, subtype: int, version: int) -> GeneKind:
    subtypes = _FORMS[version].subtypes
    gene_type %= len(subtypes)
    return _KINDS[gene_type, subtype % subtypes[gene_type]]


def _usual_size(kind: GeneKind, version: int) -> int | None:
    return _FORMS[version].body_sizes.get(kind)


class GeneFlag(IntFlag):
    MUTABLE = 1
    DUPLICABLE = 2
    CUTTABLE = 4
    MALE = 8
    FEMALE = 16
    DORMANT = 32


@dataclass(frozen=True)
class Gene:
    type: int
    subtype: int
    id: int = 0
    generation: int = 0
    switch_on_stage: int = 0
    flags: int = 0
    mutability: int = 0
    """Not stored by Creatures 1."""
    variant: int = 0
    """Not stored by Creatures 1 and 2."""
    body: bytes = b""
    version: int = 3
    """Its genome's."""

    @property
    def kind(self) -> GeneKind:
        return _kind(self.type, self.subtype, self.version)

    @property
    def usual_size(self) -> int | None:
        """Of the body. For the older games it is known only for species and appearance genes."""
        return _usual_size(self.kind, self.version)

    @property
    def only_sex(self) -> GeneFlag | None:
        """`MALE` or `FEMALE` if the gene is limited to a sex. Both flags mean both sexes."""
        flags = self.flags & (GeneFlag.MALE | GeneFlag.FEMALE)
        return GeneFlag(flags) if flags in (GeneFlag.MALE, GeneFlag.FEMALE) else None

    @property
    def only_variant(self) -> int | None:
        return self.variant % VARIANTS.stop or None


@dataclass(frozen=True)
class Genome:
    genes: tuple[Gene, ...]
    padding: bytes = b""
    """What follows `gend`. It can hold stale genes, which the engine never reads."""
    version: int = 3
    """1 or 2 for Creatures 1 or 2, and 3 for Creatures 3 and Docking Station."""


def version_of(data: bytes) -> int | None:
    """None unless `data` starts as a genome does."""
    return next((n for n, form in _FORMS.items() if data.startswith(form.magic or _GENE)), None)


def read_genome(data: bytes, limits: Limits = DEFAULT_LIMITS) -> Genome:
    """A genome of Creatures 3 or Docking Station."""
    if (version := version_of(data)) != 3:
        cause = "is one of Creatures 1 or 2" if version else "does not start with dna3"
        raise FormatError(f"the genome {cause}", Location(offset=0))
    return read_any_genome(data, limits)


def read_any_genome(data: bytes, limits: Limits = DEFAULT_LIMITS) -> Genome:
    """A genome of any of the games."""
    version = version_of(data)
    if version is None:
        message = "this is not a genome: it does not start with dna3, dna2 or gene"
        raise FormatError(message, Location(offset=0), "get the file again from its author")
    reader = Reader(data)
    reader.position = len(_FORMS[version].magic)
    genes: list[Gene] = []
    while (marker := reader.take(len(_GENE), "the next gene")) != _END:
        if marker != _GENE:
            raise reader.error("a gene should start here", back=len(_GENE))
        limits.check("blocks", len(genes) + 1, "the number of genes so far")
        genes.append(_read_gene(reader, data, version))
    return Genome(tuple(genes), reader.rest(), version)


def _read_gene(reader: Reader, data: bytes, version: int) -> Gene:
    header = reader.take(_FORMS[version].header_fields, "a gene's header")
    # A body can spell a marker, as a parent's moniker may, so try the usual size first.
    usual_size = _usual_size(_kind(header[0], header[1], version), version)
    following = _MARKER.match(data, reader.position + (usual_size or 0))
    following = following or _MARKER.search(data, reader.position)
    if following is None:
        raise FormatError("the genome has no end marker", Location(offset=len(data)), CUT_SHORT)
    gene_type, subtype, number, copy, stage, flags, mutability, variant = header.ljust(8, b"\0")
    body = reader.take(following.start() - reader.position, "a gene")
    return Gene(gene_type, subtype, number, copy, stage, flags, mutability, variant, body, version)


def write_genome(genome: Genome) -> bytes:
    form = _FORMS[genome.version]
    genes = (_GENE + _header(gene)[: form.header_fields] + gene.body for gene in genome.genes)
    return b"".join((form.magic, *genes, _END, genome.padding))


def _header(gene: Gene) -> bytes:
    numbering = (gene.type, gene.subtype, gene.id, gene.generation)
    return bytes((*numbering, gene.switch_on_stage, gene.flags, gene.mutability, gene.variant))
