"""Reading what is inside a creature's blocks.

Their content is compressed a second time, so the limits apply to the whole file: otherwise many
small decompression bombs would add up to a large bomb.
"""

from collections import Counter

from cobsmith.addon.items import Asset, Container
from cobsmith.formats.archive import Archive, read_archive
from cobsmith.formats.compression import GREATEST_RATIO
from cobsmith.formats.genome import Genome, read_genome
from cobsmith.formats.history import GenomeList, read_genome_list
from cobsmith.limits import LimitName


class CreatureBlocks:
    """The assets of one file, for all the creatures in it."""

    def __init__(self, addon: Container) -> None:
        self._limits = addon.limits
        self._assets = {asset.name: asset for asset in addon.assets}
        self._spent: Counter[LimitName] = Counter()

    def find(self, name: str) -> Asset | None:
        return self._assets.get(name)

    def content(self, asset: Asset) -> bytes:
        self._spend("inflated_bytes", asset.size, "the size of the creatures' data so far")
        return asset.read()

    def body(self, asset: Asset) -> Archive:
        return self._archive(asset, "block_bytes")

    def genome_list(self, asset: Asset) -> GenomeList:
        # Histories stay in memory, as tags do.
        archive = self._archive(asset, "tag_bytes")
        self._spend("tag_bytes", len(archive.body), "the size of the life histories so far")
        self._spend("blocks", 0, "the number of life events so far")
        genomes = read_genome_list(archive, self._limits)
        events = sum(len(history.events) for history in genomes.histories)
        self._spend("blocks", events, "the number of life events so far")
        return genomes

    def genome(self, asset: Asset) -> Genome:
        self._spend("tags", 0, "the number of genes so far")
        genome = read_genome(self.content(asset), self._limits)
        self._spend("tags", len(genome.genes), "the number of genes so far")
        return genome

    def _archive(self, asset: Asset, cap: LimitName) -> Archive:
        """An archive that fails is charged the most that it could have inflated to."""
        data = self.content(asset)
        worst = min(len(data) * GREATEST_RATIO, getattr(self._limits, cap))
        self._spent["inflated_bytes"] += worst
        archive = read_archive(data, self._limits, cap)
        self._spent["inflated_bytes"] -= worst - len(archive.body)
        return archive

    def _spend(self, limit: LimitName, amount: int, what: str) -> None:
        self._spent[limit] += amount
        self._limits.check(limit, self._spent[limit], what)
