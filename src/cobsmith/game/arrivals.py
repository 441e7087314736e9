"""The add-ons that are about to be installed, with only one version of each."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from cobsmith.addon.base import AddOn
from cobsmith.addon.claims import Summary
from cobsmith.addon.games import Game
from cobsmith.addon.summarising import summarise
from cobsmith.game.downloads import Download, Member
from cobsmith.game.lineage import plain_names, recency, replaces


class Arrival(NamedTuple):
    download: Download
    member: Member
    addon: AddOn
    summary: Summary


def choose_arrivals(downloads: Sequence[Download], game: Game) -> list[Arrival]:
    """The add-ons of the downloads. Older versions and repeats are marked as left out."""

    def preference(arrival: Arrival) -> tuple[object, ...]:
        member = arrival.member
        modified = member.entry.disk_file.stat().st_mtime
        return (
            game in arrival.addon.games,
            recency(member.shown),
            modified,
            -len(member.place.parts),
        )

    arrivals = [
        Arrival(download, member, member.addon, summarise(member.addon))
        for download in downloads
        for member in download.addons
        if member.addon
    ]
    chosen: dict[str, list[Arrival]] = defaultdict(list)
    passed_over = set()
    for arrival in sorted(arrivals, key=preference, reverse=True):
        names = [*sorted(plain_names(arrival.summary)), arrival.summary.digest]
        rivals = (rival for name in names for rival in chosen[name])
        if winner := next((r for r in rivals if replaces(r.summary, arrival.summary)), None):
            arrival.download.leave_out_addon(arrival.member, _why(winner, arrival))
            passed_over.add(id(arrival))
        else:
            for name in names:
                chosen[name].append(arrival)
    return [arrival for arrival in arrivals if id(arrival) not in passed_over]


def _why(winner: Arrival, loser: Arrival) -> str:
    if loser.summary.digest == winner.summary.digest:
        return f"it is the same as {winner.member.shown}"
    if set(loser.addon.games).isdisjoint(winner.addon.games):
        return f"{winner.member.shown} is the one for this game"
    return f"{winner.member.shown} looks like a newer version of it"
