"""Species and looks in the genomes of all three generations."""

from dataclasses import replace

import pytest

from cobsmith.addon.creature.genome import (
    breeds_named,
    breeds_needed,
    parents_of,
    species_of,
    with_breed_moved,
)
from cobsmith.errors import FormatError
from cobsmith.formats.genome import GeneFlag, GeneKind, read_any_genome, write_genome
from cobsmith.profiles.breeds import Breed, Species
from tests.support.breeds import C1_MOSS, MOSS, appearance, genome, moss
from tests.support.corpus import corpus_files

GEAT_Q, NORN_D = Breed(Species.GEAT, "q"), Breed(Species.NORN, "d")

BYTES = {
    1: b"gene\2\1\0\0\0\0\1mum1dad1" + b"gene\2\2\0\0\0\1\0\x0c" + b"gend",
    2: b"dna2gene\2\1\0\0\0\0\0\1mum1dad1" + b"gene\2\2\0\0\0\1\7\0\7\3" + b"gend\0",
}


@pytest.mark.parametrize(
    ("version", "needs"),
    [
        (1, ["Grendel 2 (head)", "Grendel 0 (body, legs, arms)"]),
        (2, ["Geat H (head, tail)", "Grendel A (body, legs, arms)"]),
    ],
)
def test_the_older_games_have_shorter_headers(version, needs):
    read = read_any_genome(BYTES[version])
    assert (read.version, species_of(read)) == (version, Species.GRENDEL)
    assert parents_of(read) == ("mum1", "dad1")
    assert list(map(str, breeds_needed(read))) == needs
    assert write_genome(read) == BYTES[version]


@pytest.mark.parametrize("data", [b"hello", b"", BYTES[1][:-4], BYTES[2][:20], b"general notes"])
def test_damage_is_refused(data):
    with pytest.raises(FormatError):
        read_any_genome(data)


@pytest.mark.parametrize(("version", "is_read"), [(1, True), (2, False), (3, False)])
def test_only_creatures_1_reads_a_later_appearance_gene(version, is_read):
    other = moss(version)._replace(slot="3" if version == 1 else "c")
    late = appearance(0, other, version, switch_on_stage=4)
    needs = breeds_needed(read_any_genome(genome(version, more=[late])))
    assert (other in dict(needs)) == is_read


def test_a_move_reaches_dormant_genes_and_leaves_borrowed_parts():
    hidden = [appearance(5, MOSS, flags=flag) for flag in (GeneFlag.DORMANT, GeneFlag.MALE)]
    before = read_any_genome(genome(borrowed={2: NORN_D}, more=hidden))
    after = with_breed_moved(before, MOSS, GEAT_Q)
    assert (breeds_named(after), species_of(after)) == ({GEAT_Q, NORN_D}, Species.NORN)
    assert with_breed_moved(after, GEAT_Q, MOSS) == before


def test_a_mutated_slot_is_compared_after_wrapping_and_comes_back():
    mutated = replace(appearance(0, MOSS), body=bytes([0, 24 + 26, 5]))
    before = read_any_genome(genome(more=[mutated]))
    after = with_breed_moved(before, MOSS, GEAT_Q)
    assert breeds_named(after) == {GEAT_Q}
    assert with_breed_moved(after, GEAT_Q, MOSS) == before


def test_in_creatures_1_another_species_changes_the_genus_gene():
    before, ettin = read_any_genome(genome(1)), Breed(Species.ETTIN, "3")
    after = with_breed_moved(before, C1_MOSS, ettin)
    assert (species_of(after), breeds_named(after)) == (Species.ETTIN, {ettin})
    assert with_breed_moved(before, Breed(Species.NORN, "1"), ettin) == before


@pytest.mark.parametrize("path", corpus_files("breeds/genomes/*.gen"))
def test_a_real_genome_keeps_every_byte_but_its_slots_and_species(path):
    data = path.read_bytes()
    before = read_any_genome(data)
    old = breeds_needed(before)[-1].breed
    new = Breed(Species.GEAT, "9" if before.version == 1 else "z")
    after = with_breed_moved(before, old, new)
    changed = {
        (was.kind, index)
        for was, now in zip(before.genes, after.genes, strict=True)
        for index, byte in enumerate(was.body)
        if now.body[index] != byte
    }
    species = (GeneKind.GENUS, 0) if before.version == 1 else (GeneKind.APPEARANCE, 2)
    assert changed == {(GeneKind.APPEARANCE, 1), species}
    assert write_genome(with_breed_moved(read_any_genome(write_genome(after)), new, old)) == data
