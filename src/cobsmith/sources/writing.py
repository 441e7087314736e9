"""An add-on as source that the community's other compilers take."""

from pathlib import Path

from cobsmith.addon.addon import AddOn
from cobsmith.addon.containers.pray import PrayAddOn
from cobsmith.diagnostics import Diagnostic, Location
from cobsmith.errors import FormatError
from cobsmith.remedies import Means, by
from cobsmith.sources.caos2cob.writer import write_caos2cob
from cobsmith.sources.pray.writer import write_pray_source


def write_source(addon: AddOn, folder: Path) -> list[Diagnostic]:
    """Fill the empty `folder`. Returns a warning for each thing that the source cannot hold."""
    if addon.format == "sprite":
        remedy = by(Means.CONVERT, "turn it into pictures")
        raise FormatError("a sprite file has no source", Location(addon.path), remedy)
    if isinstance(addon, PrayAddOn):
        return write_pray_source(addon, folder)
    return write_caos2cob(addon, folder)
