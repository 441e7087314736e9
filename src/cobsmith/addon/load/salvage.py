"""The intact part of a damaged add-on, as an add-on."""

from pathlib import Path

from cobsmith.addon.addon import AddOn
from cobsmith.addon.containers.cob1 import Cob1AddOn
from cobsmith.addon.containers.cob2 import Cob2AddOn
from cobsmith.addon.containers.pray import PrayAddOn
from cobsmith.addon.load.open import open_addon_or_sprite
from cobsmith.addon.load.sniff import PRAY_SUFFIXES, FileType, sniff
from cobsmith.diagnostics import Diagnostic, Severity
from cobsmith.errors import CobsmithError, located
from cobsmith.files.names import suffix_of
from cobsmith.files.reading import open_bytes
from cobsmith.files.walk import HEAD_SIZE
from cobsmith.formats.salvage import Loss, salvage_cob1, salvage_cob2, salvage_pray
from cobsmith.formats.wrapper import peek, wrapper_kind
from cobsmith.limits import Limits
from cobsmith.remedies import Means, offers


def salvage_addon(path: Path, limits: Limits) -> tuple[AddOn, list[Diagnostic]]:
    """The add-on, and what was lost from it. If nothing can be saved, the damage is the error."""
    try:
        return _open_whole(path, limits), []
    except CobsmithError as error:
        # Its tracebacks would keep all that was inflated in memory during the second attempt.
        damage, error.__context__ = error.with_traceback(None), None
    with located(str(path)):
        addon, losses = _salvage(path, limits)
    if not addon.items and not addon.assets:
        cause = damage.diagnostics[0]
        if offers(cause.remedy, Means.SALVAGE):
            damage.diagnostics[0] = cause._replace(remedy="nothing is intact: download it again")
        raise damage
    addon.warnings[:0] = [
        cause._replace(severity=Severity.WARNING, remedy=None) for cause in damage.diagnostics
    ]
    return addon, [
        Diagnostic(f"lost: {why}", at._replace(file=str(path)), remedy)
        for at, why, remedy in losses
    ]


def _open_whole(path: Path, limits: Limits) -> AddOn:
    addon = open_addon_or_sprite(path, limits)
    for asset in addon.assets:
        asset.view()
    return addon


def _salvage(path: Path, limits: Limits) -> tuple[AddOn, list[Loss]]:
    data = open_bytes(path, limits)
    file_type, named_pray = sniff(data[:HEAD_SIZE]), suffix_of(path.name) in PRAY_SUFFIXES
    if file_type is FileType.PRAY or (named_pray and file_type is not FileType.COB2):
        blocks, losses = salvage_pray(data, limits)
        return PrayAddOn(blocks, str(path), limits), losses
    limits.check("block_bytes", len(data), "the size of the COB")
    content = data[:]
    if kind := wrapper_kind(content):
        content = peek(content, kind, limits.block_bytes)
    if sniff(content[:HEAD_SIZE]) is FileType.COB2:
        chunks, losses = salvage_cob2(content, limits)
        return Cob2AddOn(chunks, str(path), limits), losses
    limits.check("tag_bytes", len(content), "the size of the COB")
    records, losses = salvage_cob1(content)
    return Cob1AddOn(records, str(path), limits), losses
