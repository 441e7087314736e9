"""What a summary keeps of an ATT file and of a genome, so that a breed is checked by claims alone.

A breed's files may lie in several add-ons and folders, and are read in several processes.
"""

import json
from contextlib import suppress
from zlib import crc32

from cobsmith.addon.creature.genome import breeds_needed, names_a_breed
from cobsmith.claims.records import BROKEN, Claim, ClaimKind
from cobsmith.errors import CobsmithError
from cobsmith.files.names import split_suffix
from cobsmith.formats.att import AttShape, read_att
from cobsmith.formats.genome import read_any_genome
from cobsmith.limits import Limits
from cobsmith.profiles.breeds import ATT, Breed


def breed_file_claims(file: Claim, content: bytes, limits: Limits) -> list[Claim]:
    """`file` is an ATT file or a genome."""
    if file.name.endswith(ATT):
        return [_with_shape(file, content, limits)]
    return [file, _genome_claim(file, content, limits)]


def _with_shape(file: Claim, content: bytes, limits: Limits) -> Claim:
    """The detail is equal for two files with the same numbers, however they are spaced."""
    try:
        att = read_att(content, limits)
    except CobsmithError:
        return file._replace(detail=BROKEN)
    checksum = crc32(b"".join(map(bytes, att.rows)))
    return file._replace(detail=json.dumps([*att.shape, checksum]))


def att_shape(file: Claim) -> AttShape | None:
    """None for a file without a number."""
    if file.detail in ("", BROKEN):
        return None
    rows, stop, is_plain, _ = json.loads(file.detail)
    return AttShape(tuple(rows), stop, is_plain)


def _genome_claim(file: Claim, content: bytes, limits: Limits) -> Claim:
    worn = {}
    with suppress(CobsmithError):  # The game picks a damaged genome all the same.
        genome = read_any_genome(content, limits)
        for breed, regions in breeds_needed(genome) if names_a_breed(genome) else ():
            worn[breed.code] = "".join(region.value for region in regions)
    return Claim(ClaimKind.GENOME, split_suffix(file.name)[0], file.at, detail=json.dumps(worn))


def parts_worn(genome: Claim) -> dict[Breed, str]:
    """The letters of the parts that it takes from each slot. Empty if that is not known."""
    return {Breed.from_code(code): parts for code, parts in json.loads(genome.detail).items()}
