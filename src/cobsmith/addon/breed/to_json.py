"""A breed and a genome as plain data, for `info --json`. Keys may be added, but never changed."""

from typing import Any

from cobsmith.addon.breed.body import Body
from cobsmith.addon.breed.contents import GenomeFile
from cobsmith.addon.creature.genome import breeds_needed, species_of
from cobsmith.addon.creature.to_json import describe_needs
from cobsmith.addon.items import Asset
from cobsmith.profiles.breeds import PARTS

Json = dict[str, Any]


def describe_body(body: Body[Asset]) -> Json:
    return {
        "species": body.breed.species,
        "slot": body.breed.slot,
        "generation": body.generation or None,
        "ages": [
            {
                "sex": age.sex,
                "life_stage": age.stage.title,
                "sprites": "".join(part for part in PARTS if body.has(part, age)),
                "atts": "".join(part for part in PARTS if body.has(part, age, is_att=True)),
            }
            for age in body.ages
        ],
    }


def describe_genome(file: GenomeFile) -> Json:
    return {
        "name": file.asset.name,
        "generation": file.genome.version,
        "species": species_of(file.genome),
        "genes": len(file.genome.genes),
        "breeds": describe_needs(breeds_needed(file.genome)),
    }
