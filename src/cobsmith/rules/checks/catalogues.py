"""Rules about catalogues. The game loads them all together, so one bad file spoils every one."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial

from cobsmith.caos.analysis.facts import CatalogueUse
from cobsmith.claims.records import OVERRIDE, ClaimKind, key
from cobsmith.diagnostics import Location, Severity, count, listing
from cobsmith.files.names import suffix_of
from cobsmith.formats.catalogue import read_catalogue
from cobsmith.profiles.games import Game
from cobsmith.profiles.language_suffix import hyphen_group
from cobsmith.profiles.stock import Presence, Stock
from cobsmith.remedies import either
from cobsmith.rules.claim_index import ClaimIndex, Holding, Surroundings
from cobsmith.rules.clashes import keep_both
from cobsmith.rules.findings import Fault, Question, listed
from cobsmith.rules.registry import CODE, FILES, INDEXES, PRAY_GAMES, rule
from cobsmith.rules.subjects import Code, File

_NO_START = "a catalogue error on injection, and then the game will not start"
_RENUMBER = "renumber one add-on if the tag is Agent Help"
_MOST_PER_FILE = 20


@rule("catalogue-syntax", Severity.ERROR, on=FILES, games=PRAY_GAMES, effect=_NO_START)
def catalogue_syntax(file: File) -> Iterator[Fault]:
    """A catalogue has a mistake that the game rejects.

    The usual ones are a word outside quotes, a string that runs past its line, a byte order mark,
    a misplaced backslash, an `ARRAY` of the wrong length, and `OVERRIDE` in a Creatures 3 agent.
    """
    if suffix_of(file.name) != ".catalogue":
        return
    catalogue = read_catalogue(file.read(), overrides=file.games != (Game.C3,))
    for problem in catalogue.problems[:_MOST_PER_FILE]:
        at = file.location._replace(line=problem.at.line, column=problem.at.column)
        yield Fault.of(problem._replace(at=at))


@rule(
    "catalogue-missing",
    Severity.WARNING,
    on=CODE,
    games=PRAY_GAMES,
    effect="an error box when the script reads the text",
)
def catalogue_missing(code: Code) -> Iterator[Question]:
    """A script reads a catalogue tag that nothing defines, or a string past the end of one.

    The list of stock content has only some of the games' tags. So a tag that is not in it is a
    note, until `--game` shows that the game lacks the tag. A tag that the script first tests with
    `reaq` is left alone.
    """
    uses = list(code.in_play(lambda facts: facts.catalogue_tags))
    tested = {use.tag for use, _ in uses if not use.required}
    if reads := [(use, at) for use, at in uses if use.tag not in tested]:
        keys = [key(ClaimKind.CATALOGUE_TAG, use.tag) for use, _ in reads]
        yield Question(keys, partial(_undefined, reads, code.stock))


def _undefined(
    uses: list[tuple[CatalogueUse, Location]], stock: Stock, around: Surroundings
) -> Iterator[Fault]:
    for use, at in uses:
        tag, remedy = f'"{use.tag}"', "add it to a catalogue"
        undefined = f"the scripts read {tag}, which no catalogue here defines"
        if holders := around.holders(ClaimKind.CATALOGUE_TAG, use.tag):
            length = max(holding.claim.length for holding in holders)
            if use.entry is not None and use.entry >= length:
                message = f"{tag} has {count(length, 'string')}, so there is no number {use.entry}"
                yield Fault(message, at, "they count from 0", also=[holders[0].location])
        elif around.shows_stock:
            yield Fault(undefined, at, remedy)
        elif (presence := stock.catalogue_tag(use.tag)) is Presence.WHEN_DOCKED:
            message = listed("the scripts read ", tag, f" from {stock.docked_title}")
            yield Fault(message, at, f"{remedy}, unless both games have it", Severity.NOTE)
        elif presence is not Presence.LISTED:
            yield Fault(undefined, at, f"{remedy}, unless the game has it", Severity.NOTE)


@rule("catalogue-clash", Severity.ERROR, on=INDEXES, clash=True, games=PRAY_GAMES, effect=_NO_START)
def catalogue_clash(index: ClaimIndex) -> Iterator[Fault]:
    """One tag is in two catalogues that are not translations of each other.

    Neither wins: the game refuses to load any catalogue. It happens when two add-ons give help
    text for one classifier, and when a new version renames its catalogue while the old one is
    still in the Catalogue folder. Docking Station accepts a `TAG OVERRIDE` in the file that sorts
    later, and a repeat of what Creatures 3 has in its own folder.
    """
    by_files: dict[frozenset[str], list[Holding]] = defaultdict(list)
    for holdings in index.shared(ClaimKind.CATALOGUE_TAG):
        earliest = min(hyphen_group(holding.claim.file) for holding in holdings)
        rivals = [
            holding
            for holding in holdings
            if holding.claim.detail != OVERRIDE or hyphen_group(holding.claim.file) == earliest
        ]
        files = frozenset(hyphen_group(holding.claim.file) for holding in rivals)
        if len(files) > 1 and not _repeats_docked_game(rivals, index):
            by_files[files] += rivals
    for rivals in by_files.values():
        tags = listing((f'"{holding.claim.name}"' for holding in rivals), 3)
        first, *others = (holding.location for holding in rivals)
        yield Fault(
            f"{listing(holding.claim.file for holding in rivals)} each define {tags}",
            first,
            either("keep only one of the catalogues", keep_both(rivals), _RENUMBER),
            also=others,
        )


def _repeats_docked_game(rivals: list[Holding], index: ClaimIndex) -> bool:
    added = {hyphen_group(h.claim.file) for h in rivals if not h.holder.is_stock}
    alike = len({holding.claim.digest for holding in rivals}) == 1
    return alike and len(added) <= 1 and index.known_games == set(PRAY_GAMES)
