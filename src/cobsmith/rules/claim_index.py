"""The claims of all the files in view, grouped by key.

The files in view are those being checked, and whatever the worlds around them hold under the same
keys. Grouping takes one pass, so the work grows with the number of files and not of pairs.
"""

import os
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum
from pathlib import Path, PurePath
from typing import NamedTuple

from cobsmith.claims.records import Claim, ClaimKind, GameFolder, Standing, Summary, World, key
from cobsmith.claims.versions import version_groups
from cobsmith.diagnostics import Location
from cobsmith.profiles.games import Game, games_of

# Two files that both use a class, or both remove it, have nothing to say to each other.
_UNCONTESTED = (
    ClaimKind.COMPUTED_METAROOM,
    ClaimKind.MENTION,
    ClaimKind.REMOVAL,
    ClaimKind.BREED_SLOT,
    ClaimKind.GENOME,
)
_MOST_ANSWERS = 50
_KIND_FOLDERS = ("images", "body data", "sounds")


class Whereabouts(Enum):
    CHECKED = "checked"
    INSTALLED = "installed"
    INDEXED = "indexed"
    """Known to exist, but not to be in the player's game."""


@dataclass(eq=False, slots=True)
class Holder:
    summary: Summary
    whereabouts: Whereabouts
    addon_id: int
    """The same for all the versions of one add-on."""
    _by_key: dict[str, Claim] = field(default_factory=dict)

    def claim(self, kind: ClaimKind, name: object) -> Claim | None:
        if not self._by_key:
            self._by_key = {claim.key: claim for claim in self.summary.claims}
        return self._by_key.get(key(kind, name))

    @property
    def is_stock(self) -> bool:
        return self.summary.standing is Standing.STOCK

    @property
    def is_addon(self) -> bool:
        return self.summary.standing is Standing.ADDON

    @property
    def download(self) -> str:
        """The folder or zip that it came in, above any folder for its kind of file."""
        folder = PurePath(self.summary.path).parent
        return str(folder.parent if folder.name.lower() in _KIND_FOLDERS else folder)

    @property
    def label(self) -> str:
        """What a message calls it."""
        name = self.summary.file_name or "this add-on"
        return f"the game's {name}" if self.is_stock else name


class Holding(NamedTuple):
    holder: Holder
    claim: Claim

    @property
    def summary(self) -> Summary:
        return self.holder.summary

    @property
    def location(self) -> Location:
        at = self.claim.at
        return at if at.file else at._replace(file=self.summary.path or None)


class ClaimIndex:
    def __init__(
        self,
        summaries: Sequence[Summary],
        worlds: Sequence[World] = (),
        asked: Iterable[str] = (),
        playable: Collection[Game] = (),
        is_ignored: Callable[[str, Iterable[Location]], bool] = lambda _rule, _places: False,
    ) -> None:
        """`asked` are further keys to fetch. `playable` leaves out a generation's other games."""
        self.is_ignored = is_ignored
        """Whether the authors of the checked files have turned a rule off at all these places."""
        self.known_games = frozenset(game for world in worlds for game in world.games)
        """The games whose whole content is in view."""
        self.game_folder = next((w for w in worlds if isinstance(w, GameFolder)), None)
        self.has_stock = any(world.has_stock for world in worlds)
        self.playable = self.known_games or frozenset(playable)
        found = [(summary, Whereabouts.CHECKED) for summary in _with_generations(summaries)]
        found += _from_worlds(summaries, worlds, asked)
        self.holders = [
            Holder(summary, whereabouts, n) for n, (summary, whereabouts) in enumerate(found)
        ]
        self.checked = self.holders[: len(summaries)]
        self.versions = self._join_versions()
        self._join_loose_files()
        self._holdings: dict[ClaimKind, dict[str, list[Holding]]] = {k: {} for k in ClaimKind}
        self._answers: dict[tuple[ClaimKind, str, int], list[Holding]] = {}
        for holder in self.holders:
            for claim in holder.summary.claims:
                self._holdings[claim.kind].setdefault(_name(claim.key), []).append(
                    Holding(holder, claim)
                )

    def _join_versions(self) -> list[list[Holder]]:
        by_summary = {id(holder.summary): holder for holder in self.holders}
        groups = version_groups(holder.summary for holder in self.holders)
        versions = [[by_summary[id(summary)] for summary in group] for group in groups]
        for first, *others in versions:
            for holder in others:
                holder.addon_id = first.addon_id
        return versions

    def _join_loose_files(self) -> None:
        """What lies loose beside one version of an add-on, and no other add-on, is part of it."""
        versioned = {v[0].addon_id for v in self.versions if len({h.summary.digest for h in v}) > 1}
        loose = [holder for holder in self.holders if holder.summary.standing is Standing.LOOSE]
        if not versioned or not loose:
            return
        addons: dict[str, set[int]] = defaultdict(set)
        for holder in self.holders:
            if holder.is_addon:
                addons[holder.download].add(holder.addon_id)
        for holder in loose:
            if len(beside := addons[holder.download]) == 1 and beside <= versioned:
                (holder.addon_id,) = beside

    def holdings(self, kind: ClaimKind, name: str, generation: int) -> list[Holding]:
        """The game's own come first and the library's last.

        Only so many are given, or thousands of add-ons that ask about a file which thousands hold
        would make the work quadratic after all.
        """
        if (question := (kind, name, generation)) not in self._answers:
            named = filter(self.counts, self._holdings[kind].get(_name(key(kind, name)), ()))
            ours = [holding for holding in named if holding.summary.generation in (generation, 0)]
            self._answers[question] = sorted(ours, key=_nearness)[:_MOST_ANSWERS]
        return self._answers[question]

    def names(self, kind: ClaimKind) -> Collection[str]:
        """Every name of one kind that a file in view claims."""
        return self._holdings[kind].keys()

    def shared(self, *kinds: ClaimKind) -> Iterator[list[Holding]]:
        """Each set of two or more claims to one name in one generation that concerns us."""
        for name in dict.fromkeys(name for kind in kinds for name in self._holdings[kind]):
            named = [h for kind in kinds for h in self._holdings[kind].get(name, ())]
            if len(named) < 2:
                continue
            by_generation = defaultdict(list)
            for holding in filter(self.counts, named):
                by_generation[holding.summary.generation].append(holding)
            yield from (same for same in by_generation.values() if len(same) > 1 and concerns(same))

    def counts(self, holding: Holding) -> bool:
        """Whether the claim can come into force. A block's name does even if no game lists it."""
        game = holding.claim.game
        if game is None or game in self.playable or holding.claim.kind is ClaimKind.AGENT:
            return True
        return all(other.profile.generation != game.profile.generation for other in self.playable)


def _name(claim_key: str) -> str:
    """The part of a key that claims of different kinds can share."""
    return claim_key.partition(":")[2]


def _nearness(holding: Holding) -> tuple[bool, bool, bool]:
    holder = holding.holder
    return holder.whereabouts is Whereabouts.INDEXED, not holder.is_stock, holder.is_addon


def concerns(holdings: Iterable[Holding]) -> bool:
    """Whether any of the claims is made by a file that is being checked."""
    return any(holding.holder.whereabouts is Whereabouts.CHECKED for holding in holdings)


class Surroundings(NamedTuple):
    """The claims in view, as one file sees them."""

    claim_index: ClaimIndex
    me: Holder
    games: tuple[Game, ...] = ()
    beside: Sequence[Summary] = ()
    """Files that only this file sees."""

    @property
    def complete(self) -> bool:
        """Whether what nothing holds is really missing, and not merely part of the game."""
        games = self.games or games_of(self.me.summary.generation)
        return not self.claim_index.known_games.isdisjoint(games)

    @property
    def shows_stock(self) -> bool:
        """Whether the view is complete, and holds enough stock files to tell what is not stock."""
        return self.complete and self.claim_index.has_stock

    def holders(self, kind: ClaimKind, name: object, generation: int = 0) -> list[Holding]:
        """The claims that the player will have along with this file, its own included.

        `generation` is for a loose file whose content tells more than its summary.
        """
        found = self._all(kind, name, generation)
        held = [h for h in found if h.holder.whereabouts is not Whereabouts.INDEXED]
        return held or self._held_beside(key(kind, name))

    def _held_beside(self, claim_key: str) -> list[Holding]:
        return [
            Holding(Holder(summary, Whereabouts.INSTALLED, self.me.addon_id), claim)
            for summary in self.beside
            for claim in summary.claims
            if claim.key == claim_key
        ]

    def indexed(self, kind: ClaimKind, name: object) -> list[Holding]:
        return [h for h in self._all(kind, name) if h.holder.whereabouts is Whereabouts.INDEXED]

    def _all(self, kind: ClaimKind, name: object, generation: int = 0) -> list[Holding]:
        return self.claim_index.holdings(kind, str(name), generation or self.me.summary.generation)


def _from_worlds(
    summaries: Sequence[Summary], worlds: Sequence[World], asked: Iterable[str]
) -> Iterator[tuple[Summary, Whereabouts]]:
    if not worlds:
        return
    claims = (claim for summary in summaries for claim in summary.claims)
    keys = {claim.key for claim in claims if claim.kind not in _UNCONTESTED}.union(asked)
    seen = {_identity(summary) for summary in summaries if summary.path}
    for world in worlds:
        for summary in _with_generations(list(world.holding(keys))):
            if (identity := _identity(summary)) not in seen:
                seen.add(identity)
                yield summary, Whereabouts.INSTALLED if world.games else Whereabouts.INDEXED


def _identity(summary: Summary) -> str:
    return os.path.normcase(Path(summary.path).resolve())


def _with_generations(summaries: Sequence[Summary]) -> Iterator[Summary]:
    """A loose file that does not tell its game is for that of the nearest files that do."""
    below: dict[PurePath, set[int]] = defaultdict(set)
    if any(not summary.generation for summary in summaries):
        for summary in summaries:
            for folder in PurePath(summary.path).parents if summary.generation else ():
                below[folder].add(summary.generation)
    for summary in summaries:
        if not summary.generation:
            folders = PurePath(summary.path).parents[:2]
            nearest = next((below[folder] for folder in folders if folder in below), set())
            yield summary._replace(generation=min(nearest) if len(nearest) == 1 else 0)
        else:
            yield summary
