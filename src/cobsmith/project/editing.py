"""Changing a manifest in place, with its comments and layout kept."""

from collections.abc import Mapping, MutableMapping
from typing import Any

import tomlkit

from cobsmith.addon.containers.pray_agent import AGENT_IDS

_CATEGORY = "Dependency Category "


def all_agent_tables(document: Mapping[str, Any]) -> list[Any]:
    tables = document.get("agent", [])
    return tables if isinstance(tables, list) else [tables]


def agent_tables(document: Mapping[str, Any]) -> dict[int, Any]:
    """By index, the `[[agent]]` tables that give agents, and not blocks of some other type."""
    return {
        index: table
        for index, table in enumerate(all_agent_tables(document))
        if "type" not in table or table["type"].upper() in AGENT_IDS
    }


def with_tag(manifest: str, agent_name: str, name: str, value: int) -> str:
    """The manifest with one of the derived tags set right, wherever it was overridden."""
    document = tomlkit.parse(manifest)
    for agent in agent_tables(document).values():
        written = agent.get("name")
        if (written.get("text") if isinstance(written, dict) else written) == agent_name:
            _set(agent, name, value)
    return tomlkit.dumps(document)


def _set(agent: MutableMapping[str, Any], name: str, value: int) -> None:
    if name in agent.get("omit_tags", []):
        agent["omit_tags"].remove(name)
        if not agent["omit_tags"]:
            del agent["omit_tags"]
    if name in agent.get("tags", {}):
        agent["tags"][name] = value
    elif name.startswith(_CATEGORY):
        index = int(name.removeprefix(_CATEGORY)) - 1
        # An array of tomlkit 0.13 cannot be sliced.
        for entry in list(agent.get("dependencies", []))[index : index + 1]:
            if isinstance(entry, dict) and "category" in entry:
                entry["category"] = value
