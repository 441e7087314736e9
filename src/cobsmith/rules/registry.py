"""The list of rules. A rule is a name, a severity, an explanation and one or more checks.

A check is a generator over one kind of subject, and is registered with the `Checks` of that kind.
"""

import inspect
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from typing import Generic, NamedTuple, TypeVar

from cobsmith.addon.addon import AddOn
from cobsmith.addon.agent import Agent
from cobsmith.diagnostics import Severity
from cobsmith.profiles.games import Game
from cobsmith.rules import checks
from cobsmith.rules.claim_index import ClaimIndex
from cobsmith.rules.findings import Fault, Finding, Question
from cobsmith.rules.subjects import Code, File

_Subject = TypeVar("_Subject")
Check = Callable[[_Subject], Iterable[Fault | Question]]

ALL_GAMES = tuple(Game)
PRAY_GAMES = (Game.C3, Game.DS)


class Rule(NamedTuple):
    name: str
    severity: Severity
    """The usual one. A fault may be milder or worse."""
    effect: str
    """What the player will see."""
    explanation: str
    games: tuple[Game, ...] = ALL_GAMES
    fixable: bool = False
    compares: bool = False
    """Whether it is about several add-ons together."""
    clash: bool = False
    """Whether it is about two files that want the same thing."""

    def finding(self, fault: Fault) -> Finding:
        return Finding(
            self.name,
            fault.severity or self.severity,
            fault.message,
            tuple(dict.fromkeys([fault.at, *fault.also])),
            self.effect,
            fault.remedy,
            fault.fix is not None,
            fault.excerpt,
            fault.winner,
        )


class Checks(Generic[_Subject]):
    def __init__(self) -> None:
        self._checks: list[tuple[Rule, Check[_Subject]]] = []

    def add(self, rule: Rule) -> Callable[[Check[_Subject]], Check[_Subject]]:
        """A decorator that gives `rule` a further check."""

        def register(check: Check[_Subject]) -> Check[_Subject]:
            self._checks.append((rule, check))
            return check

        return register

    def run(
        self, subject: _Subject, games: Collection[Game] = ALL_GAMES
    ) -> Iterator[tuple[Rule, Fault | Question]]:
        all_rules()
        wanted = set(games)
        for rule, check in self._checks:
            if not wanted.isdisjoint(rule.games):
                for outcome in check(subject):
                    yield rule, outcome


ADDONS = Checks[AddOn]()
AGENTS = Checks[Agent]()
CODE = Checks[Code]()
FILES = Checks[File]()
INDEXES = Checks[ClaimIndex]()

_RULES: dict[str, Rule] = {}


def declare(
    name: str,
    severity: Severity,
    *,
    effect: str,
    explanation: str,
    games: tuple[Game, ...] = ALL_GAMES,
    fixable: bool = False,
    compares: bool = False,
    clash: bool = False,
) -> Rule:
    """A rule whose checks are added later, or are run by another layer."""
    explanation = inspect.cleandoc(explanation)
    _RULES[name] = Rule(name, severity, effect, explanation, games, fixable, compares, clash)
    return _RULES[name]


def rule(
    name: str,
    severity: Severity,
    *,
    on: Checks[_Subject],
    effect: str,
    games: tuple[Game, ...] = ALL_GAMES,
    fixable: bool = False,
    clash: bool = False,
) -> Callable[[Check[_Subject]], Rule]:
    """Make a rule of a check. Its docstring is the explanation that users read."""

    def register(check: Check[_Subject]) -> Rule:
        declared = declare(
            name,
            severity,
            effect=effect,
            explanation=check.__doc__ or "",
            games=games,
            fixable=fixable,
            compares=on is INDEXES,
            clash=clash,
        )
        on.add(declared)(check)
        return declared

    return register


@cache
def all_rules() -> dict[str, Rule]:
    """By name. Those of this package are loaded here; a higher layer's appear once imported."""
    for topic in iter_modules(checks.__path__):
        import_module(f"{checks.__name__}.{topic.name}")
    return _RULES


def is_clash(finding: Finding) -> bool:
    """Whether two files contend for something, as opposed to a fault of one file or a note."""
    between_files = len({at.file for at in finding.locations}) > 1
    is_serious = finding.severity is not Severity.NOTE
    return all_rules()[finding.rule].clash and between_files and is_serious
