"""What rules look at besides the model: an agent and a loose script alike, and any one file."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import takewhile
from pathlib import PurePath
from typing import NamedTuple, Protocol, TypeVar

from cobsmith.addon.addon import AddOn
from cobsmith.addon.agent import Agent
from cobsmith.addon.loose import LooseScript
from cobsmith.addon.script import Script
from cobsmith.caos.analysis.facts import Facts
from cobsmith.caos.classifier import Classifier, ScriptKey, ScriptRole
from cobsmith.caos.flow.analysis import Analysis, analyse, uncompilable_scripts
from cobsmith.caos.flow.knowledge import TracedScript
from cobsmith.caos.flow.trace import Cause, RiskKind
from cobsmith.caos.syntax.tree import Call, ScriptSlice
from cobsmith.diagnostics import Location
from cobsmith.edits.remover import Footprint
from cobsmith.profiles.games import Game, Variant
from cobsmith.profiles.stock import Stock
from cobsmith.rules.findings import EditScript, Fault
from cobsmith.sourcetext import SourceText


class _Fact(Protocol):
    @property
    def role(self) -> ScriptRole: ...

    @property
    def offset(self) -> int: ...


_F = TypeVar("_F", bound=_Fact)


class Bundle:
    """What is true of a whole add-on, worked out once for all its agents."""

    def __init__(self, addon: AddOn | None = None) -> None:
        self._agents = addon.agents if addon else ()
        assets = addon.assets if addon else ()
        self.games = addon.games if addon else ()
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


class Code:
    """The scripts that go into a world together: an agent's, or those of one loose file."""

    def __init__(
        self,
        game: Game,
        scripts: tuple[Script, ...],
        removers: tuple[Script, ...],
        agent: Agent | None = None,
        bundle: Bundle | None = None,
    ) -> None:
        self.game = game
        self.scripts = scripts
        self.removers = removers
        """A loose file with an `rscr` is here as well as in `scripts`."""
        self.agent = agent
        self.bundle = bundle or Bundle()

    @classmethod
    def of_addon(cls, addon: AddOn) -> list["Code"]:
        bundle = Bundle(addon)
        return [cls(a.game, a.scripts, a.removers, a, bundle) for a in addon.agents]

    @classmethod
    def of_script(cls, script: LooseScript) -> "Code":
        removes = any(s.role is ScriptRole.REMOVE for s in script.facts.program.scripts)
        return cls(script.game, (script,), (script,) if removes else ())

    @cached_property
    def variant(self) -> Variant:
        """A loose script may be for Creatures Village, whose `game` is Creatures 3."""
        return next((script.variant for script in self.everything), self.game.variant)

    @cached_property
    def stock(self) -> Stock:
        if self.agent is None:
            return Stock.of(self.variant)
        return Stock(self.agent.games, may_be_docked=Game.DS in self.bundle.games)

    @cached_property
    def everything(self) -> list[Script]:
        return list(dict.fromkeys((*self.scripts, *self.removers)))

    @cached_property
    def footprint(self) -> Footprint:
        return Footprint.of(self.scripts)

    @cached_property
    def scripted(self) -> set[Classifier]:
        return {script.classifier for script in self.footprint.installed}

    @cached_property
    def analysis(self) -> Analysis:
        """What the scripts do as they run."""
        traced, uncompilable = [], set[ScriptSlice]()
        for script in self.everything:
            facts = script.facts
            uncompilable.update(uncompilable_scripts(facts.program))
            for each in self._run_by_the_game(script):
                is_removal = script.role is ScriptRole.REMOVE and each.role is ScriptRole.INSTALL
                traced.append(
                    TracedScript(
                        each, ScriptRole.REMOVE if is_removal else each.role, facts.trace(each)
                    )
                )
        uncompilable &= {each.script for each in traced}
        return analyse(self.variant, traced, uncompilable)

    def _run_by_the_game(self, script: Script) -> Iterable[ScriptSlice]:
        """An injector never reads past the `rscr` of an agent's script."""
        slices = script.facts.program.scripts
        if self.agent and script.role is ScriptRole.FILE:
            return takewhile(lambda each: each.role is not ScriptRole.REMOVE, slices)
        return slices

    def faults(self, kind: RiskKind) -> Iterator[Fault]:
        for risk in self.analysis.risks:
            if risk.kind is kind:
                script, at = self._script_of(risk.call), self.locate(risk.call)
                reason, also = self.explain(risk.cause, at)
                yield Fault(
                    risk.message + reason,
                    at,
                    risk.remedy,
                    risk.severity,
                    also,
                    EditScript(script, risk.fix) if risk.fix else None,
                    excerpt_at(script, risk.call.start),
                )

    def explain(self, cause: Cause | None, fault: Location) -> tuple[str, list[Location]]:
        """The end of a message that names its cause, and the place of the cause."""
        if cause is None:
            return "", []
        at = self.locate(cause.call)
        line = f"line {at.line}"
        if at.file != fault.file:
            line += f" of {PurePath(at.file or '').name}"
        elif at.part != fault.part:
            line += f" of {at.part}"
        return f': "{cause.call.name}" on {line} {cause.words}', [at]

    def locate(self, call: Call) -> Location:
        return self._script_of(call).locate(call.start)

    def _script_of(self, call: Call) -> Script:
        return self._by_source[call.source]

    @cached_property
    def _by_source(self) -> dict[SourceText, Script]:
        return {script.facts.program.source: script for script in self.everything}

    def in_play(self, pick: Callable[[Facts], Iterable[_F]]) -> Iterator[tuple[_F, Location]]:
        """The facts of one kind in install code and event scripts, each with its place."""
        for script in self.scripts:
            for fact in pick(script.facts):
                if fact.role is not ScriptRole.REMOVE:
                    yield fact, script.locate(fact.offset)

    def in_removal(self, pick: Callable[[Facts], Iterable[_F]]) -> Iterator[tuple[_F, Location]]:
        for script in self.removers:
            for fact in pick(script.facts):
                if script.role is ScriptRole.REMOVE or fact.role is ScriptRole.REMOVE:
                    yield fact, script.locate(fact.offset)


def excerpt_at(script: Script, offset: int) -> str | None:
    """The line at `offset`, unless it was typed otherwise, as in a COB or a quoted tag."""
    program = script.facts.program
    position = program.source.position(offset)
    is_as_typed = position.column == script.locate(offset).column and not program.stored
    return program.source.line(position.line) if is_as_typed else None


class File(NamedTuple):
    """A file in an add-on or on its own."""

    name: str
    location: Location
    read: Callable[[], bytes]
    games: tuple[Game, ...]
    """The games that will read the file, as far as is known."""
