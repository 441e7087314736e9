"""What rules look at besides the model: an agent and a loose script alike, and any one file."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, Protocol, TypeVar

from cobsmith.addon.addon import AddOn
from cobsmith.addon.agent import Agent
from cobsmith.addon.loose import LooseScript
from cobsmith.addon.script import Script
from cobsmith.caos.analysis.facts import Facts
from cobsmith.caos.classifier import Classifier, ScriptKey, ScriptRole
from cobsmith.diagnostics import Location
from cobsmith.edits.remover import Footprint
from cobsmith.profiles.games import Game
from cobsmith.sourcetext import Position


class _Fact(Protocol):
    @property
    def role(self) -> ScriptRole: ...

    @property
    def position(self) -> Position: ...


_F = TypeVar("_F", bound=_Fact)


class Bundle:
    """What is true of a whole add-on, worked out once for all its agents."""

    def __init__(self, addon: AddOn | None = None) -> None:
        self._agents = addon.agents if addon else ()
        assets = addon.assets if addon else ()
        self.file_names = {asset.name for asset in assets}
        self.spellings = {name.lower().strip(): name for name in self.file_names}
        self.stems = {name.rpartition(".")[0] for name in self.spellings}
        self.loose_files = {asset.name.lower() for asset in assets if not asset.packed}

    @cached_property
    def with_remover(self) -> dict[tuple[ScriptKey, ...], Agent]:
        """The agents that can be removed, by the scripts that they install."""
        return {agent.events: agent for agent in self._agents if agent.removers}

    @cached_property
    def shared_classifiers(self) -> set[Classifier]:
        """The classifiers that several agents create. An agent's C3 and DS blocks count once."""
        repertoires = {
            frozenset(made.classifier for s in agent.scripts for made in s.facts.created)
            for agent in self._agents
        }
        makers = Counter(classifier for repertoire in repertoires for classifier in repertoire)
        return {classifier for classifier, number in makers.items() if number > 1}


@dataclass(frozen=True)
class Code:
    """The scripts that go into a world together: an agent's, or those of one loose file."""

    game: Game
    scripts: tuple[Script, ...]
    removers: tuple[Script, ...]
    """A loose file with an `rscr` is here as well as in `scripts`."""
    agent: Agent | None = None
    bundle: Bundle = field(default_factory=Bundle)

    @classmethod
    def of_addon(cls, addon: AddOn) -> list["Code"]:
        bundle = Bundle(addon)
        return [cls(a.game, a.scripts, a.removers, a, bundle) for a in addon.agents]

    @classmethod
    def of_script(cls, script: LooseScript) -> "Code":
        removes = any(s.role is ScriptRole.REMOVE for s in script.facts.program.scripts)
        return cls(script.game, (script,), (script,) if removes else ())

    @property
    def everything(self) -> list[Script]:
        return list(dict.fromkeys((*self.scripts, *self.removers)))

    @cached_property
    def footprint(self) -> Footprint:
        return Footprint.of(self.scripts)

    @cached_property
    def scripted(self) -> set[Classifier]:
        return {script.classifier for script in self.footprint.installed}

    def in_play(self, pick: Callable[[Facts], Iterable[_F]]) -> Iterator[tuple[_F, Location]]:
        """The facts of one kind in install code and event scripts, each with its place."""
        for script in self.scripts:
            for fact in pick(script.facts):
                if fact.role is not ScriptRole.REMOVE:
                    yield fact, script.locate(fact.position.offset)

    def in_removal(self, pick: Callable[[Facts], Iterable[_F]]) -> Iterator[tuple[_F, Location]]:
        for script in self.removers:
            for fact in pick(script.facts):
                if script.role is ScriptRole.REMOVE or fact.role is ScriptRole.REMOVE:
                    yield fact, script.locate(fact.position.offset)


class File(NamedTuple):
    """A file in an add-on or on its own."""

    name: str
    location: Location
    read: Callable[[], bytes]
    games: tuple[Game, ...]
    """The games that will read the file, as far as is known."""
