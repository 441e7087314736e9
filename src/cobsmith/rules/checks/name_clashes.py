"""Rules about the names that add-ons share in a game's folders: of files, blocks and breeds."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from pathlib import PurePath

from cobsmith.addon.addon import AddOn
from cobsmith.addon.agent import Agent
from cobsmith.addon.items import Item
from cobsmith.claims.records import ClaimKind
from cobsmith.diagnostics import Location, Severity, count, listing
from cobsmith.profiles.breeds import breed_slot
from cobsmith.profiles.language_suffix import hyphen_group, is_translation, loaded_one
from cobsmith.remedies import Means, by, either
from cobsmith.rules.claim_index import ClaimIndex, Holder, Holding, Whereabouts
from cobsmith.rules.clashes import are_rivals, clash, conflict, keep_both, sides
from cobsmith.rules.findings import Fault
from cobsmith.rules.registry import ADDONS, INDEXES, PRAY_GAMES, rule
from cobsmith.rules.winners import file_outcome, folder_of, prevailing

_RENAME_FILE = "rename the file in one add-on and in its scripts"
_RESLOT = by(Means.RESLOT, "move one of them to a free slot")


def _contested_files(index: ClaimIndex) -> Iterator[list[Holding]]:
    for holdings in index.shared(ClaimKind.FILE):
        if not holdings[0].claim.name.endswith(".cos") and conflict(_unconverted(holdings)):
            yield holdings


def _unconverted(holdings: list[Holding]) -> list[Holding]:
    """Without what may be an installed copy: the game rewrites sprites in its own pixel format."""
    formats = defaultdict(set)
    for holding in holdings:
        formats[holding.claim.size].add(holding.claim.detail)
    return [h for h in holdings if not (h.holder.is_stock and len(formats[h.claim.size]) > 1)]


@rule(
    "file-clash",
    Severity.ERROR,
    on=INDEXES,
    clash=True,
    effect="one add-on gets the other's pictures, sounds or text, and may raise errors",
)
def file_clash(index: ClaimIndex) -> Iterator[Fault]:
    """Two add-ons have different files of the same name. The same content is harmless.

    A game has one folder for each kind of file and never overwrites what it has unpacked, so the
    add-on whose content is in that folder wins. If neither is unpacked yet, Docking Station takes
    the file from the add-on whose name sorts last. Where one side is a loose file or the game's
    own, the replacement may be meant, and this is a warning.
    """
    by_rivals: dict[frozenset[object], list[Holding]] = defaultdict(list)
    for holdings in _contested_files(index):
        if not breed_slot(holdings[0].claim.name, holdings[0].summary.generation):
            addons: set[object] = {h.holder.addon_id for h in holdings if h.holder.is_addon}
            by_rivals[frozenset(addons or {_origin(h.holder) for h in holdings})] += holdings
    for files in by_rivals.values():
        # The files of a Creatures 1 add-on are always loose.
        added = [
            file
            for file in files
            if file.holder.is_addon or (file.summary.generation == 1 and not file.holder.is_stock)
        ]
        names, outcome = listing(file.claim.name for file in files), file_outcome(files, index)
        yield clash(
            f"{sides(files)} have different content in {names}; {outcome.text}",
            files,
            either("keep one of them", keep_both(files), _RENAME_FILE),
            None if conflict(added, lambda h: h.claim.name + h.claim.digest) else Severity.WARNING,
            outcome.winner,
        )


@rule(
    "breed-slot-clash",
    Severity.ERROR,
    on=INDEXES,
    clash=True,
    effect="creatures of one breed look like the other, or like a patchwork of both",
)
def breed_slot_clash(index: ClaimIndex) -> Iterator[Fault]:
    """Two breeds use the same species and slot, so their body files have the same names.

    Replacing a breed that the game already has may be meant, and is a warning. So are two add-ons
    that fill different parts of one slot, such as different ages.
    """
    by_slot: dict[tuple[int, str], list[Holding]] = defaultdict(list)
    for holdings in _contested_files(index):
        generation = holdings[0].summary.generation
        if slot := breed_slot(holdings[0].claim.name, generation):
            by_slot[generation, slot] += holdings
    for (_, slot), files in by_slot.items():
        breeds: dict[str, Holding] = {}
        for file in files:
            breeds.setdefault(_origin(file.holder), file)
        differing = count(len({file.claim.name for file in files}), "file")
        added = {_origin(file.holder) for file in files if not file.holder.is_stock}
        outcome = file_outcome(files, index)
        yield clash(
            f"{listing(_short_names(breeds))} are breeds in slot {slot}, "
            f"and differ in {differing}; {outcome.text}",
            breeds.values(),
            either("keep one of them", keep_both(files), _RESLOT),
            None if len(added) > 1 else Severity.WARNING,
            outcome.winner and breeds[_origin(outcome.winner)].holder,
        )
    for holdings in index.shared(ClaimKind.BREED_SLOT):
        slot, packed = holdings[0].claim.name, [h for h in holdings if h.holder.is_addon]
        sprites = (sprite for holding in packed for sprite in _body_sprites(holding))
        reported = (holdings[0].summary.generation, slot) in by_slot
        if not reported and conflict(sprites, lambda sprite: sprite.claim.name):
            message = f"{sides(packed)} each fill a part of slot {slot}, and the game mixes them"
            remedy = either("unless they are one breed, keep one of them", keep_both(packed))
            yield clash(message, packed, remedy, Severity.WARNING)


def _body_sprites(slot: Holding) -> Iterator[Holding]:
    for file in slot.summary.of(ClaimKind.FILE):
        if not file.name.endswith(".att") and breed_slot(file.name) == slot.claim.name:
            yield Holding(slot.holder, file)


def _origin(holder: Holder) -> str:
    """Where a file came from: its add-on, or the download that holds it loose."""
    return holder.summary.path if holder.is_addon else holder.download


def _short_names(paths: Collection[str]) -> Collection[str]:
    names = [PurePath(path).name for path in paths]
    return names if all(names) and len(set(names)) == len(names) else paths


@rule(
    "block-name-clash",
    Severity.ERROR,
    on=INDEXES,
    clash=True,
    games=PRAY_GAMES,
    effect="one of the agents is missing from its injector",
)
def block_name_clash(index: ClaimIndex) -> Iterator[Fault]:
    """Two blocks have the same name, in two files or in one.

    The game keeps one table of names for all blocks of all types, so the Creatures 3 and Docking
    Station blocks of one agent need different names. The last one read hides the others. For
    blocks that are not agents or eggs this is a warning.
    """
    for holdings in index.shared(ClaimKind.AGENT, ClaimKind.BLOCK):
        holders = [holding.holder for holding in holdings]
        agents = any(holding.claim.kind is ClaimKind.AGENT for holding in holdings)
        if holders[0].summary.generation != 3 or not are_rivals(holders):
            continue
        if agents or conflict(holdings):
            winner = prevailing(holders, index)
            hidden = [h for h in holdings if winner and h.holder.addon_id != winner.addon_id]
            outcome = f"the one in {sides(hidden)}" if hidden else "the one read first"
            yield clash(
                f'"{holdings[0].claim.name}" is in {sides(holdings)}; {outcome} is hidden',
                holdings,
                either("rename one of the blocks", keep_both(holdings)),
                None if agents else Severity.WARNING,
                winner,
            )


@ADDONS.add(block_name_clash)
def _names_within_one_file(addon: AddOn) -> Iterator[Fault]:
    earlier: dict[str, Item] = {}
    for item in addon.items:
        if hidden := earlier.get(item.name):
            harmless = hidden.block_id == item.block_id and hidden.tags == item.tags
            severity = None if isinstance(hidden, Agent) else Severity.WARNING
            yield Fault(
                f'"{item.name}" names two blocks; '
                f"the later {item.block_id} hides the {hidden.block_id}",
                hidden.locate(),
                "rename one of them",
                Severity.NOTE if harmless else severity,
                also=[item.locate()],
            )
        earlier[item.name] = item


@rule(
    "hidden-by-name",
    Severity.ERROR,
    on=INDEXES,
    clash=True,
    effect="a file is in the right folder, but the game acts as if it were not",
)
def hidden_by_name(index: ClaimIndex) -> Iterator[Fault]:
    """Two files cannot both be loaded, because of their names.

    Creatures 3 and Docking Station take what follows a hyphen for a language, and load only one of
    `my-toy.agents` and `my-plant.agents`. The same goes for catalogues. Real translations, such as
    `toy-de.catalogue`, are left alone, and versions of one add-on are left to `duplicate-addon`.
    Two different add-ons of exactly the same file name are a warning in any game, since copying one
    replaces the other.
    """
    for holdings in _stems_by_folder(index):
        names = sorted({holding.claim.detail for holding in holdings})
        is_catalogue = names[0].endswith(".catalogue")
        if not is_catalogue and not are_rivals([holding.holder for holding in holdings]):
            continue
        plain = [name for name in names if not is_translation(name)]
        hyphenated = any(hyphen_group(name) != name for name in plain)
        if holdings[0].summary.generation == 3 and names[1:] and hyphenated:
            loaded = loaded_one(names)
            hidden = listing(name for name in names if name != loaded)
            message = f"the game loads only {loaded}, and takes {hidden} for its translation"
            winner = next(h.holder for h in holdings if h.claim.detail == loaded)
            remedy = either("replace the hyphens with underscores", keep_both(holdings))
            yield clash(message, holdings, remedy, winner=winner)
        elif not is_catalogue and conflict(_namesakes(holdings), _content):
            message = f"{sides(holdings)} are different add-ons with one file name"
            remedy = either("rename one before copying it", keep_both(holdings))
            yield clash(message, holdings, remedy, Severity.WARNING)


def _stems_by_folder(index: ClaimIndex) -> Iterator[list[Holding]]:
    """An add-on hides no add-on in another folder, such as that of a docked game."""
    for holdings in index.shared(ClaimKind.FILE_STEM):
        by_folder = defaultdict(list)
        for holding in holdings:
            is_catalogue = holding.claim.detail.endswith(".catalogue")
            by_folder["" if is_catalogue else folder_of(holding.summary, index)].append(holding)
        yield from by_folder.values()


def _namesakes(holdings: list[Holding]) -> list[Holding]:
    return [holding for holding in holdings if not is_translation(holding.claim.detail)]


def _content(holding: Holding) -> str:
    return holding.summary.digest


@rule(
    "duplicate-addon",
    Severity.WARNING,
    on=INDEXES,
    effect="the game may use the old version, or a mixture of both",
)
def duplicate_addon(index: ClaimIndex) -> Iterator[Fault]:
    """Two files are versions of one add-on. Exact copies are a note.

    They are versions when they have an agent of the same name for the same game, and also share a
    file name, a classifier or the name of a packed file. No clash is reported between them.
    """
    for versions in index.versions:
        names = [holder.summary.file_name for holder in versions]
        if any(h.whereabouts is Whereabouts.CHECKED for h in versions) and not _are_translations(
            names
        ):
            yield _duplicates(versions, index)


def _are_translations(names: list[str]) -> bool:
    one_group = len(set(map(hyphen_group, names))) == 1 and len(set(names)) == len(names)
    return one_group and all(is_translation(name) or name == hyphen_group(name) for name in names)


def _duplicates(versions: list[Holder], index: ClaimIndex) -> Fault:
    name = versions[0].summary.of(ClaimKind.AGENT)[0].name.strip()
    first, *others = (Location(holder.summary.path) for holder in versions)
    distinct = len({holder.summary.digest for holder in versions})
    if distinct == 1:
        message = f'there are {len(versions):,} identical copies of "{name}"'
        return Fault(message, first, "keep one", Severity.NOTE, others)
    message = f'there are {distinct:,} versions of "{name}"'
    can_meet = len({holder.summary.file_name for holder in versions}) == len(versions)
    won = prevailing(versions, index) if can_meet and versions[0].summary.generation == 3 else None
    if won is None:
        return Fault(message, first, "keep only the newest", also=others)
    message += f"; the game uses the one in {won.label}"
    return Fault(message, first, "keep only the newest", also=others, winner=won.summary.path)
