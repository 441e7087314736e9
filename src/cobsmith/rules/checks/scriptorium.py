"""How much a set of add-ons puts in a world's scriptorium, and the rule for too much."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from cobsmith.claims.records import ClaimKind, Summary
from cobsmith.diagnostics import Location, Severity
from cobsmith.profiles.games import Game, games_of
from cobsmith.rules.claim_index import ClaimIndex
from cobsmith.rules.findings import Fault
from cobsmith.rules.registry import INDEXES, rule


class Load(NamedTuple):
    """What a set of add-ons puts in the scriptorium of one world."""

    games: tuple[Game, ...]
    scripts: int
    size: int
    """In bytes, without comments and spare spaces."""
    limit: int | None
    """The most scripts that the game can hold, its own included, where that is known."""
    stock_scripts: int = 0
    """Those of the game's own that are known, and that the add-ons do not replace."""
    stock_size: int = 0


def scriptorium_loads(summaries: Iterable[Summary], stock: Iterable[Summary] = ()) -> list[Load]:
    """One for each generation. A classifier and event count once, however many install them."""
    loads, originals = [], _script_sizes(stock)
    for generation, scripts in sorted(_script_sizes(summaries).items()):
        games = games_of(generation)
        limit = games[0].profile.scriptorium_size
        kept = [size for name, size in originals.get(generation, {}).items() if name not in scripts]
        loads.append(Load(games, len(scripts), sum(scripts.values()), limit, len(kept), sum(kept)))
    return loads


def _script_sizes(summaries: Iterable[Summary]) -> dict[int, dict[str, int]]:
    sizes: dict[int, dict[str, int]] = {}
    for summary in summaries:
        for script in summary.of(ClaimKind.SCRIPT):
            sizes.setdefault(summary.generation, {})[script.name] = script.size
    return sizes


@rule(
    "scriptorium-full",
    Severity.WARNING,
    on=INDEXES,
    games=(Game.C1,),
    effect="later add-ons fail to inject, or the game crashes",
)
def scriptorium_full(index: ClaimIndex) -> Iterator[Fault]:
    """Together, the add-ons have more scripts than one world can hold.

    The Community Edition of Creatures 1 holds 2,000, the game's own included. An early retail
    build seems to have room for about 320 (unverified). The limit of Creatures 2 is not known,
    and the later games have none.
    """
    summaries = [holder.summary for holder in index.checked]
    for load in scriptorium_loads(summaries):
        if load.limit and load.scripts > load.limit:
            profile = load.games[0].profile
            ours = (summary for summary in summaries if summary.generation == profile.generation)
            largest = max(ours, key=lambda summary: len(summary.of(ClaimKind.SCRIPT)))
            yield Fault(
                f"these add-ons have {load.scripts:,} scripts, "
                f"and a {profile.title} world holds {load.limit:,}",
                Location(largest.path),
                "do not inject them all into one world; the one named here has the most",
            )
