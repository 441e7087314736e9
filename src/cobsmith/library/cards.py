"""A search's matches as cards: one for each add-on, and one for the loose files of a download.

A card holds the members of a lineage that match, and stands where the first of them would. So a
page of add-ons costs the same in any library, and no card comes twice.
"""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from cobsmith.claims.versions import newest_first
from cobsmith.library.lineages import members
from cobsmith.library.listings import Match, by_title, listing_at, matches, parse_cursor
from cobsmith.library.records import ListingKind, Query, VersionGroup
from cobsmith.library.terms import expressions, finds_other_files, places_expression
from cobsmith.profiles.breeds import breed_slot

_MATCHING = "FROM search CROSS JOIN entries ON position = search.rowid WHERE search MATCH ?"
_BY_CONTAINER = f"""SELECT lineage, min(position) AS first, kind, container,
    coalesce(min(position) FILTER (WHERE has_preview), min(position)), json_group_array(title)
    {_MATCHING} GROUP BY lineage, container, iif(kind = 'file', 0, position) ORDER BY first"""


class Card(NamedTuple):
    group: VersionGroup
    """For loose files, one of the files from each zip or folder that holds them all."""
    loose_files: tuple[str, ...] = ()
    """The names of the loose files that match."""

    @property
    def breeds(self) -> list[str]:
        """The slots that the loose files are for, such as `Norn D`."""
        return sorted(set(filter(None, map(breed_slot, self.loose_files))))


class CardPage(NamedTuple):
    cards: list[Card]
    next: str | None = None
    """Where the next page starts, if there is one."""


class _Placed(NamedTuple):
    first: Match
    card: Card


class _Holding(NamedTuple):
    """The matches in one zip or folder. An unreadable file is a holding by itself."""

    first: int
    kind: str
    container: str
    shown: int
    names: str


def card_page(
    connection: sqlite3.Connection, query: Query, size: int | None, after: str | None
) -> CardPage:
    """Up to `size` cards, or all of them, from where an earlier page's `next` points."""
    found = _cards(connection, expressions(query), parse_cursor(after))
    taken = list(islice(found, size))
    more = taken and next(found, None) is not None
    in_order = sorted(taken, key=lambda each: (each.first.tier, by_title(each.card.group.newest)))
    return CardPage([each.card for each in in_order], taken[-1].first.cursor if more else None)


def _cards(
    connection: sqlite3.Connection, tiers: list[str], after: tuple[int, int]
) -> Iterator[_Placed]:
    addon_tiers = [tier for tier in tiers if not finds_other_files(tier)]
    seen = set()
    for match in matches(connection, addon_tiers, *after):
        if match.lineage not in seen:
            seen.add(match.lineage)
            others = [at for at in members(connection, match.lineage) if at != match.position]
            found = list(_matching(connection, addon_tiers, others))
            if all(place > after for place in found):
                listings = [match.listing, *(listing_at(connection, at) for _, at in found)]
                yield _Placed(match, Card(VersionGroup(newest_first(listings))))
    if len(tiers) > len(addon_tiers):
        yield from _other_files(connection, tiers, after)


def _matching(
    connection: sqlite3.Connection, tiers: list[str], positions: list[int]
) -> Iterator[tuple[int, int]]:
    """The tier and the position of each of these entries that matches."""
    statement = "SELECT 1 FROM search WHERE search MATCH ? AND rowid = ?"
    for tier, expression in enumerate(tiers):
        for position in positions:
            if connection.execute(statement, (expression, position)).fetchone():
                yield tier, position


def _other_files(
    connection: sqlite3.Connection, tiers: list[str], after: tuple[int, int]
) -> Iterator[_Placed]:
    """Loose files that came with a matching add-on are part of it, and get no card."""
    *addon_tiers, expression = tiers
    tier, lineages = len(addon_tiers), defaultdict(list)
    for lineage, *row in connection.execute(_BY_CONTAINER, (expression,)):
        lineages[lineage].append(_Holding(*row))
    for lineage, holdings in lineages.items():
        first = holdings[0]
        if (tier, first.first) <= after:
            continue
        is_loose = first.kind == ListingKind.FILE
        if is_loose:
            holdings = [h for h in holdings if not _holds(connection, h.container, addon_tiers)]
        if holdings:
            copies = [listing_at(connection, holding.shown) for holding in holdings]
            names = tuple(sorted(json.loads(holdings[0].names))) if is_loose else ()
            card = Card(VersionGroup(newest_first(copies)), names)
            yield _Placed(Match(tier, first.first, copies[0], lineage), card)


def _holds(connection: sqlite3.Connection, container: str, tiers: list[str]) -> bool:
    place = places_expression([Path(container)])
    statement = f"SELECT 1 {_MATCHING} AND container = ?"
    return any(
        connection.execute(statement, (f"({tier}) AND {place}", container)).fetchone()
        for tier in tiers
    )
