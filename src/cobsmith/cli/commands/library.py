"""`cobsmith library`. Indexing and exporting are imported when used, to keep a search quick."""

import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from pathlib import Path

import click

from cobsmith.caos.classifier import Classifier
from cobsmith.cli import output
from cobsmith.cli.options import (
    GAME,
    PATH,
    force_option,
    index_option,
    json_option,
    limits_option,
    output_file,
    zip_encoding_option,
)
from cobsmith.diagnostics import count
from cobsmith.library.records import Listing, ListingKind, Need, Query
from cobsmith.limits import Limits
from cobsmith.operations.library import query
from cobsmith.profiles.games import Game, games_of, titles

_MATCHES_SHOWN = 50
_GAPS_SHOWN = 20
_MOST_IN_A_LINE = 4
_WIDEST_DESCRIPTION = 96

_within_option = click.option(
    "--in",
    "within",
    type=PATH,
    metavar="PATH",
    multiple=True,
    callback=lambda _context, _parameter, paths: paths or None,
    help="Only what lies in this folder or zip.",
)
_all_option = click.option(
    "--all", "show_all", is_flag=True, help="Do not cut a long list short. JSON never is."
)


@click.group("library")
def command() -> None:
    """Index a collection, search it and publish a catalogue."""


@command.command("add")
@click.argument("paths", metavar="[PATH]...", type=PATH, nargs=-1)
@index_option
@json_option
@zip_encoding_option
@limits_option
def add_command(paths: tuple[Path, ...], index: Path | None, as_json: bool, limits: Limits) -> None:
    """Index files, folders and zips.

    Only what has changed is read, and what is gone is dropped. With no PATH, everything that was
    added before is brought up to date. After an interruption, run it again to go on.
    """
    from cobsmith.operations.library.add import add

    with output.progress_bar("Indexing") as progress:
        added = add(paths, index=index, limits=limits, progress=progress)
    output.report(added.warnings)
    if as_json:
        names = ("read", "unchanged", "gone", "addons", "unreadable")
        output.say_json({"index": str(added.index)} | {n: getattr(added, n) for n in names})
        return
    output.say(
        f"Indexed {count(added.addons, 'add-on')} from {count(added.read, 'new or changed file')}",
        f"; {added.unchanged:,} unchanged" if added.unchanged else "",
        f"; {added.gone:,} gone" if added.gone else "",
        ".",
    )
    if added.unreadable:
        skipped = count(added.unreadable, "unreadable file")
        output.say(f"Skipped {skipped}. To list them: cobsmith library search --kind unreadable")


@command.command("remove")
@click.argument("paths", metavar="PATH...", type=PATH, nargs=-1, required=True)
@index_option
def remove_command(paths: tuple[Path, ...], index: Path | None) -> None:
    """Take folders or files out of the library. They stay on the disk."""
    from cobsmith.operations.library.add import remove

    output.say(f"Took {count(remove(paths, index=index), 'file')} out of the library.")


@command.command()
@click.argument("words", nargs=-1)
@click.option("--for", "--game", "games", type=GAME, multiple=True, help="Only for this game.")
@click.option(
    "--kind",
    "kinds",
    type=click.Choice(ListingKind, case_sensitive=False),
    multiple=True,
    help="Only of this kind.",
)
@click.option("--author", default="", metavar="NAME", help="Only by this author.")
@click.option("--classifier", metavar='"F G S"', help="Only what uses this classifier.")
@click.option("--file", "file_name", default="", metavar="NAME", help="Only what holds this file.")
@click.option(
    "--needs", default="", metavar="NAME", help="Only what needs this file, catalogue tag or breed."
)
@_within_option
@_all_option
@index_option
@json_option
def search(
    words: tuple[str, ...],
    games: tuple[Game, ...],
    kinds: tuple[ListingKind, ...],
    author: str,
    classifier: str | None,
    file_name: str,
    needs: str,
    within: tuple[Path, ...] | None,
    show_all: bool,
    index: Path | None,
    as_json: bool,
) -> None:
    """Find add-ons by words, classifier or file name.

    \b
    cobsmith library search donut vend
    cobsmith library search 2 21 1102
    cobsmith library search ball.c16
    """
    parsed = None if classifier is None else Classifier.parse(classifier)
    wanted = Query(" ".join(words), games, kinds, author, parsed, file_name, within, needs)
    size = None if show_all or as_json else _MATCHES_SHOWN
    page = query.search(wanted, size=size, index=index)
    if as_json:
        output.say_json({"results": [listing.as_json() for listing in page.listings]})
        return
    _show_listings(page.listings)
    if page.next:
        output.tell(f"These are the first {_MATCHES_SHOWN}. Add a word, or pass --all.")
    elif not page.listings:
        output.tell("Nothing in the library matches.")


@command.command()
@_within_option
@index_option
@json_option
def duplicates(within: tuple[Path, ...] | None, index: Path | None, as_json: bool) -> None:
    """List identical copies, and versions of one add-on."""
    from cobsmith.operations.library import compare

    found = compare.duplicates(within=within, index=index)
    if as_json:
        output.say_json(
            {
                name: [[listing.as_json() for listing in group] for group in groups]
                for name, groups in found._asdict().items()
            }
        )
        return
    for group in found.copies:
        _show_copies(group)
    for group in found.versions:
        _show_versions(group)
    output.say(
        f"{count(len(found.copies), 'add-on')} with identical copies",
        f" ({output.size_text(found.spare_bytes)} to spare)" if found.copies else "",
        f"; {len(found.versions):,} in several versions.",
    )


def _family_and_genus(_: click.Context, __: click.Parameter, words: tuple[str, ...]) -> list[int]:
    text = " ".join(words).replace(",", " ")
    if not re.fullmatch(r"\s*([0-9]{1,10}(\s+[0-9]{1,10})?)?\s*", text):
        raise click.BadParameter("write a family and a genus, such as 2 21")
    return [int(number) for number in text.split()]


@command.command()
@click.argument("group", metavar="[FAMILY [GENUS]]", nargs=-1, callback=_family_and_genus)
@click.option(
    "--for", "--game", "game", type=GAME, default="ds", help="Default: C3 and DS together."
)
@click.option(
    "--from",
    "first",
    type=click.IntRange(1),
    metavar="N",
    help="Start at N, not at 1000 (in C1, at 1).",
)
@click.option(
    "--length", type=click.IntRange(1), default=1, metavar="N", help="Only runs of N or more."
)
@_all_option
@index_option
@json_option
def free(
    group: list[int],
    game: Game,
    first: int | None,
    length: int,
    show_all: bool,
    index: Path | None,
    as_json: bool,
) -> None:
    """List the species numbers that nothing in the library or the stock uses."""
    from cobsmith.operations.library import compare

    gaps, used = compare.free(game, group, first=first, length=length, index=index)
    if as_json:
        output.say_json({"game": game, "used": used, "free": [gap._asdict() for gap in gaps]})
        return
    games = titles(games_of(game.profile.generation))
    where = "under " + " ".join(map(str, group)) if group else "in all families"
    output.say(f"{games}, {where}: {used:,} species used. Free:")
    for gap in gaps if show_all else gaps[:_GAPS_SHOWN]:
        run = f" to {gap.last}  ({gap.length:,})" if gap.length > 1 else ""
        output.say(f"  {gap.first}{run}")
    if not gaps:
        output.say("  none")
    elif len(gaps) > _GAPS_SHOWN and not show_all:
        output.tell(
            f"{count(len(gaps) - _GAPS_SHOWN, 'more run')}: see --all, --from and --length."
        )
    output.tell("The game's known numbers are left out. An add-on elsewhere may still use these.")


@command.command("export")
@click.option(
    "-o", "--output", "file", type=output_file, metavar="FILE", help="Default: standard output."
)
@click.option(
    "--format",
    "form",
    type=click.Choice(["json", "csv", "html"], case_sensitive=False),
    help="By default, as FILE's extension says.",
)
@click.option("--title", help="The heading of the web page.")
@click.option(
    "--link-base", metavar="URL", help="Link each add-on to its download: URL, then its path."
)
@_within_option
@force_option
@index_option
def export_command(
    file: Path | None,
    form: str | None,
    title: str | None,
    link_base: str | None,
    within: tuple[Path, ...] | None,
    force: bool,
    index: Path | None,
) -> None:
    """Write the library as JSON, CSV or a searchable web page."""
    from cobsmith.operations.library.export import export

    target = file or sys.stdout.buffer
    with nullcontext() if file else output.writing():
        total = export(
            target, form, title=title, within=within, force=force, index=index, link_base=link_base
        )
    if file:
        output.say(f"Wrote {count(total, 'add-on')} to {file}")


def _show_listings(listings: Iterable[Listing]) -> None:
    """Add-ons one by one, then the loose files under the download that holds them."""
    loose = defaultdict(list)
    for listing in listings:
        if listing.kind is ListingKind.FILE:
            loose[listing.download].append(listing.path[len(listing.download) + 1 :])
        else:
            _show_listing(listing)
    for download, members in loose.items():
        output.say(
            output.style(download, bold=True),
            output.style("  " + count(len(members), "loose file"), dim=True),
        )
        if any(members):
            output.say("  ", _some(members))


def _show_listing(listing: Listing) -> None:
    facts = ["/".join(listing.games).upper(), listing.kind, listing.author and "by", listing.author]
    output.say(
        output.style(listing.title, bold=True),
        "  ",
        output.style(" ".join(filter(None, facts)), "cyan"),
        output.style(f"  {count(listing.errors, 'error')}" if listing.errors else "", "red"),
        output.style(f"  {_some(listing.classifiers)}" if listing.classifiers else "", dim=True),
    )
    output.say("  ", listing.path)
    if text := listing.description:
        shown = output.shortened(text, _WIDEST_DESCRIPTION) if listing.kind.is_addon else text
        output.say("  ", output.style(shown, dim=True))
    _show_needs(listing.needs)


def _show_needs(needs: Iterable[Need]) -> None:
    """A line for each set of suppliers."""
    by_suppliers = defaultdict(list)
    for need in needs:
        by_suppliers[tuple(dict.fromkeys(s.source_name for s in need.suppliers))].append(need)
    for suppliers, supplied in by_suppliers.items():
        source = " or ".join(suppliers) or "the game, or an add-on that is not in the library"
        output.say(f"  Needs {_some(supplied)} from {source}")


def _show_copies(group: Sequence[Listing]) -> None:
    first = group[0]
    output.say(
        output.style(first.title, bold=True),
        f"  {len(group)} identical copies, {output.size_text(first.size)}",
    )
    for listing in group:
        output.say("  ", listing.path)


def _show_versions(group: Sequence[Listing]) -> None:
    """Newest first. Copies of the same version share a number."""
    digests = dict.fromkeys(listing.digest for listing in group)
    numbers = {digest: number for number, digest in enumerate(digests, 1)}
    output.say(output.style(group[0].title, bold=True), f"  {len(numbers)} versions")
    for listing in group:
        size = output.style(f"  {output.size_text(listing.size)}", dim=True)
        output.say(f"  {numbers[listing.digest]}  ", listing.path, size)


def _some(values: Sequence[object]) -> str:
    shown, more = ", ".join(map(str, values[:_MOST_IN_A_LINE])), len(values) - _MOST_IN_A_LINE
    return f"{shown} and {more:,} more" if more > 0 else shown
