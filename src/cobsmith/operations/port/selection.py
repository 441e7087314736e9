"""Which of the agents in a file or a download are to be ported."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from cobsmith.addon.agent import Agent
from cobsmith.codepage import readable
from cobsmith.diagnostics import Location, count, did_you_mean, listing
from cobsmith.errors import CobsmithError
from cobsmith.porting.notes import CannotPortError
from cobsmith.porting.original import Original, title_of
from cobsmith.porting.sister.twins import lacks_twin
from cobsmith.profiles.games import Game


class Wanted(NamedTuple):
    original: Original
    agent: Agent


def wanted_in(originals: Sequence[Original], names: Collection[str], path: Path) -> list[Wanted]:
    """The agents with these names, or all of them."""
    every = [Wanted(each, agent) for each in originals for agent in each.addon.agents]
    if not every:
        raise CannotPortError("there is nothing to port: it holds no agent", Location(str(path)))
    asked = {" ".join(name.split()).casefold(): name for name in names}
    for key, name in asked.items():
        if not any(key in _spellings(agent) for _, agent in every):
            titles = [title_of(agent) for _, agent in every]
            remedy = did_you_mean(name, titles) or f"it has {listing(titles, 12)}"
            raise CobsmithError(f'there is no agent named "{name}"', Location(str(path)), remedy)
    return [each for each in every if not asked or asked.keys() & _spellings(each.agent)]


def _spellings(agent: Agent) -> set[str]:
    return {title_of(agent).casefold(), readable(title_of(agent)).casefold()}


def only_pray_file(wanted: Sequence[Wanted], target: Game, path: Path) -> Original:
    """The port of a PRAY file is that file with more blocks, so one project cannot take two."""
    lacking = [original for original, agent in wanted if lacks_twin(agent, target)]
    files = list(dict.fromkeys(lacking)) or [wanted[0].original]
    if files[1:]:
        names = listing((each.addon.file_name for each in files), 8)
        message = f"this holds {count(len(files), 'agent file')} to port, and one is needed"
        raise CobsmithError(message, Location(str(path)), f"port each by itself: {names}")
    return files[0]
