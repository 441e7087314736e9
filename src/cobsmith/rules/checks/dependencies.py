"""Rules about the list of files that the game installs before it runs an agent's scripts."""

from collections.abc import Iterable, Iterator
from functools import partial

from cobsmith.addon.agent import Agent, Dependency
from cobsmith.claims.records import ClaimKind, key
from cobsmith.diagnostics import Location, Severity, listing
from cobsmith.profiles.games import Folder, Game
from cobsmith.profiles.stock import Presence, Stock
from cobsmith.rules.checks.tags import first_gap, misspellings
from cobsmith.rules.claim_index import Surroundings
from cobsmith.rules.findings import Fault, Question, SetTag, listed
from cobsmith.rules.registry import AGENTS, CODE, PRAY_GAMES, rule
from cobsmith.rules.subjects import Code

_GAMES = (Game.C2, *PRAY_GAMES)
_SPRITE_FOLDERS = {Folder.IMAGES, Folder.OVERLAY_DATA}


@rule(
    "dependency-count",
    Severity.ERROR,
    on=CODE,
    games=PRAY_GAMES,
    fixable=True,
    effect="injecting fails, or a sprite, sound or help text is missing",
)
def dependency_count(code: Code) -> Iterator[Fault]:
    """`Dependency Count` does not agree with the list of dependencies.

    The game installs only that many and ignores the rest, and it gives up if one is absent. Where
    the ignored files are installed anyway or are not packed, this is a warning.
    """
    if (agent := code.agent) is None:
        return
    declared, entries = agent.declared_dependency_count, agent.dependencies
    if any(name.startswith("Dependency") for name in misspellings(agent).values()):
        return
    numbers, at = [each.number for each in entries], agent.locate("Dependency Count")
    in_order = first_gap(numbers) > len(numbers)
    remedy = f"set it to {len(entries)}" if in_order else "number them from 1, without gaps"
    fix = SetTag(agent, "Dependency Count", len(entries)) if in_order else None
    if len(agent.declared_dependencies) < declared:
        message = f"Dependency Count is {declared}, but there is no Dependency {first_gap(numbers)}"
        yield Fault(message, at, remedy, fix=fix)
    elif beyond := entries[declared:]:
        installed = {each.name for each in entries[:declared]} | agent.preview_files
        packed = [each.name for each in beyond if each.name in code.bundle.file_names]
        if len(packed) < len(beyond):
            remedy = f"pack those that the game lacks, then {remedy}"
        yield Fault(
            f"Dependency Count is {declared}, so the game ignores "
            + listing(each.name for each in beyond),
            at,
            remedy,
            Severity.WARNING if installed.issuperset(packed) else None,
            also=[each.location for each in beyond],
            # Counting a file that is nowhere would stop an agent that works today.
            fix=fix if len(packed) == len(beyond) else None,
        )


@rule(
    "dependency-category",
    Severity.ERROR,
    on=AGENTS,
    games=_GAMES,
    fixable=True,
    effect="injecting fails, or the file lands in a folder where the game never looks for it",
)
def dependency_category(agent: Agent) -> Iterator[Fault]:
    """A dependency has no category, one that the game refuses, or one for the wrong folder.

    The category alone decides where a file goes, whatever its extension. A sprite in the wrong
    folder is only a warning if it is also the agent's picture, which the injector puts in Images.
    """
    profile, meant = agent.game.profile, set(misspellings(agent).values())
    for each in agent.declared_dependencies:
        tag, right = f"Dependency Category {each.number}", profile.category_for(each.name)
        if tag not in meant and (message := _miscategorised(each, agent)):
            in_tags = agent.game in PRAY_GAMES and tag in agent.tags
            yield Fault(
                message,
                agent.locate(tag) if in_tags else each.location,
                None if right is None else f"set its category to {right}",
                Severity.WARNING if each.folder and each.name in agent.preview_files else None,
                fix=None if right is None else SetTag(agent, tag, right),
            )


def _miscategorised(dependency: Dependency, agent: Agent) -> str | None:
    name, category, folder = dependency.name, dependency.category, dependency.folder
    if category is None:
        return f"{name} has no category"
    for game in agent.games:
        if category not in game.profile.categories:
            return f"{name} has category {category}, which {game.profile.title} refuses"
    right = agent.game.profile.folder_for(name)
    if folder is None or right in (None, folder) or agent.game.profile.category_for(name) is None:
        return None
    if folder is Folder.OVERLAY_DATA and right in _SPRITE_FOLDERS:
        return None  # Clothing need not follow the naming custom.
    return f"{name} goes to {folder.value}, but the game looks for it in {right and right.value}"


@rule(
    "dependency-missing",
    Severity.WARNING,
    on=CODE,
    games=_GAMES,
    effect="injecting fails unless the player already has the file",
)
def dependency_missing(code: Code) -> Iterator[Fault | Question]:
    """An agent depends on a file that is not packed with it.

    That is normal for a file that comes with the game. Any other file is a warning, or a note where
    the list of stock content is partial or only a docked game has the file. It is an error once
    `--game` shows that the game lacks the file, and whenever the file is packed under another
    spelling: the game matches letter case, even on Windows.
    """
    if (agent := code.agent) is None:
        return
    packed, exact = code.bundle.spellings, code.bundle.file_names
    absent = {}
    for each in agent.declared_dependencies:
        spelt = packed.get(each.name.lower().strip())
        if spelt is None:
            absent[each.name] = each.location
        elif each.name not in exact and agent.game in PRAY_GAMES:
            message = f'the dependency "{each.name}" is packed as "{spelt}"'
            yield Fault(message, each.location, "spell both the same", Severity.ERROR)
    stock = code.stock
    if absent:
        yield Question(_keys(absent), partial(_absent_files, absent, stock))
    for name in sorted(agent.preview_files):
        if name.lower() not in packed and name not in absent:
            at = agent.locate("Agent Animation File" if agent.kind == "agent" else "")
            yield Question(_keys([name]), partial(_absent_picture, name, at, stock))


def _keys(names: Iterable[str]) -> list[str]:
    return [key(ClaimKind.FILE, name) for name in names]


def _absent_picture(name: str, at: Location, stock: Stock, around: Surroundings) -> Iterator[Fault]:
    is_lacking = around.complete or not stock.file(name).may_be_there
    if is_lacking and not around.holders(ClaimKind.FILE, name):
        message = f"its picture is {name}, which it does not pack and the game lacks"
        yield Fault(message, at, "pack it")


_BY_PRESENCE = {
    Presence.WHEN_DOCKED: (
        " and only a docked game has",
        "pack it, or say that the agent needs docking",
        Severity.NOTE,
    ),
    Presence.ONLY_IN_DS: (" and only Docking Station has", "pack it", Severity.WARNING),
    Presence.UNKNOWN: ("", "if that is not part of the game, pack it", Severity.NOTE),
    Presence.ABSENT: (
        " and which is not part of the game",
        "pack it, or say where to get it",
        Severity.WARNING,
    ),
}
_NOT_IN_THE_FOLDER = (" and the game lacks", "pack it, or install what holds it", Severity.ERROR)


def _absent_files(
    files: dict[str, Location], stock: Stock, around: Surroundings
) -> Iterator[Fault]:
    for name, at in files.items():
        verdict = _NOT_IN_THE_FOLDER if around.complete else _BY_PRESENCE.get(stock.file(name))
        if verdict is None or around.holders(ClaimKind.FILE, name):
            continue
        ending, remedy, severity = verdict
        if sources := around.indexed(ClaimKind.FILE, name):
            remedy = f"your library has it in {listing((h.summary.path for h in sources), 2)}"
        message = listed("it needs ", name, f", which it does not pack{ending}")
        yield Fault(message, at, remedy, severity)
