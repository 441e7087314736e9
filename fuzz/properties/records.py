"""Binary and JSON records: the parts of a creature, NetBabel packets, and what cobsmith stores."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TypeVar
from urllib.parse import urlsplit

from cobsmith.addon.load.open import parse_addon
from cobsmith.formats.archive import SIGNATURE, Archive, read_archive, write_archive
from cobsmith.formats.genome import MAGIC, read_genome, write_genome
from cobsmith.formats.history import read_genome_list, write_genome_list
from cobsmith.formats.netbabel.framing import Decoder
from cobsmith.formats.netbabel.to_client import encode_to_client
from cobsmith.formats.netbabel.to_server import encode_to_server
from cobsmith.formats.netbabel.users import User, UserId
from cobsmith.game.ledger.encoding import LedgerFormat
from cobsmith.game.sets.contents import read_contents, write_contents
from cobsmith.game.sets.store import read_sets, write_sets
from cobsmith.project.creature_views import write_views
from cobsmith.studio.running import door_record, read_door
from cobsmith.warp.vetting.message import vet
from fuzz.harness import LIMITS, folder_of, no_refusal, refusal_allowed
from fuzz.properties.addons import use
from tests.support.creatures import blocks_of, file_of
from tests.support.packets import client_side, decode, server_side

_T = TypeVar("_T")
_SENDER = User(UserId(7, 1), "ann")
_LEDGER = LedgerFormat(Path("game").absolute())


def creature(data: bytes) -> None:
    """An archive, a genome or an inflated history writes back the same, and suits a creature."""
    if data.startswith(SIGNATURE):
        archive = read_archive(data, LIMITS)
        assert read_archive(write_archive(archive), LIMITS) == archive
    elif data.startswith(MAGIC):
        assert write_genome(read_genome(data, LIMITS)) == data
        _use_creature("GENE", data)
    else:
        archive = Archive(int.from_bytes(data[:1]), data[1:])
        assert write_genome_list(read_genome_list(archive, LIMITS)) == archive
        _use_creature("GLST", write_archive(archive))


def _use_creature(block_id: str, content: bytes) -> None:
    blocks = [
        replace(block, stored=content, size=len(content), flags=0)
        if block.id == block_id
        else block
        for block in blocks_of()
    ]
    addon = parse_addon(file_of(blocks), "sample.creature", LIMITS)
    use(addon)
    with folder_of({}) as folder, no_refusal():
        write_views(addon, folder)


def netbabel(data: bytes) -> None:
    """At either end, it splits alike however it arrives, into packets that survive writing."""
    with refusal_allowed():
        vet(data, _SENDER, LIMITS)
    for side, encode in ((server_side, encode_to_server), (client_side, encode_to_client)):
        for new_decoder in (side, type(side())):
            whole = _packets(new_decoder(), data, len(data) + 1)
            # By their text, since a writ can hold a NaN.
            assert repr(_packets(new_decoder(), data, 7)) == repr(whole)
            with no_refusal():
                written = b"".join(map(encode, whole))
                assert b"".join(map(encode, decode(new_decoder(), written))) == written


def _packets(decoder: Decoder[object], data: bytes, step: int) -> list[object]:
    """Those before the first error."""
    packets: list[object] = []
    with refusal_allowed():
        for start in range(0, len(data), step):
            decoder.feed(data[start : start + step])
            while (packet := decoder.next_packet()) is not None:
                packets.append(packet)
    return packets


def sets(data: bytes) -> None:
    """As a game's sets or as an exported set's table of contents, what is read survives writing."""
    _survives(data, read_sets, write_sets)
    _survives(data, read_contents, write_contents)


def ledger(data: bytes) -> None:
    """As a ledger or as a journal, what is read survives writing."""
    _survives(data, _LEDGER.read_ledger, _LEDGER.write_ledger)
    _survives(data, _LEDGER.read_journal, _LEDGER.write_journal)


def _survives(data: bytes, read: Callable[[bytes], _T], write: Callable[[_T], bytes]) -> None:
    with refusal_allowed():
        record = read(data)
        with no_refusal():
            assert read(write(record)) == record


def door(data: bytes) -> None:
    """Whatever the record of a running studio holds, it leads only to this computer."""
    with refusal_allowed():
        if found := read_door(data):
            assert urlsplit(found.address).hostname == "127.0.0.1"
            assert read_door(door_record(found)) == found
