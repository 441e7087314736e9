"""What goes into a world in one go: an agent, or a loose .cos file. And choosing among several."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from cobsmith.addon.addon import AddOn
from cobsmith.addon.agent import Agent
from cobsmith.addon.loose import LooseScript
from cobsmith.addon.script import Script
from cobsmith.caos.classifier import ScriptRole
from cobsmith.diagnostics import Location, did_you_mean
from cobsmith.errors import CobsmithError, SourceError
from cobsmith.formats.typed_text import TypedText
from cobsmith.limits import Limits
from cobsmith.profiles.games import Game
from cobsmith.remedies import Means, by
from cobsmith.sources.caos2cob.scripts import one_script, read_scripts
from cobsmith.sourcetext import LINE_END


class Payload(NamedTuple):
    name: str
    games: tuple[Game, ...]
    """The games that it is meant for."""
    scripts: tuple[Script, ...]
    removers: tuple[Script, ...]
    location: Location
    agent: Agent | None = None
    folder: Path | None = None
    """Where it lies, if its sprites and sounds may lie beside it."""

    @property
    def generation(self) -> int:
        return self.games[0].profile.generation


def payloads_of(addon: AddOn, folder: Path | None = None) -> list[Payload]:
    """A payload for each agent that has scripts. Only a C1 COB keeps its files in its `folder`."""
    folder = folder if addon.generation == 1 else None
    payloads = [
        Payload(
            a.name.strip() or addon.file_name, a.games, a.scripts, a.removers, a.location, a, folder
        )
        for a in addon.agents
        if a.scripts or a.removers
    ]
    if not payloads:
        remedy = "install it, and then use it from inside the game" if addon.items else None
        raise CobsmithError("this has no scripts to send to a game", Location(addon.path), remedy)
    return payloads


def script_payload(text: str, path: Path, game: Game | None, limits: Limits) -> Payload:
    """A .cos file. Without `game`, its code tells which generation it is for."""
    at = Location(str(path))
    # The loader would drop a last line that has no line end.
    script = LooseScript(LINE_END.sub("\n", text) + "\n", game, at, limits)
    if not script.facts.program.commands:
        raise CobsmithError("there is no CAOS in this file", at)
    if not script.variant.is_classic:
        return Payload(path.name, (Game.DS, Game.C3), (script,), (), at, None, path.parent)
    source = TypedText(script.text, at.file)
    by_role: defaultdict[ScriptRole, list[Script]] = defaultdict(list)
    for each, code in read_scripts(source, script.variant, limits):
        role, stored = each.role, one_script([code])
        by_role[role].append(Script(stored.text, role, script.variant, at, limits, stored))
    if source.problems:
        raise SourceError(source.problems)
    scripts = (*by_role[ScriptRole.EVENT], *by_role[ScriptRole.INSTALL])
    removers = tuple(by_role[ScriptRole.REMOVE])
    return Payload(path.name, (script.game,), scripts, removers, at, None, path.parent)


def fit_for(game: Game, payloads: Sequence[Payload]) -> list[Payload]:
    """The payloads for `game`, or all the payloads if no payload is for it.

    Companions that only remove or configure another agent are left out.
    """
    suited = [payload for payload in payloads if game in payload.games] or list(payloads)
    # Of two blocks with one name, the game sees the last.
    suited = list({payload.name: payload for payload in suited}.values())
    return [c for c in suited if c.agent is None or c.agent.classifiers] or suited


def choose(game: Game, payloads: Sequence[Payload], names: Sequence[str]) -> list[Payload]:
    """The payloads that the user named, or else the only payload that can be meant."""
    if names:
        return [_named(name, game, payloads) for name in names]
    candidates = fit_for(game, payloads)
    if len(candidates) > 1:
        choices = ", ".join(f'"{payload.name}"' for payload in candidates)
        raise CobsmithError(
            f"this holds several agents: {choices}",
            Location(candidates[0].location.file),
            by(Means.AGENT, "choose"),
        )
    return candidates


def _named(name: str, game: Game, payloads: Sequence[Payload]) -> Payload:
    found = [payload for payload in payloads if payload.name.casefold() == name.strip().casefold()]
    if not found:
        names = [payload.name for payload in payloads]
        raise CobsmithError(
            f'there is no agent named "{name}" with scripts',
            Location(payloads[0].location.file),
            did_you_mean(name, names) or f"there are: {', '.join(names)}",
        )
    return fit_for(game, found)[-1]
