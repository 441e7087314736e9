"""What rules look at besides the model: an agent and a loose script alike, and any one file."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol, TypeVar

from cobsmith.addon.agent import Agent
from cobsmith.addon.games import Game
from cobsmith.addon.loose import LooseScript
from cobsmith.addon.script import Script, ScriptRole
from cobsmith.caos.records import Facts
from cobsmith.caos.syntax import Position, SectionKind
from cobsmith.diagnostics import Location
from cobsmith.edits.remover import Footprint


class _Fact(Protocol):
    @property
    def section(self) -> SectionKind: ...

    @property
    def position(self) -> Position: ...


_F = TypeVar("_F", bound=_Fact)


@dataclass(frozen=True)
class Code:
    """The scripts that go into a world together: an agent's, or those of one loose file."""

    game: Game
    scripts: tuple[Script, ...]
    removers: tuple[Script, ...]
    """A loose file with an `rscr` is here as well as in `scripts`."""
    agent: Agent | None = None

    @classmethod
    def of_agent(cls, agent: Agent) -> "Code":
        return cls(agent.game, agent.scripts, agent.removers, agent)

    @classmethod
    def of_script(cls, script: LooseScript) -> "Code":
        removes = any(s.kind is SectionKind.REMOVE for s in script.facts.program.sections)
        return cls(script.game, (script,), (script,) if removes else ())

    @property
    def everything(self) -> list[Script]:
        return list(dict.fromkeys((*self.scripts, *self.removers)))

    @cached_property
    def footprint(self) -> Footprint:
        return Footprint.of(self.scripts)

    def in_play(self, pick: Callable[[Facts], Iterable[_F]]) -> Iterator[tuple[_F, Location]]:
        """The facts of one kind in install code and event scripts, each with its place."""
        for script in self.scripts:
            for fact in pick(script.facts):
                if fact.section is not SectionKind.REMOVE:
                    yield fact, script.locate(fact.position.offset)

    def in_removal(self, pick: Callable[[Facts], Iterable[_F]]) -> Iterator[tuple[_F, Location]]:
        for script in self.removers:
            for fact in pick(script.facts):
                if script.role is ScriptRole.REMOVE or fact.section is SectionKind.REMOVE:
                    yield fact, script.locate(fact.position.offset)


class File(NamedTuple):
    """A file in an add-on or on its own."""

    name: str
    location: Location
    read: Callable[[], bytes]
    games: tuple[Game, ...]
    """Those that will read it, as far as is known."""
