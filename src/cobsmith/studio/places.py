"""A finding's place as a link, and what that link marks on an add-on's page."""

from collections.abc import Mapping
from pathlib import PureWindowsPath
from typing import NamedTuple
from urllib.parse import urlencode

from cobsmith.addon.addon import AddOn
from cobsmith.addon.items import Asset
from cobsmith.addon.script import Script
from cobsmith.diagnostics import Location


def address_of(at: Location, pages: Mapping[str, str]) -> str | None:
    """`pages` has the address of each file that has a page."""
    page = pages.get(at.file or "")
    if page is None or at.block is None:
        return page
    query = {"file": _name(at.file), "block": at.block, "part": at.part, "line": at.line}
    given = {name: value for name, value in query.items() if value}
    return f"{page}?{urlencode(given, errors='replace')}#place"


class Mark(NamedTuple):
    """What a page opens, and gives the id `place`."""

    agent: int | None = None
    script: Script | None = None
    tag: str | None = None
    asset: Asset | None = None
    line: int | None = None


def find_mark(addon: AddOn, at: Location) -> Mark:
    """`at` is a place as `address_of` wrote it. A file's name tells a COB from its RCB."""
    if at.block is None:
        return Mark()
    # Of blocks with one name, the game reads the last.
    agents = list(enumerate(addon.agents))[::-1]
    for number, agent in agents:
        for script in (*agent.scripts, *agent.removers):
            file, block, part = script.location[:3]
            if (_name(file), block, part) == at[:3]:
                return Mark(number, script=script, line=at.line or 1)
    for number, agent in agents:
        if agent.name == at.block:
            return Mark(number, tag=at.part or "")
    return Mark(asset=addon.find_asset(at.block), line=at.line)


def _name(file: str | None) -> str | None:
    return file and PureWindowsPath(file).name
