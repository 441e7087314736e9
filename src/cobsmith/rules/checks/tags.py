"""Rules about an agent's tags and fields."""

import re
from collections.abc import Iterator
from datetime import date
from difflib import get_close_matches
from functools import cache, lru_cache

from cobsmith.addon.agent import Agent
from cobsmith.diagnostics import Severity, listing
from cobsmith.profiles.games import Game
from cobsmith.rules.findings import Fault, RenameTag, SetTag
from cobsmith.rules.registry import AGENTS, PRAY_GAMES, rule

_NUMBERED = ("Script", "Dependency", "Dependency Category")
_ESSENTIAL = ("Agent Type", "Dependency Count", "Script Count")
_NUMBERS = (
    *_ESSENTIAL,
    *("Agent Sprite First Image", "Agent Bioenergy Value", "Camera X", "Camera Y", "GB_Category"),
)
_TEXTS = (
    *("Remove script", "Agent Description", "Agent Author"),
    *("Agent Animation File", "Agent Animation Gallery", "Agent Animation String"),
    *("Web URL", "Web Label", "Web Icon", "Web Icon Animation String"),
    *("Genetics File", "Mother Genetic File", "Father Genetic File", "Egg Animation String"),
    *("Egg Glyph File", "Egg Glyph File 2", "Egg Gallery male", "Egg Gallery female"),
)
_KNOWN = (*_NUMBERS, *_TEXTS, "Web Icon Base")
_TRANSLATED = re.compile(r"-[a-z]{2}(-[A-Z]{2})?$")
_LONGEST_NAME = 40


def misspellings(agent: Agent) -> dict[str, str]:
    """Each tag that stands in place of one that the game reads, with the name that was meant."""
    if agent.game not in PRAY_GAMES:
        return {}
    meant = {name: _meant(name) for name in agent.tags if len(name) <= _LONGEST_NAME}
    return {name: right for name, right in meant.items() if right and right not in agent.tags}


@lru_cache(maxsize=1024)
def _meant(name: str) -> str | None:
    if name in _KNOWN or _TRANSLATED.search(name):
        return None
    if numbered := re.fullmatch(r"([^0-9]+)0*([1-9][0-9]*) *", name):
        stem = _closest(numbered[1], (*_NUMBERED, "Egg Glyph File"))
        return stem and f"{stem} {numbered[2]}"
    return _closest(name, _KNOWN)


@lru_cache(maxsize=1024)
def _closest(name: str, choices: tuple[str, ...]) -> str | None:
    by_folded = _by_folded(choices)
    if exact := by_folded.get(_folded(name)):
        return exact
    matches = get_close_matches(_folded(name), by_folded, n=1, cutoff=0.88)
    return by_folded[matches[0]] if matches else None


@cache
def _by_folded(choices: tuple[str, ...]) -> dict[str, str]:
    return {_folded(choice): choice for choice in choices}


def _folded(text: str) -> str:
    return re.sub(r"[\s_]", "", text.lower())


@rule(
    "tag-misspelt",
    Severity.WARNING,
    on=AGENTS,
    games=PRAY_GAMES,
    fixable=True,
    effect="the game does not find the tag: no remove button, picture or text, or no injection",
)
def tag_misspelt(agent: Agent) -> Iterator[Fault]:
    """A tag that the game reads is absent, and another tag has nearly its name.

    Names are compared exactly, so `Remove Script` is never found: the game asks for
    `Remove script`. It is an error where the agent cannot be injected or removed without the tag.
    """
    for name, right in misspellings(agent).items():
        vital = right.startswith((*_ESSENTIAL, *_NUMBERED, "Remove script"))
        yield Fault(
            f'the tag "{name}" should be "{right}"',
            agent.locate(name),
            "rename it",
            Severity.ERROR if vital else None,
            fix=RenameTag(agent, name, right),
        )


@rule(
    "tag-missing",
    Severity.ERROR,
    on=AGENTS,
    games=PRAY_GAMES,
    fixable=True,
    effect="the agent is listed, but injecting it fails",
)
def tag_missing(agent: Agent) -> Iterator[Fault]:
    """A tag that the game needs is absent, or is a number where it wants text or the reverse.

    Every agent needs `Agent Type`, `Dependency Count` and `Script Count`, even as 0. An egg needs
    the first two and `Genetics File`. A tag of the wrong kind that the agent can do without is a
    warning, as is an empty name.
    """
    tags, meant = agent.tags, set(misspellings(agent).values())
    values = {"Agent Type": 0, "Dependency Count": len(agent.dependencies)}
    if agent.kind == "agent":
        values["Script Count"] = len(agent.scripts)
    elif not {"Genetics File", "Mother Genetic File"} & {*tags, *meant}:
        yield Fault('there is no "Genetics File"', agent.locate(), "name the egg's genome in it")
    if not agent.name.strip():
        remedy = "give it a name, by which the player can pick it"
        yield Fault("this agent has no name", agent.locate(), remedy, Severity.WARNING)
    for name, value in values.items():
        if name not in tags and name not in meant:
            fix = SetTag(agent, name, value)
            yield Fault(f'there is no "{name}"', agent.locate(), f"add it as {value}", fix=fix)
    for names, read, wanted in ((_NUMBERS, tags.number, "a number"), (_TEXTS, tags.text, "text")):
        for name in names:
            if name in tags and read(name) is None:
                yield Fault(
                    f'"{name}" must be {wanted}, or the game does not see it',
                    agent.locate(name),
                    "put it in quotes" if wanted == "text" else "write it without quotes",
                    None if name in values else Severity.WARNING,
                )


@rule(
    "script-count",
    Severity.ERROR,
    on=AGENTS,
    games=PRAY_GAMES,
    effect="injecting fails, or leaves out part of the agent",
)
def script_count(agent: Agent) -> Iterator[Fault]:
    """`Script Count` does not agree with the `Script n` tags, which must be numbered from 1."""
    declared = agent.tags.number("Script Count")
    if declared is None or agent.kind != "agent":
        return
    texts = [name for name in agent.tags if agent.tags.text(name) is not None]
    names = (re.fullmatch("Script ([1-9][0-9]{0,8})", n) for n in texts)
    meant = (re.fullmatch("Script ([0-9]+)", n) for n in misspellings(agent).values())
    numbers = sorted({int(found[1]) for found in (*names, *meant) if found})
    at, remedy = agent.locate("Script Count"), f"number them from 1, and set it to {len(numbers)}"
    if sum(number <= declared for number in numbers) < declared:
        message = f"Script Count is {declared}, but there is no Script {first_gap(numbers)}"
        yield Fault(message, at, remedy)
    elif beyond := [number for number in numbers if number > declared]:
        message = f"Script Count is {declared}, so the game never runs Script {listing(beyond)}"
        yield Fault(message, at, remedy)


def first_gap(numbers: list[int]) -> int:
    """The first number from 1 that a sorted list lacks."""
    return next((n for n, number in enumerate(numbers, 1) if n != number), len(numbers) + 1)


@rule(
    "expired",
    Severity.ERROR,
    on=AGENTS,
    games=(Game.C1, Game.C2),
    effect="the Injector lists it, but refuses to inject it",
)
def expired(agent: Agent) -> Iterator[Fault]:
    """A COB is past its expiry date, or its quantity is 0.

    The Creatures 1 Injector of the Community Edition still injects at quantity 0, so there that is
    a warning.
    """
    supply, how = agent.supply, "unpack it, {} in cobsmith.toml, and build it again"
    if supply.expires and supply.expires < date.today():
        message = f"it expired on {supply.expires}"
        yield Fault(message, agent.locate("Expiry Date"), how.format("delete the expiry date"))
    if supply.quantity == 0:
        severity = Severity.WARNING if agent.game is Game.C1 else None
        remedy = how.format("raise the quantity")
        yield Fault("it is out of stock", agent.locate("Quantity"), remedy, severity)
