"""The limits that the Injectors of Creatures 1 and 2 put on an agent.

An Injector counts in memory and does not rewrite the COB. Each run of cobsmith is a new process, so
its counts are kept in the user's data folder, until the agent is ejected.
"""

import json
import time
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple

from cobsmith.addon.agent import Agent
from cobsmith.addon.script import Script
from cobsmith.caos.classifier import ScriptRole
from cobsmith.diagnostics import Diagnostic, Severity, count
from cobsmith.errors import CobsmithError
from cobsmith.files.atomic import write_file
from cobsmith.files.digests import digest_of
from cobsmith.files.home import data_folder
from cobsmith.profiles.games import Game
from cobsmith.remedies import Means, by, joined

ANYWAY = by(Means.INSIST, "send it all the same")

_FORMAT = 1


class _Use(NamedTuple):
    times: int = 0
    last: int = 0
    """In Unix seconds."""


class Allowance:
    def __init__(self, agent: Agent) -> None:
        self._agent = agent
        identity = repr((agent.name, agent.supply, [script.text for script in agent.scripts]))
        self._key = digest_of(identity.encode())
        self._use = _read_uses().get(self._key, _Use())

    @property
    def scripts(self) -> tuple[Script, ...]:
        """What the next injection sends."""
        return self._agent.injection_after(self._use.times)

    @property
    def left(self) -> int | None:
        """None for unlimited."""
        quantity = self._agent.supply.quantity
        if quantity is None:
            return None
        # Sprinkling gives out the whole quantity at once.
        used = quantity if self._use.times and self._agent.tags.get("Sprinkle") else self._use.times
        return max(0, quantity - used)

    def objections(self) -> Iterator[Diagnostic]:
        """An error for each reason that an Injector would refuse the agent."""
        agent, supply = self._agent, self._agent.supply
        if supply.expires and supply.expires < date.today():
            message = f"this expired after {supply.expires}"
            yield Diagnostic(message, agent.locate("Expiry Date"), ANYWAY, Severity.ERROR)
        if self.left == 0 and agent.game is Game.C1:
            message = "there are none left, which the Creatures 1 Injector lets pass"
            yield Diagnostic(message, agent.locate("Quantity"))
        elif self.left == 0:
            refill = ["ejecting it refills the stock"] if self._use.times else []
            at, remedy = agent.locate("Quantity"), joined("; ", *refill, ANYWAY)
            yield Diagnostic("there are none left", at, remedy, Severity.ERROR)
        wait = max(supply.last_used, self._use.last) + supply.reuse_interval - int(time.time())
        if supply.reuse_interval and wait >= 0:
            message = f"this cannot be used again for another {count(wait + 1, 'second')}"
            yield Diagnostic(message, agent.locate("Reuse Interval"), ANYWAY, Severity.ERROR)

    def take(self) -> None:
        supply = self._agent.supply
        installs = sum(script.role is ScriptRole.INSTALL for script in self._agent.scripts)
        if supply.quantity is not None or supply.reuse_interval or installs > 1:
            self._use = _Use(self._use.times + 1, int(time.time()))
            _write_uses(_read_uses() | {self._key: self._use})

    def refill(self) -> None:
        uses = _read_uses()
        if uses.pop(self._key, None):
            _write_uses(uses)


def _uses_file() -> Path:
    return data_folder() / "injections.json"


def _read_document() -> dict[str, Any]:
    """The counts are worth too little to stop for: a file that cannot be read starts them anew."""
    try:
        document = json.loads(_uses_file().read_bytes())
    except (OSError, ValueError, RecursionError):
        return {}
    return document if isinstance(document, dict) else {}


def _read_uses() -> dict[str, _Use]:
    document = _read_document()
    try:
        stored = document["uses"] if document["format"] == _FORMAT else {}
        return {key: _Use(int(use["times"]), int(use["last"])) for key, use in stored.items()}
    except (KeyError, ValueError, TypeError, AttributeError, OverflowError):
        return {}


def _write_uses(uses: dict[str, _Use]) -> None:
    if _read_document().get("format", _FORMAT) != _FORMAT:
        return  # A later release wrote it.
    document = {"format": _FORMAT, "uses": {key: use._asdict() for key, use in uses.items()}}
    # The world has changed already, so the command has not failed.
    with suppress(OSError, CobsmithError):
        write_file(_uses_file(), json.dumps(document).encode())
