"""Adding the sister game's block for each agent that lacks it. The old blocks stay as they are."""

import re
from collections.abc import Sequence

from cobsmith.addon.addon import AddOn
from cobsmith.addon.agent import Agent
from cobsmith.addon.areas import areas_of
from cobsmith.addon.containers.pray_agent import BLOCK_IDS
from cobsmith.diagnostics import Location, listing
from cobsmith.porting.naming import Namer
from cobsmith.porting.notes import CannotPortError
from cobsmith.porting.original import Original, Port, title_of
from cobsmith.porting.sister.commands import mend_commands
from cobsmith.porting.sister.mending import Mending
from cobsmith.porting.sister.places import mend_places
from cobsmith.porting.sister.stock import Borrowings
from cobsmith.porting.sister.tags import mend_tags
from cobsmith.profiles.games import Game

_GAME_IN_NAME = re.compile(r"[ _-]+[(\[]?(C3|DS)[)\]]?$", re.IGNORECASE)


def port_to_sister(original: Original, agents: Sequence[Agent], target: Game, namer: Namer) -> Port:
    """Changes the add-on of `original`. `agents` are its agents that the user wants."""
    addon = original.addon
    lacking = [agent for agent in agents if lacks_twin(agent, target)]
    if not lacking:
        raise _nothing_to_port(addon, agents, target)
    for item in addon.items:
        namer.reserve(item.name)
    port = Port(addon, originals=lacking)
    for old in lacking:
        twin = addon.add_agent(namer.title(f"{_plain_title(old)} ({target.upper()})"), target)
        twin.tags.update(old.tags)
        port.agents.append(twin)
        _mend(port, old, twin, Borrowings(original, old, target))
    return port


def lacks_twin(agent: Agent, target: Game) -> bool:
    """Whether only the other game lists it, and no block for `target` has its name or its code."""
    if agent.block_id not in BLOCK_IDS.values() or target in agent.games:
        return False
    title, events = _plain_title(agent).casefold(), set(agent.events)
    return not any(
        _plain_title(other).casefold() == title or (events and events == set(other.events))
        for other in agent.addon.agents
        if other.block_id == BLOCK_IDS[target]
    )


def _plain_title(agent: Agent) -> str:
    return _GAME_IN_NAME.sub("", title_of(agent))


def _mend(port: Port, old: Agent, twin: Agent, borrowings: Borrowings) -> None:
    at = Location(block=twin.name)
    own_rooms = [area for agent in port.addon.agents for area in areas_of(agent)]
    for script, copy in zip(old.all_scripts, twin.all_scripts, strict=True):
        mending = Mending(script, old.game, twin.game)
        mend_commands(mending)
        mend_places(mending, own_rooms)
        borrowings.mend(mending)
        text, notes = mending.finish()
        twin.replace_script(copy, text)
        port.notes += (note.placed(at._replace(part=copy.location.part)) for note in notes)
    port.notes += (note.placed(at) for note in mend_tags(twin, old.game, borrowings))


def _nothing_to_port(addon: AddOn, agents: Sequence[Agent], target: Game) -> CannotPortError:
    title = target.profile.title
    if not agents:
        reason = "it holds no agent"
    elif any(target in agent.games for agent in addon.agents):
        reason = f"it already has a block for {title}"
    else:
        reason = f"it is for {listing(agent.listed_in for agent in agents)}, which {title} lacks"
    return CannotPortError(f"there is nothing to port: {reason}", Location(addon.path))
