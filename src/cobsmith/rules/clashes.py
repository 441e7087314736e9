"""What the clash rules share: whether claims really conflict, and how to report a clash."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import combinations
from typing import cast

from cobsmith.claims.records import ClaimKind
from cobsmith.diagnostics import Severity, listing
from cobsmith.remedies import Means, Remedy, by, values_for
from cobsmith.rules.claim_index import Holder, Holding, Whereabouts
from cobsmith.rules.findings import Fault, Finding


def conflict(
    holdings: Iterable[Holding], content: Callable[[Holding], str] = lambda h: h.claim.digest
) -> bool:
    """Whether a checked file and another add-on want different content under this one key.

    A file may offer several, one for each game. Two files agree if they have any in common.
    """
    offers: dict[Holder, set[str]] = defaultdict(set)
    for holding in holdings:
        offers[holding.holder].add(content(holding))
    camps: dict[frozenset[str], list[Holder]] = defaultdict(list)
    for holder, offer in offers.items():
        camps[frozenset(offer)].append(holder)
    return any(
        first.isdisjoint(second) and are_rivals(camps[first] + camps[second])
        for first, second in combinations(camps, 2)
    )


def are_rivals(holders: Sequence[Holder]) -> bool:
    """Whether they are not all versions of one add-on, and one of them is being checked."""
    checked = any(holder.whereabouts is Whereabouts.CHECKED for holder in holders)
    return checked and any(holder.addon_id != holders[0].addon_id for holder in holders)


def sides(holdings: Iterable[Holding]) -> str:
    """The add-ons by name, each once however many versions of it there are."""
    holders = list({holding.holder.addon_id: holding.holder for holding in holdings}.values())
    any_addon = any(holder.is_addon for holder in holders)
    uses = Counter(holder.label for holder in holders)

    def name(holder: Holder) -> str:
        is_loose = not holder.is_addon and not holder.is_stock
        if any_addon and is_loose and not holder.label.lower().endswith(".cos"):
            return "a loose file"
        return holder.label if uses[holder.label] == 1 or holder.is_stock else holder.summary.path

    return listing(map(name, holders))


def keep_both(holdings: Iterable[Holding]) -> Remedy:
    """The advice to settle a clash, which carries the claims that one side must give up."""
    claims = dict.fromkeys((holding.claim.kind, holding.claim.name) for holding in holdings)
    return by(Means.SETTLE, "keep both", claims=list(claims))


def claims_at_stake(finding: Finding) -> list[tuple[ClaimKind, str]]:
    """Empty for a finding that does not offer settling."""
    offered = (values["claims"] for values in values_for(finding.remedy, Means.SETTLE))
    return cast("list[tuple[ClaimKind, str]]", next(offered, []))


def clash(
    message: str,
    holdings: Iterable[Holding],
    remedy: str,
    severity: Severity | None = None,
    winner: Holder | None = None,
) -> Fault:
    """A fault with one place in each file involved."""
    firsts: dict[Holder, Holding] = {}
    for holding in holdings:
        firsts.setdefault(holding.holder, holding)
    first, *others = (holding.location for holding in firsts.values())
    won = firsts[winner].location.file if winner in firsts else None
    return Fault(message, first, remedy, severity, others, winner=won)
