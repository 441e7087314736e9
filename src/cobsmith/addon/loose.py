"""A script that is a file of its own, and not part of an add-on."""

from functools import cached_property

from cobsmith.addon.script import Script
from cobsmith.caos.analysis.facts import Facts, gather
from cobsmith.caos.classifier import ScriptKey, ScriptRole
from cobsmith.caos.detect import parse_for_any_game
from cobsmith.caos.syntax.parser import parse
from cobsmith.caos.syntax.tree import Program
from cobsmith.diagnostics import Location
from cobsmith.errors import located
from cobsmith.limits import DEFAULT_LIMITS, Limits
from cobsmith.profiles.games import Game


class LooseScript(Script):
    """Its text is as typed, even for C1 and C2. Without `game`, the game is told from the code."""

    def __init__(
        self, text: str, game: Game | None, at: Location, limits: Limits = DEFAULT_LIMITS
    ) -> None:
        self._program: Program | None = None
        if game:
            variant = game.variant
        else:
            with located(at.file):
                self._program = parse_for_any_game(text, limits=limits)
            variant = self._program.variant
        super().__init__(text, ScriptRole.FILE, variant, at, limits)
        self.game = variant.game

    @cached_property
    def source(self) -> str:
        return self.text

    @cached_property
    def events(self) -> tuple[ScriptKey, ...]:
        return tuple(script.key for script in self.facts.scripts)

    @cached_property
    def facts(self) -> Facts:
        with located(self.location.file):
            return gather(self._program or parse(self.text, self.variant, self._limits))
