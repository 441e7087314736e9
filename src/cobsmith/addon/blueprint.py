"""A saved wiring of gadgets. It is an ordinary agent, whose script sets a hundred variables.

The layout comes from a description of the game's export script; no real file was checked.
"""

import re
from itertools import takewhile
from typing import ClassVar

from cobsmith.addon.games import Game
from cobsmith.addon.pray_agent import PrayAgent
from cobsmith.caos.classifier import Classifier
from cobsmith.codepage import readable

_CREATION = re.compile(r"new:\s+(?:simp|comp)\s+1\s+1\s+100\s", re.IGNORECASE)
_ASSIGNMENT = re.compile(
    r'\bset[vs]\s+avar\s+targ\s+([0-9]{1,2})\s+(?:"((?:[^"\\]|\\.)*+)"|([0-9]{1,9})\b)',
    re.IGNORECASE,
)
_TITLE = 98
_GADGETS = range(50, _TITLE, 4)


def is_blueprint_script(text: str) -> bool:
    return bool(_CREATION.search(text) and _ASSIGNMENT.search(text))


class Blueprint(PrayAgent):
    kind: ClassVar[str] = "blueprint"

    @property
    def games(self) -> tuple[Game, ...]:
        return (Game.C3, Game.DS)

    @property
    def title(self) -> str:
        return str(self._variables().get(_TITLE) or self.name)

    @property
    def gadgets(self) -> tuple[Classifier, ...]:
        """What it connects."""
        numbers = {n: value for n, value in self._variables().items() if isinstance(value, int)}
        slots = (Classifier(*(numbers.get(n + i, 0) for i in range(3))) for n in _GADGETS)
        return tuple(takewhile(any, slots))

    @property
    def particulars(self) -> dict[str, str]:
        return {"Blueprint of": self.title, "Gadgets": ", ".join(map(str, self.gadgets))}

    def _variables(self) -> dict[int, int | str]:
        assignments = _ASSIGNMENT.findall(self.tags.text("Script 1") or "")
        return {
            int(variable): int(number) if number else readable(re.sub(r"\\(.)", r"\1", text))
            for variable, text, number in assignments
        }
