"""A game that has answered, and how to tell whether it did what it was asked.

Some routes give no status, so code for Creatures 3 and Docking Station is sent between two commands
that each print a mark. The first shows that it compiled, and the second that it ran to its end.
"""

import re
from collections.abc import Iterable, Sequence
from typing import Self

from cobsmith.addon.agent import Dependency
from cobsmith.caos.classifier import Classifier, ScriptKey
from cobsmith.caos.syntax.lexer import Tokens
from cobsmith.errors import CobsmithError
from cobsmith.formats.tokens import quoted
from cobsmith.game.live.engine_errors import FAULT_MARK, locate_error
from cobsmith.game.live.requests import Step
from cobsmith.game.live.transports.base import (
    GameAbsentError,
    GameSilentError,
    Reply,
    Request,
    Transport,
)
from cobsmith.profiles.games import Game
from cobsmith.remedies import Means, by, joined
from cobsmith.sourcetext import SourceText

_BEGUN = "<cobsmith>"
_ENDED = "</cobsmith>"
_OPENING = f'outs "{_BEGUN}"'
_CLOSING = f'outs "{_ENDED}"'

_START_MODERN = joined(
    "; ",
    "start the game and load a world; under Wine or Proton, also run a CPX server in its prefix",
    by(Means.ADDRESS, "say where else to look"),
    by(Means.TRANSPORT, "choose the connection"),
)
_START_CLASSIC = joined(
    "; ",
    "start the game first; under Wine, run cobsmith in the same prefix",
    by(Means.ADDRESS, "say where openc2e listens"),
)


class EngineError(CobsmithError):
    """The game refused a script, or stopped in the middle of one."""


class RunningGame:
    def __init__(self, transport: Transport, game: Game) -> None:
        self.transport = transport
        self.game = game

    @classmethod
    def find(cls, transports: Iterable[Transport], games: Sequence[Game]) -> Self:
        """The game on the first route that answers. By default it is the first of `games`."""
        absences = []
        classic = games[0].is_classic
        for transport in transports:
            running = cls(transport, games[0])
            try:
                name = running._ask("dde: putv 1,endm" if classic else "outs gnam")
            except GameAbsentError as error:
                absences.append(error.diagnostics[0].message)
                continue
            named = (game for game in (Game.DS, Game.C3) if game.profile.title in name)
            return cls(transport, next(named, games[0]))
        raise GameAbsentError(
            f"no running game was found ({'; '.join(absences)})",
            remedy=_START_CLASSIC if classic else _START_MODERN,
        )

    def perform(self, steps: Iterable[Step]) -> str:
        """Send each script in turn, stopping at the first error. Returns what they printed."""
        printed = []
        for step in steps:
            reply = self._send(step.request)
            if reply.failed:
                error = EngineError(reply.text)
                error.diagnostics = [locate_error(reply.text, step)]
                raise error
            printed.append(reply.text.removesuffix("\n"))
        return "\n".join(filter(None, printed))

    def has_selected_creature(self) -> bool:
        """Creatures 1 and 2. True unless the game plainly says no."""
        return self._ask("dde: putv norn,endm").strip("|") != "0"

    def lacks(self, dependencies: Sequence[Dependency]) -> list[Dependency]:
        """Have the game unpack the files from its installed agents, and return the rest."""
        if dependencies:
            self._ask("pray refr")
        return [
            dependency
            for dependency in dependencies
            if self._ask(f"outv pray file {quoted(dependency.name)} {dependency.category} 1") == "1"
        ]

    def scripts_of(self, classifier: Classifier) -> list[ScriptKey]:
        """The event scripts that the game holds. Creatures 1 and 2 cannot say."""
        if self.game.is_classic:
            return []
        numbers = re.findall(r"\b[0-9]{1,9}\b", self._ask(f"gids spcs {classifier}"))
        return [ScriptKey(*classifier, int(number)) for number in numbers]

    def _ask(self, code: str) -> str:
        """The answer is empty if the game does not know the question."""
        reply = self._send(Request(code))
        return "" if reply.failed else reply.text.strip()

    def _send(self, request: Request) -> Reply:
        if self.game.is_classic or request.event:
            reply = self.transport.send(request)
            return reply._replace(failed=reply.failed or FAULT_MARK in reply.text)
        reply = self.transport.send(Request(f"{_OPENING} {request.code} {_CLOSING}"))
        if not (reply.text or reply.failed):
            raise GameSilentError(
                f"{self.transport}: the connection closed without an answer",
                remedy="see whether the game is still running, and on this port",
            )
        begun, ended = reply.text.startswith(_BEGUN), reply.text.rstrip().endswith(_ENDED)
        unfaulted = begun and FAULT_MARK not in reply.text
        succeeded = ended or (unfaulted and self._may_end_early(request.code))
        text = reply.text
        for ours in (_OPENING, _CLOSING, _BEGUN, _ENDED):
            text = text.replace(ours, "")
        return Reply(text, failed=reply.failed or not succeeded)

    def _may_end_early(self, code: str) -> bool:
        """Reaching a subroutine stops a script too, and a comment hides the rest of the code."""
        tokens = Tokens(SourceText(code), self.game.variant, stored=False)
        return bool(tokens.comments) or any(t.text.lower() in ("stop", "subr") for t in tokens)
