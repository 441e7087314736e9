"""The bodies and genomes that an add-on holds."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, suppress
from typing import NamedTuple

from cobsmith.addon.addon import AddOn
from cobsmith.addon.breed.body import Body, Placed, gather
from cobsmith.addon.items import Asset
from cobsmith.diagnostics import Diagnostic
from cobsmith.errors import CobsmithError, located
from cobsmith.files.names import split_suffix, suffix_of
from cobsmith.formats.att import Att, read_att
from cobsmith.formats.genome import Genome, read_any_genome
from cobsmith.profiles.breeds import ATT


class GenomeFile(NamedTuple):
    asset: Asset
    genome: Genome

    @property
    def stem(self) -> str:
        return split_suffix(self.asset.name)[0]


def bodies_of(*addons: AddOn) -> list[Body[Asset]]:
    """Several add-ons are taken together, as an egg agent and the loose files beside it are."""
    files = (asset for addon in addons for asset in addon.assets if asset.is_file)
    return gather(Placed(file, file.name, _place(file), file.addon.generation) for file in files)


def _place(asset: Asset) -> str:
    if asset.packed or asset.addon.items:
        return asset.addon.path or ""
    return (asset.location.file or "").removesuffix(asset.name)


def genome_assets(addon: AddOn) -> list[Asset]:
    return [asset for asset in addon.assets if asset.is_file and suffix_of(asset.name) == ".gen"]


def open_genome(asset: Asset) -> GenomeFile:
    with _blamed_on(asset):
        return GenomeFile(asset, read_any_genome(asset.read(), asset.addon.limits))


def sound_genomes(addon: AddOn) -> Iterator[GenomeFile]:
    for asset in genome_assets(addon):
        with suppress(CobsmithError):
            yield open_genome(asset)


def damage_in(addon: AddOn) -> Iterator[Diagnostic]:
    """Why each genome or ATT file that cannot be read at all cannot be."""
    readers = {".gen": open_genome, ATT: open_att}
    for asset in addon.assets:
        if asset.is_file and (read := readers.get(suffix_of(asset.name))):
            try:
                read(asset)
            except CobsmithError as error:
                yield from error.diagnostics


def open_att(asset: Asset) -> Att:
    with _blamed_on(asset):
        return read_att(asset.read(), asset.addon.limits)


def _blamed_on(asset: Asset) -> AbstractContextManager[None]:
    return located(asset.location.file, asset.location.block)
