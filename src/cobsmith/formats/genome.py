"""A genome of Creatures 3 and Docking Station: `dna3`, genes, `gend`, and often padding.

A gene states no length, so like the engine we scan for the next marker. Mutation can push any byte
out of range, and the engine wraps it; records keep the byte, and properties give its meaning.
"""

import re
from dataclasses import astuple, dataclass
from enum import Enum, IntFlag

from cobsmith.diagnostics import Location
from cobsmith.errors import FormatError
from cobsmith.formats.binary import CUT_SHORT, Reader
from cobsmith.limits import DEFAULT_LIMITS, Limits

MAGIC = b"dna3"
_GENE = b"gene"
_END = b"gend"
_MARKER = re.compile(b"gen[ed]")
_HEADER_FIELDS = 8
_SUBTYPES = (3, 6, 9, 1)
VARIANTS = range(1, 9)


class GeneKind(Enum):
    """The value is the type, the subtype, and the size that every real body of the kind has."""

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


def _kind(gene_type: int, subtype: int) -> GeneKind:
    gene_type %= len(_SUBTYPES)
    return _KINDS[gene_type, subtype % _SUBTYPES[gene_type]]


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
    variant: int = 0
    body: bytes = b""

    @property
    def kind(self) -> GeneKind:
        return _kind(self.type, self.subtype)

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


def read_genome(data: bytes, limits: Limits = DEFAULT_LIMITS) -> Genome:
    if not data.startswith(MAGIC):
        older = data.startswith((b"dna2", _GENE))
        cause = "is one of Creatures 1 or 2" if older else "does not start with dna3"
        raise FormatError(f"the genome {cause}", Location(offset=0))
    reader = Reader(data)
    reader.position = len(MAGIC)
    genes: list[Gene] = []
    while (marker := reader.take(len(_GENE), "the next gene")) != _END:
        if marker != _GENE:
            raise reader.error("a gene should start here", back=len(_GENE))
        limits.check("blocks", len(genes) + 1, "the number of genes so far")
        genes.append(_read_gene(reader, data))
    return Genome(tuple(genes), reader.rest())


def _read_gene(reader: Reader, data: bytes) -> Gene:
    header = reader.take(_HEADER_FIELDS, "a gene's header")
    # A body can spell a marker, as a parent's moniker may, so try the usual size first.
    usual_end = reader.position + _kind(header[0], header[1]).body_size
    following = _MARKER.match(data, usual_end) or _MARKER.search(data, reader.position)
    if following is None:
        raise FormatError("the genome has no end marker", Location(offset=len(data)), CUT_SHORT)
    gene_type, subtype, number, generation, stage, flags, mutability, variant = header
    body = reader.take(following.start() - reader.position, "a gene")
    return Gene(gene_type, subtype, number, generation, stage, flags, mutability, variant, body)


def write_genome(genome: Genome) -> bytes:
    return b"".join((MAGIC, *map(_write_gene, genome.genes), _END, genome.padding))


def _write_gene(gene: Gene) -> bytes:
    *header, body = astuple(gene)  # The fields are declared in the file's order.
    return b"".join([_GENE, bytes(header), body])
