"""The COBs of a download as one port, with a note for each agent that is not in it."""

from collections.abc import Callable, Sequence

from cobsmith.diagnostics import NOWHERE, Location
from cobsmith.operations.port.selection import Wanted
from cobsmith.porting.cobs import Refusal, port_cobs
from cobsmith.porting.injections import injections_of, only_removes
from cobsmith.porting.materials import Materials
from cobsmith.porting.naming import Namer
from cobsmith.porting.notes import CannotPortError, Fit, PortNote
from cobsmith.porting.original import Original, Port, title_of
from cobsmith.profiles.games import Game
from cobsmith.progress import Progress


def port_classic(
    download: Sequence[Original],
    wanted: Sequence[Wanted],
    target: Game,
    stem: str,
    new_namer: Callable[[], Namer],
    progress: Progress,
) -> Port:
    injections, left_out = [], []
    for original, agent in wanted:
        if not agent.game.is_classic:
            left_out.append(f"{title_of(agent)}, which is for {agent.game.profile.title}")
        elif only_removes(agent):
            left_out.append(f"{title_of(agent)}, which only removes: each agent has its remover")
        else:
            injections += injections_of(original, agent, download)
    addon = wanted[0].original.addon
    if not injections:
        message = "there is nothing to port: it only removes another add-on"
        raise CannotPortError(message, Location(addon.path), "port that add-on instead")
    port, refusals = port_cobs(
        injections, target, lambda: Materials(stem, new_namer(), addon.limits), progress
    )
    if not port.agents:
        raise _all_refused(refusals)
    port.addon.path = stem + target.profile.addon_suffix
    port.notes += (PortNote(Fit.DROPPED, "left-out", each, NOWHERE) for each in left_out)
    for injection, error in refusals:
        for reason in error.diagnostics:
            message = f"{injection.title} is not ported: {reason._replace(at=NOWHERE)}"
            port.notes.append(PortNote(Fit.TODO, "refused", message, NOWHERE))
    return port


def _all_refused(refusals: Sequence[Refusal]) -> CannotPortError:
    (_, first), *others = refusals
    first.diagnostics += (reason for _, error in others for reason in error.diagnostics)
    first.diagnostics = list(dict.fromkeys(first.diagnostics))
    return first
