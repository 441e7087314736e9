"""Rules that set the files which scripts use against the files which are there."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from cobsmith.addon.addon import AddOn
from cobsmith.caos.analysis.arguments import FileKind
from cobsmith.caos.classifier import ScriptRole
from cobsmith.claims.records import Claim, ClaimKind, key
from cobsmith.diagnostics import Location, Severity, listing
from cobsmith.profiles.games import Game
from cobsmith.rules.claim_index import Holding, Surroundings
from cobsmith.rules.findings import Fault, Question
from cobsmith.rules.registry import ADDONS, CODE, PRAY_GAMES, rule
from cobsmith.rules.subjects import Code


class _Need(NamedTuple):
    names: tuple[str, ...]
    """In lower case. Any one will do."""
    at: Location
    is_vital: bool = False
    """Whether injecting stops without it. An event script may never come to its use."""

    @property
    def keys(self) -> list[str]:
        return [key(ClaimKind.FILE, name) for name in self.names]

    def holders(self, around: Surroundings) -> list[Holding]:
        return [holding for name in self.names for holding in around.holders(ClaimKind.FILE, name)]

    def own(self, around: Surroundings) -> Claim | None:
        """The one that the add-on itself packs, if any."""
        packed = (around.me.claim(ClaimKind.FILE, name) for name in self.names)
        return next(filter(None, packed), None)


def _needs(code: Code) -> Iterator[_Need]:
    for use, at in code.in_play(lambda facts: facts.files):
        if use.kind is not FileKind.SCRIPT and not {"*", "?"} & set(use.name):
            is_vital = use.role is not ScriptRole.EVENT and use.kind is not FileKind.SOUND
            yield _Need(tuple(map(str.lower, use.candidates)), at, is_vital)


def _declared(code: Code) -> set[str]:
    """A C1 COB has no list, so there it is the files that were built with it."""
    if code.agent is None:
        return set()
    listed = (dependency.name for dependency in code.agent.dependencies)
    return {name.lower() for name in (*listed, *code.agent.preview_files)} | code.bundle.loose_files


@rule(
    "file-undeclared",
    Severity.WARNING,
    on=CODE,
    effect="an error box when a sprite is missing, and silence when a sound is",
)
def file_undeclared(code: Code) -> Iterator[Question]:
    """A script uses a sprite, sound, background or genome that no dependency installs.

    If the file is packed, the author forgot to list it, and this is a warning. If it is not, it
    probably comes with the game, and this is a note. Once `--game` shows that the game lacks it,
    it is a warning, or an error if install code needs it. A folder without the game's own sprites,
    such as a practice game, shows nothing.

    For a Creatures 1 COB, check its folder or zip, so
    that the files beside it are seen.
    """
    declared = _declared(code)
    needs: dict[tuple[str, ...], _Need] = {}
    for need in sorted(_needs(code), key=lambda need: not need.is_vital):
        if declared.isdisjoint(need.names):
            needs.setdefault(need.names, need)
    if needs:
        keys = [each for need in needs.values() for each in need.keys]
        yield Question(keys, partial(_unprovided, list(needs.values()), code.game))


def _unprovided(needs: list[_Need], game: Game, around: Surroundings) -> Iterator[Fault]:
    absent: dict[Severity, list[_Need]] = defaultdict(list)
    for need in needs:
        holders = need.holders(around)
        # A file in an add-on reaches the disk only if some agent lists it.
        if any(not holding.holder.is_addon for holding in holders):
            continue
        certain = Severity.ERROR if need.is_vital else Severity.WARNING
        if own := need.own(around):
            message = f"{own.name} is packed and used, but is not listed as a dependency"
            yield Fault(message, need.at, "list it", certain if around.complete else None)
        elif around.shows_stock and not holders:
            absent[certain].append(need)
        elif around.me.is_addon:
            absent[Severity.NOTE].append(need)
    for severity, group in absent.items():
        lack, remedy = "the game lacks", "ship it with the add-on"
        if severity is Severity.NOTE:
            lack = "nothing checked here holds" if game is Game.C1 else "no dependency installs"
            remedy += ", unless the game has it"
        message = f"the scripts use {listing(need.names[0] for need in group)}, which {lack}"
        yield Fault(message, group[0].at, remedy, severity, [need.at for need in group])


@rule(
    "file-unused",
    Severity.WARNING,
    on=ADDONS,
    games=(Game.C2, *PRAY_GAMES),
    effect="nothing if the file is spare; otherwise what it holds is missing",
)
def file_unused(addon: AddOn) -> Iterator[Fault]:
    """A packed file is never installed, because no agent lists it and no tag or script names it."""
    if not addon.agents:
        return
    named = {
        value.lower().strip()
        for item in addon.items
        for _, value in item.tags.entries()
        if isinstance(value, str)
    }
    named |= {f"{name}{suffix}" for name in named if len(name) < 128 for suffix in (".c16", ".s16")}
    for code in Code.of_addon(addon):
        if any(_unpacks_files(script.text) for script in code.everything):
            return
        named.update(_declared(code), *(need.names for need in _needs(code)))
    files = (asset for asset in addon.assets if asset.is_file)
    if unused := [asset for asset in files if asset.name.lower().strip() not in named]:
        yield Fault(
            f"nothing installs {listing(asset.name for asset in unused)}",
            unused[0].location,
            "list it as a dependency, or leave it out",
            also=[asset.location for asset in unused],
        )


def _unpacks_files(script: str) -> bool:
    return "pray file" in script.lower()
