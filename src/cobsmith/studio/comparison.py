"""Two versions of an add-on for a player: which is the newer, the gist, and sections by game."""

from collections import defaultdict
from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from cobsmith.addon.addon import AddOn
from cobsmith.claims.age import Age, age_of
from cobsmith.claims.versions import newest_first
from cobsmith.diagnostics import count, listing
from cobsmith.edits.diff.records import Change, Difference, Part
from cobsmith.files.drop_folders import within_drop
from cobsmith.files.names import suffix_of
from cobsmith.formats.sprites.kinds import SpriteKind
from cobsmith.library.records import Listing, VersionGroup
from cobsmith.profiles.games import Game, titles


class Order(StrEnum):
    """Why the two sides stand as they do."""

    NAMES = "names"
    GUESSED = "guessed"
    EDITIONS = "editions"
    GIVEN = "given"


class Point(NamedTuple):
    """What is true of the second side, in words that follow "it"."""

    text: str
    is_loss: bool = False


class Section(NamedTuple):
    games: tuple[Game, ...]
    name: str | None
    """An agent's or another item's. None for the files, which all of them share."""
    differences: list[Difference]


def in_order(
    first: Listing, second: Listing, group: VersionGroup
) -> tuple[Listing, Listing, Order]:
    """The older, then the newer. A copy in `group` may have a name that tells more."""
    if first.digest == second.digest:
        return first, second, Order.GIVEN
    copies = [each for each in group.listings if each.digest in (first.digest, second.digest)]
    newer, older = (version[0] for version in newest_first([first, second, *copies]))
    age = age_of(_within_download(newer), _within_download(older))
    if age is Age.SAME:
        return first, second, Order.EDITIONS
    old, new = (first, second) if first.digest == older.digest else (second, first)
    return old, new, Order.NAMES if age is Age.NEWER else Order.GUESSED


def gist(old: AddOn, new: AddOn, differences: list[Difference]) -> Iterator[Point]:
    if lost := [game for game in old.games if game not in new.games]:
        yield Point(f"no longer works in {titles(lost)}", is_loss=True)
    if gained := [game for game in new.games if game not in old.games]:
        yield Point(f"now works in {titles(gained)}")
    yield from _agent_points(old, new, differences)
    if _all_removable(old) and not _all_removable(new):
        yield Point("can no longer be removed from a world", is_loss=True)
    elif _all_removable(new) and not _all_removable(old):
        yield Point("can now be removed from a world")
    parts = {difference.part for difference in differences}
    if Part.SCRIPT in parts:
        yield Point("has different scripts, so it may behave differently")
    yield from _file_points([each for each in differences if each.part is Part.FILE])
    if parts & {Part.TAG, Part.PICTURE}:
        yield Point("has a different description, picture or other detail in the injector")
    if Part.DEPENDENCY in parts:
        yield Point("has a different list of files that it needs")


def problem_points(old: Listing, new: Listing) -> Iterator[Point]:
    if new.errors != old.errors:
        now = count(new.errors, "known problem") if new.errors else "no known problems"
        yield Point(
            f"has {now}, where there had been {old.errors or 'none'}", new.errors > old.errors
        )


def sections(old: AddOn, new: AddOn, differences: list[Difference]) -> list[Section]:
    games = {agent.name: agent.games for addon in (old, new) for agent in addon.agents}
    by_item = defaultdict(list)
    for difference in differences:
        by_item[difference.name if difference.part is Part.ITEM else difference.item].append(
            difference
        )
    return [
        Section(() if name is None else games.get(name, ()), name, found)
        for name, found in by_item.items()
    ]


def _within_download(each: Listing) -> str:
    return within_drop(each.path) or each.path.removeprefix(str(Path(each.container).parent))


def _agent_points(old: AddOn, new: AddOn, differences: list[Difference]) -> Iterator[Point]:
    """An agent that comes or goes with its game has been told of already."""
    sides = {Change.REMOVED: (old, new, "no longer has"), Change.ADDED: (new, old, "now has")}
    for change, (own, other, words) in sides.items():
        whole = {
            each.name for each in differences if (each.part, each.change) == (Part.ITEM, change)
        }
        agents = [a for a in own.agents if a.name in whole and set(a.games) & set(other.games)]
        if agents:
            names = listing(f'"{agent.name.strip()}"' for agent in agents)
            yield Point(f"{words} {names}", is_loss=change is Change.REMOVED)
    renamed = (each for each in differences if (each.part, each.name) == (Part.NAME, "name"))
    names = listing(
        f'"{n}"' for each in renamed if (n := str(each.new).strip()) != str(each.old).strip()
    )
    if names:
        yield Point(f"is called {names}")


def _all_removable(addon: AddOn) -> bool:
    return all(agent.removers for agent in addon.agents if agent.scripts)


def _file_points(files: list[Difference]) -> Iterator[Point]:
    kinds = {".wav": "sounds", ".mng": "music", ".catalogue": "help text", ".gen": "genes"}
    words = [
        "pictures" if SpriteKind.from_name(file.name) else kinds.get(suffix_of(file.name), "files")
        for file in files
    ]
    if words:
        yield Point(f"has different {listing(words, 6)}")
