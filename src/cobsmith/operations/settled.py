"""Sending a settled add-on as it is installed. As downloaded, it would hit its rival's objects."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from cobsmith.addon.addon import AddOn
from cobsmith.diagnostics import Diagnostic, Location, Severity, listing
from cobsmith.edits.settle.moves import ClaimMove
from cobsmith.errors import CobsmithError, as_error
from cobsmith.game.live.connect import Session, is_local
from cobsmith.game.settle.moving import Precedents
from cobsmith.game.state.open_game import OpenGame
from cobsmith.limits import Limits
from cobsmith.progress import no_progress
from cobsmith.remedies import Means, by


class ToSend(NamedTuple):
    addon: AddOn
    moves: Sequence[ClaimMove]
    notes: list[Diagnostic]


def as_installed(addon: AddOn, session: Session, limits: Limits) -> ToSend:
    """The game is asked which it is only if some folder has settled this add-on."""
    at, notes = Location(addon.path), []
    settled_in: dict[Path, Precedents] = {}
    for installation in session.possible_installations:
        try:
            precedents = Precedents(OpenGame(installation, limits, no_progress))
        except (CobsmithError, OSError) as error:
            cause = as_error(error).diagnostics[0]
            message = f"whether this was changed to settle a clash is unknown: {cause.message}"
            notes.append(Diagnostic(message, cause.at))
        else:
            if precedents.knows(addon):
                settled_in[installation.root] = precedents
    running = session.installation if settled_in else None
    if running and running.root in settled_in:
        addon, moves = settled_in[running.root].as_installed(addon)
        message = f"as in the installed copy, which was changed to settle a clash: {listing(moves)}"
        note = Diagnostic(message, at, severity=Severity.NOTE)
        return ToSend(addon, moves, [note] if moves else [])
    if settled_in and not running and is_local(session.running.transport):
        message = f"this has been settled in {listing(settled_in)}, which may be the running game"
        raise CobsmithError(message, at, by(Means.GAME_FOLDER, "name the running game's folder"))
    return ToSend(addon, (), notes)
