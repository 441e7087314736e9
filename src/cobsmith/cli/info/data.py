"""An add-on as JSON for programs. Keys may be added, but never renamed or removed."""

from typing import Any

from cobsmith.addon.addon import AddOn
from cobsmith.addon.agent import Agent
from cobsmith.addon.areas import areas_of
from cobsmith.addon.items import Item
from cobsmith.codepage import readable

Json = dict[str, Any]


def describe_addon(addon: AddOn, encoding: str) -> Json:
    return {
        "path": addon.path,
        "format": _format(addon),
        "size": addon.size,
        "agents": [_agent(agent, encoding) for agent in addon.agents],
        "items": [_item(item, encoding) for item in addon.items if not isinstance(item, Agent)],
        "assets": [
            {"name": readable(asset.name, encoding), "size": asset.size, "type": asset.block_id}
            for asset in addon.assets
        ],
        **_breeds(addon),
    }


def _breeds(addon: AddOn) -> Json:
    if not addon.has_breed:
        return {"breeds": [], "genomes": []}
    from cobsmith.cli.info.breeds import details

    return details(addon)


def _format(addon: AddOn) -> str:
    if addon.format != "sprite":
        return addon.format
    from cobsmith.formats.sprites.header import read_header

    return read_header(addon.source, addon.file_name, addon.limits).kind


def _agent(agent: Agent, encoding: str) -> Json:
    supply = agent.supply
    return {
        "name": readable(agent.name, encoding),
        "kind": agent.kind,
        "type": agent.block_id,
        "description": readable(agent.description, encoding),
        "author": readable(agent.author, encoding),
        "game": agent.game,
        "classifiers": agent.classifiers,
        "scripts": agent.events,
        "metarooms": [area._asdict() for area in areas_of(agent)],
        "has_remover": agent.remover is not None,
        "dependencies": [readable(d.name, encoding) for d in agent.dependencies],
        "quantity": supply.quantity,
        "expires": supply.expires and supply.expires.isoformat(),
    }


def _item(item: Item, encoding: str) -> Json:
    from cobsmith.cli.info.creatures import details

    tags = {n: v if isinstance(v, int) else readable(v, encoding) for n, v in item.tags.items()}
    name = readable(item.name, encoding)
    return {"name": name, "kind": item.kind, "type": item.block_id, "tags": tags, **details(item)}
