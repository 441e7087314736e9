"""The table of targets: for each parser, what must hold and where to start."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from cobsmith.profiles.games import Variant
from cobsmith.project.layout import MANIFEST
from fuzz import seeds
from fuzz.choices import some_choices
from fuzz.harness import refusal_allowed
from fuzz.properties import (
    addons,
    breeds,
    drafts,
    pixels,
    ports,
    programs,
    records,
    repositories,
    texts,
)


class Target(NamedTuple):
    holds: Callable[[bytes], None]
    seeds: Callable[[], list[bytes]]
    longest: int = 0
    """In bytes, where longer inputs would only be slower. With 0, libFuzzer decides."""
    watched: tuple[str, ...] = ()
    """For speed, only the branches in these parts of cobsmith guide the fuzzer. Empty for all."""

    def run(self, data: bytes) -> None:
        """Raises only if `data` shows a fault."""
        with refusal_allowed():
            self.holds(data)


def _source(name: str) -> Callable[[bytes], None]:
    return lambda data: texts.source(name, seeds.neighbours(), data)


def _chosen(holds: Callable[[bytes], None], longest: int, *watched: str) -> Target:
    return Target(holds, some_choices, longest, watched)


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
    "tree": Target(programs.tree, seeds.edited_scripts, 64, ("caos.syntax",)),
    "flow": _chosen(programs.flow, 32, "caos.flow"),
    "format": Target(texts.formatting, seeds.short_scripts, 100, ("caos",)),
    "manifest": Target(_source(MANIFEST), seeds.manifests),
    "pray-source": Target(_source("sample.txt"), seeds.pray_sources),
    "caos2pray": Target(_source("sample.cos"), seeds.caos2pray_sources),
    "caos2cob": Target(_source("sample.cos"), seeds.caos2cob_sources),
    "port": Target(ports.scripts, ports.seeds, watched=("porting", "operations.port")),
    "translate": _chosen(ports.translation, 20, "porting"),
    "sister": _chosen(ports.sister, 24, "porting"),
    "draft": _chosen(drafts.edits, 11, "editor", "edits"),
    "draft-file": Target(drafts.stored, drafts.stored_seeds, watched=("editor",)),
    "repository": Target(
        repositories.settings, seeds.repository_settings, 400, ("project", "files.patterns")
    ),
    "baseline": Target(repositories.baseline, seeds.baselines, watched=("operations.check",)),
    "catalogue": Target(texts.catalogue, seeds.catalogue_files),
    "settings": Target(texts.settings, seeds.settings),
    "creature": Target(records.creature, seeds.creature_parts),
    "att": Target(
        breeds.att, seeds.att_files, 600, ("formats.att", "addon.breed", "rules.checks.breeds")
    ),
    "genome": Target(
        breeds.genome,
        seeds.genomes,
        400,
        ("formats.genome", "addon.creature", "rules.checks.breeds"),
    ),
    "door": Target(records.door, seeds.doors),
    "netbabel": Target(records.netbabel, seeds.netbabel),
    "ledger": Target(records.ledger, seeds.ledgers),
    "sets": Target(records.sets, seeds.sets),
}
