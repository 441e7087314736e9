"""The table of targets: for each parser, what must hold and where to start."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from cobsmith.profiles.games import Variant
from cobsmith.project.layout import MANIFEST
from fuzz import seeds
from fuzz.harness import refusal_allowed
from fuzz.properties import addons, breeds, pixels, ports, records, repositories, texts


class Target(NamedTuple):
    holds: Callable[[bytes], None]
    seeds: Callable[[], list[bytes]]

    def run(self, data: bytes) -> None:
        """Raises only if `data` shows a fault."""
        with refusal_allowed():
            self.holds(data)


def _source(name: str) -> Callable[[bytes], None]:
    return lambda data: texts.source(name, seeds.neighbours(), data)


_CLASSIC = [variant for variant in Variant if variant.is_classic]
_ENGINE = [variant for variant in Variant if not variant.is_classic]

TARGETS = {
    "pray": Target(partial(addons.container, "sample.agents"), seeds.pray_files),
    "valid-pray": Target(addons.valid_pray, seeds.pray_files),
    "cob1": Target(partial(addons.container, "sample.cob"), seeds.cob1_files),
    "cob2": Target(partial(addons.container, "sample.cob"), seeds.cob2_files),
    "project": Target(addons.project, seeds.container_files),
    "tags": Target(addons.tags, seeds.tags),
    "zip": Target(addons.zipped, seeds.zips),
    "sprite": Target(pixels.sprite, seeds.sprite_files),
    "picture": Target(pixels.picture, seeds.pictures),
    "large-png": Target(pixels.png_in_bands, seeds.pictures),
    "caos-classic": Target(partial(texts.caos, _CLASSIC), seeds.classic_scripts),
    "caos-engine": Target(partial(texts.caos, _ENGINE), seeds.engine_scripts),
    "format": Target(texts.formatting, lambda: seeds.classic_scripts() + seeds.engine_scripts()),
    "manifest": Target(_source(MANIFEST), seeds.manifests),
    "pray-source": Target(_source("sample.txt"), seeds.pray_sources),
    "caos2pray": Target(_source("sample.cos"), seeds.caos2pray_sources),
    "caos2cob": Target(_source("sample.cos"), seeds.caos2cob_sources),
    "port": Target(ports.scripts, ports.seeds),
    "repository": Target(repositories.settings, seeds.repository_settings),
    "baseline": Target(repositories.baseline, seeds.baselines),
    "catalogue": Target(texts.catalogue, seeds.catalogue_files),
    "settings": Target(texts.settings, seeds.settings),
    "creature": Target(records.creature, seeds.creature_parts),
    "att": Target(breeds.att, seeds.att_files),
    "genome": Target(breeds.genome, seeds.genomes),
    "door": Target(records.door, seeds.doors),
    "netbabel": Target(records.netbabel, seeds.netbabel),
    "ledger": Target(records.ledger, seeds.ledgers),
    "sets": Target(records.sets, seeds.sets),
}
