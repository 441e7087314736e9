"""The archive, the life history and the genome as bytes."""

import struct
import zlib
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cobsmith.addon.load.open import open_addon
from cobsmith.errors import CobsmithError, FormatError, LimitError
from cobsmith.examples.creature import MONIKER, example_genome, example_history
from cobsmith.formats.archive import SIGNATURE, Archive, read_archive, write_archive
from cobsmith.formats.genome import Gene, GeneKind, Genome, read_genome, write_genome
from cobsmith.formats.history import (
    GenomeList,
    LifeEvent,
    LifeHistory,
    read_genome_list,
    write_genome_list,
)
from cobsmith.limits import Limits
from tests.support.corpus import corpus_files


def numbers(*values):
    return struct.pack(f"<{len(values)}i", *values)


def texts(*values):
    return b"".join(numbers(len(value)) + value.encode() for value in values)


def test_an_archive_is_a_sentence_and_a_stream():
    data = SIGNATURE + zlib.compress(numbers(39) + b"body")
    assert len(SIGNATURE) == 79
    assert (
        read_archive(data)
        == Archive(39, b"body")
        == read_archive(write_archive(Archive(39, b"body")))
    )


@pytest.mark.parametrize(
    "data",
    [b"", b"x" * 99, SIGNATURE, SIGNATURE + b"junk", SIGNATURE + zlib.compress(b"\1")],
)
def test_a_damaged_archive_is_refused(data):
    with pytest.raises(FormatError):
        read_archive(data)


def test_an_archive_inflates_under_the_cap():
    with pytest.raises(LimitError, match="1,001, over the block-bytes limit"):
        read_archive(write_archive(Archive(12, bytes(10**6))), Limits(block_bytes=1000))


@pytest.mark.parametrize(
    ("version", "event_tail", "event_fields", "tail", "fields"),
    [
        (12, b"", {}, b"", {}),
        (16, texts("7+1"), {"user_id": "7+1"}, b"", {}),
        (
            23,
            texts("7+1") + numbers(1),
            {"user_id": "7+1", "needs_upload": 1},
            numbers(0, 1),
            {"has_warped": 1},
        ),
        (
            39,
            texts("7+1") + numbers(1) + texts("old"),
            {"user_id": "7+1", "needs_upload": 1, "uploaded_note": "old"},
            numbers(1, 0) + texts("Was"),
            {"needs_upload": 1, "uploaded_name": "Was"},
        ),
    ],
)
def test_each_version_of_a_history(version, event_tail, event_fields, tail, fields):
    event_texts = ("a", "b", "note", "pic", "world", "id")
    body = numbers(1) + texts("m", "m", "Ann") + numbers(2, 1, 5, 1)
    body += numbers(3, 10, -1, 99, -1) + texts(*event_texts) + event_tail + numbers(4, 6) + tail
    event = LifeEvent(3, 10, -1, 99, -1, *event_texts, **event_fields)
    history = LifeHistory("m", "Ann", 2, 1, 5, (event,), 4, 6, **fields)
    genomes = GenomeList(version, ("m",), (history,), b"stray")
    assert read_genome_list(Archive(version, body + b"stray")) == genomes
    assert write_genome_list(genomes) == Archive(version, body + b"stray")


def test_a_history_cut_anywhere_is_refused():
    body = write_genome_list(GenomeList(39, (MONIKER,), (example_history(),))).body
    for size in range(len(body)):
        with pytest.raises(FormatError):
            read_genome_list(Archive(39, body[:size]))


def test_a_genome_stops_at_its_first_end_and_keeps_the_rest():
    data = b"dna3gene\2\6\1\2\3\4\5\6ABgend" + b"gene\2\6\0\0\0\0\0\0CDgend\0\0"
    genome = read_genome(data)
    assert genome.genes == (Gene(2, 6, 1, 2, 3, 4, 5, 6, b"AB"),)
    assert write_genome(genome) == data


def test_a_mutated_type_wraps():
    assert Gene(6, 11).kind is GeneKind.APPEARANCE
    assert (Gene(0, 0, variant=9).only_variant, Gene(0, 0, variant=11).only_variant) == (None, 2)


@pytest.mark.parametrize("body", [b"\0" + b"001-gend-gene".ljust(64, b"x"), b"odd length"])
def test_a_gene_ends_where_the_next_begins(body):
    genome = Genome((Gene(2, 1, body=body), Gene(2, 6, body=b"AB")))
    assert read_genome(write_genome(genome)) == genome


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "dna3"),
        (b"dna2gene", "Creatures 1 or 2"),
        (b"dna3", "next gene"),
        (b"dna3junk", "should start here"),
        (b"dna3gene" + bytes(20), "no end marker"),
    ],
)
def test_a_damaged_genome_is_refused(data, cause):
    with pytest.raises(FormatError, match=cause):
        read_genome(data)


def test_the_events_of_all_histories_count_together():
    history = replace(example_history(), events=(LifeEvent(3),) * 3)
    archive = write_genome_list(GenomeList(12, ("m", "n"), (history, history)))
    assert len(read_genome_list(archive, Limits(blocks=6)).histories) == 2
    with pytest.raises(LimitError, match="events so far is 6"):
        read_genome_list(archive, Limits(blocks=5))


def test_genes_and_events_count_as_records():
    with pytest.raises(LimitError, match="genes"):
        read_genome(write_genome(example_genome({})), Limits(blocks=5))
    history = replace(example_history(), events=(LifeEvent(3),) * 6)
    with pytest.raises(LimitError, match="events"):
        read_genome_list(write_genome_list(GenomeList(12, ("m",), (history,))), Limits(blocks=5))


@given(st.lists(st.sampled_from([b"gene", b"gend", b"\2\6", bytes(8)]) | st.binary(max_size=9)))
def test_any_genome_round_trips_or_is_refused(pieces):
    data = b"dna3" + b"".join(pieces)
    try:
        genome = read_genome(data)
    except CobsmithError:
        return
    assert write_genome(genome) == data


@pytest.mark.parametrize("path", corpus_files("genomes/*"))
def test_real_genomes_round_trip(path):
    genome = read_genome(path.read_bytes())
    assert write_genome(genome) == path.read_bytes()
    assert all(len(gene.body) == gene.kind.body_size for gene in genome.genes)


@pytest.mark.parametrize("path", corpus_files("creatures/*"))
def test_real_histories_round_trip(path):
    archive = read_archive(open_addon(path).assets[0].read())
    genomes = read_genome_list(archive)
    assert not genomes.trailing
    assert write_genome_list(genomes) == archive
