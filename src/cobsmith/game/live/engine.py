"""A game that has answered, and the evidence that it did what it was asked.

Silence is no evidence. Code that is run prints marks, and an event script that the game takes
without a word is read back. Creatures 1 and 2 allow neither, so their scripts are only ever sent.
"""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple, Self

from cobsmith.addon.agent import Dependency
from cobsmith.caos.classifier import Classifier, ScriptKey
from cobsmith.caos.syntax.lexer import Tokens
from cobsmith.diagnostics import NOWHERE, Diagnostic, Location, Severity
from cobsmith.errors import CobsmithError
from cobsmith.formats.tokens import quoted
from cobsmith.game.live.engine_errors import OPENC2E_ERROR, is_error, locate_error, one_line
from cobsmith.game.live.marks import mark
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

_STORED = "OK"
"""The Windows engine's reply to an event script that it has taken."""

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


class Performed(NamedTuple):
    output: str
    """What the scripts printed."""
    doubts: list[Diagnostic]
    """Why it is not known that every script worked. Empty if the game showed that they did."""


class RunningGame:
    def __init__(self, transport: Transport, game: Game) -> None:
        self.transport = transport
        self.game = game

    @classmethod
    def find(cls, transports: Iterable[Transport], games: Sequence[Game]) -> Self:
        """The game on the first route that answers. Unless it gives its name, it is `games[0]`."""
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

    def perform(self, steps: Iterable[Step]) -> Performed:
        """Send each script in turn, stopping at the first error."""
        printed, doubts = [], []
        for step in steps:
            request = step.request
            reply = self._send(request)
            if reply.failed:
                error = EngineError(reply.text)
                error.diagnostics = [locate_error(reply.text, step)]
                raise error
            if doubt := self._doubt(step, reply):
                doubts.append(doubt)
            if not request.event:
                printed.append(reply.text.removesuffix("\n"))
        return Performed("\n".join(filter(None, printed)), list(dict.fromkeys(doubts)))

    def reload_catalogues(self) -> None:
        reply = self._send(Request("reaf"))
        if reply.failed:
            raise EngineError(
                f"the game cannot load its catalogues: {one_line(reply.text)}",
                remedy="correct the catalogue and inject again, or uninstall the agent's files; "
                "the game will not start with a faulty catalogue",
            )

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

    def objects_of(self, classifier: Classifier) -> int | None:
        """How many such objects are in the world. None if the game does not say."""
        answer = "" if self.game.is_classic else self._ask(f"outv totl {classifier}")
        return int(answer) if re.fullmatch("[0-9]{1,9}", answer) else None

    def _doubt(self, step: Step, reply: Reply) -> Diagnostic | None:
        """Why a reply with no error does not show that the script worked."""
        code, key = step.request.code, step.request.event
        if self.game.is_classic:
            return _unconfirmed(f"{self.game.profile.title} does not say whether a script worked")
        if key is None and not mark(code, self.game.variant).shows_end:
            message = "this script takes over the output, so the game cannot show that it finished"
            return _unconfirmed(message, step.location)
        if key is None or reply.text.strip() == _STORED or self._reads_back(key, step):
            return None
        return _unconfirmed("the game cannot show which version of an event script it has")

    def _reads_back(self, key: ScriptKey, step: Step) -> bool:
        """Whether the game shows that it has the script. Raises if it shows that it has not.

        Over TCP, a release engine is silent even when it keeps the old script.
        """
        source = self._send(Request(f"outs sorc {key}"))
        if not source.failed:
            if self._is_same_code(source.text, step.request.code):
                return True
            if source.text.strip():
                raise EngineError(
                    f"the game kept its old script {key}, as it does while that is running",
                    step.location,
                    "eject the agent first, or inject again when the script has ended",
                )
        # openc2e has no source to show, but it does report every script that it refuses.
        is_openc2e = source.text.startswith(OPENC2E_ERROR)
        found = self._ask(f"outv sorq {key}")
        if found == "0" or (source.failed and not is_openc2e):
            raise EngineError(
                f"the game did not store the script {key}, and gave no reason",
                step.location,
                "check the script for mistakes",
            )
        return is_openc2e and found == "1"

    def _is_same_code(self, stored: str, sent: str) -> bool:
        def words(code: str) -> list[str]:
            tokens = Tokens(SourceText(code), self.game.variant, stored=False)
            return [text for text in tokens.texts if text not in ("", "endm")]

        # Docking Station's loader may drop what is not ASCII.
        return words(stored) in (words(sent), words(sent.encode("ascii", "ignore").decode()))

    def _ask(self, code: str) -> str:
        """The answer is empty if the game does not know the question."""
        reply = self._send(Request(code))
        return "" if reply.failed else reply.text.strip()

    def _send(self, request: Request) -> Reply:
        if self.game.is_classic:
            reply = self.transport.send(request)
            return reply._replace(failed=reply.failed or is_error(reply.text))
        if request.event:
            # Storing a script prints nothing else unless it fails, and a bridge gives no status.
            reply = self.transport.send(request)
            return reply._replace(failed=reply.failed or reply.text.strip() not in ("", _STORED))
        marked = mark(request.code, self.game.variant)
        reply = self.transport.send(Request(marked.text))
        if not (reply.text or reply.failed):
            raise GameSilentError(
                f"{self.transport}: the connection closed without an answer",
                remedy="see whether the game is still running, and on this port",
            )
        return marked.read(reply)


def _unconfirmed(message: str, at: Location = NOWHERE) -> Diagnostic:
    return Diagnostic(message, at, "look in the game", Severity.NOTE)
