"""Showing what the library holds."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from cobsmith.cli.output import say, size_text, style
from cobsmith.diagnostics import count
from cobsmith.library.records import Listing, ListingKind

_MOST_IN_A_LINE = 4
_WIDEST_DESCRIPTION = 96


def show_listings(listings: Iterable[Listing]) -> None:
    """Add-ons one by one, then the loose files under the download that holds them."""
    loose = defaultdict(list)
    for listing in listings:
        if listing.kind is ListingKind.FILE:
            loose[listing.download].append(listing.path[len(listing.download) + 1 :])
        else:
            _show_listing(listing)
    for download, members in loose.items():
        say(style(download, bold=True), style("  " + count(len(members), "loose file"), dim=True))
        if any(members):
            say("  ", _some(members))


def _show_listing(listing: Listing) -> None:
    facts = ["/".join(listing.games).upper(), listing.kind, listing.author and "by", listing.author]
    say(
        style(listing.title, bold=True),
        "  ",
        style(" ".join(filter(None, facts)), "cyan"),
        style(f"  {count(listing.errors, 'error')}" if listing.errors else "", "red"),
        style(f"  {_some(listing.classifiers)}" if listing.classifiers else "", dim=True),
    )
    say("  ", listing.path)
    if text := listing.description:
        cut = len(text) > _WIDEST_DESCRIPTION and listing.kind.is_addon
        say("  ", style(text[: _WIDEST_DESCRIPTION - 3] + "..." if cut else text, dim=True))


def show_copies(group: Sequence[Listing]) -> None:
    first = group[0]
    say(style(first.title, bold=True), f"  {len(group)} identical copies, {size_text(first.size)}")
    for listing in group:
        say("  ", listing.path)


def show_versions(group: Sequence[Listing]) -> None:
    """Copies of one version share a number."""
    digests = dict.fromkeys(listing.digest for listing in group)
    numbers = {digest: number for number, digest in enumerate(digests, 1)}
    say(style(group[0].title, bold=True), f"  {len(numbers)} versions")
    for listing in sorted(group, key=lambda listing: numbers[listing.digest]):
        size = style(f"  {size_text(listing.size)}", dim=True)
        say(f"  {numbers[listing.digest]}  ", listing.path, size)


def _some(values: Sequence[object]) -> str:
    shown, more = ", ".join(map(str, values[:_MOST_IN_A_LINE])), len(values) - _MOST_IN_A_LINE
    return f"{shown} and {more:,} more" if more > 0 else shown
