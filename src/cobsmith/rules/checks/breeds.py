"""Rules about breeds: their body files, their genomes, and the eggs that offer them.

Every check loads this module and few meet a breed, so the breed's formats are imported when needed.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, partial
from typing import TYPE_CHECKING

from cobsmith.addon.addon import AddOn
from cobsmith.addon.agent import Agent
from cobsmith.addon.breed.eggs import GLYPH_TAGS, genome_patterns, matches
from cobsmith.claims.records import Claim, ClaimKind, key
from cobsmith.diagnostics import Location, Severity, did_you_mean, listing
from cobsmith.errors import FormatError
from cobsmith.files.names import split_suffix, suffix_of
from cobsmith.profiles.breeds import ATT, Breed, breed_slot
from cobsmith.profiles.games import Game, games_of, titles
from cobsmith.profiles.official_breeds import breed_title, comes_with_game
from cobsmith.profiles.stock import StockKind, stock_of
from cobsmith.rules.checks.damage import DAMAGED_FILE
from cobsmith.rules.claim_index import ClaimIndex, Holder, Holding, Surroundings
from cobsmith.rules.findings import Fault, Question
from cobsmith.rules.registry import ADDONS, AGENTS, FILES, INDEXES, PRAY_GAMES, declare, rule
from cobsmith.rules.subjects import File

if TYPE_CHECKING:
    from cobsmith.addon.breed.body import Body
    from cobsmith.addon.creature.genome import BreedNeed

_GENOME = ".gen"
_STOCK_STARTS = ("norn.", "gren.", "ettn.")
"""How the names of the official genomes begin."""
_MOST_CLAUSES = 8
_LAST_NAME = re.compile(r"[^/\\]*[/\\]?\Z")

BREED_INCOMPLETE = declare(
    "breed-incomplete",
    Severity.ERROR,
    effect="creatures have parts of another breed, parts that never grow, or parts that float",
    explanation="""A breed lacks body files, or has files that the game cannot use.

    There is one finding for a breed, whether its files are packed or loose. It is an error if a
    sex or the baby stage is absent, if a part is absent at every stage, if a sprite has too few
    frames, or if the game would misread an ATT file. For Docking Station alone, an absent sex or
    baby stage is a warning. Other warnings are for a part that one stage lacks, a sprite or an ATT
    file without its partner, a genome that does not wear the breed, and an egg's picture that names
    no sprite.

    Later stages may be left out, and so may parts that the breed's genome takes from another slot.
    In the slot of a breed that comes with the game, only the files that are there are checked.
    """,
)


@INDEXES.add(BREED_INCOMPLETE)
def _incomplete_bodies(index: ClaimIndex) -> Iterator[Fault]:
    holders = [holder for holder in index.checked if holder.summary.of(ClaimKind.BREED_SLOT)]
    if not holders:
        return
    from cobsmith.addon.breed.body import Placed, gather

    # A loose file's generation is a guess from its neighbours, and its name is a better guide.
    placed = (
        Placed(file, file.name, _place(h), h.summary.generation if h.is_addon else 0)
        for h in holders
        for file in h.summary.of(ClaimKind.FILE)
    )
    by_place = {_place(holder): holder for holder in reversed(holders)}
    genomes = _Genomes(index.checked)
    for body in gather(placed):
        yield from _body_fault(body, by_place[body.places[0]], genomes, index)


def _place(holder: Holder) -> str:
    summary = holder.summary
    return summary.path if holder.is_addon else summary.path.removesuffix(summary.file_name)


class _Genomes:
    """The genomes that are being checked, by place and by the slots that they wear."""

    def __init__(self, holders: list[Holder]) -> None:
        from cobsmith.claims.breeds import parts_worn

        self._worn: defaultdict[str, dict[Breed, str]] = defaultdict(dict)
        self._places: defaultdict[Breed, list[str]] = defaultdict(list)
        addons = [holder.summary for holder in holders if holder.is_addon]
        self._addons = {addon.path for addon in addons}
        self._with_body = {addon.path for addon in addons if addon.of(ClaimKind.BREED_SLOT)}
        for holder in holders:
            for genome in holder.summary.of(ClaimKind.GENOME):
                worn = self._worn[_place(holder)]
                for breed, parts in parts_worn(genome).items():
                    worn[breed] = worn.get(breed, "") + parts
                    self._places[breed].append(_place(holder))

    def parts_worn(self, body: "Body[Claim]") -> str:
        """By the genomes that come with the body, or else by any genome that wears its slot."""
        places = self._places[body.breed]
        near = [place for place in places if place.startswith(_common_place(body))]
        return "".join(self._worn[place][body.breed] for place in near or places)

    def worn_beside(self, body: "Body[Claim]", *, in_game: bool) -> set[Breed]:
        """By the genomes that seem meant for the body.

        A neighbouring add-on's are not, if it has a body of its own or is one of a game's many.
        """
        common = _common_place(body)
        unrelated = (self._addons if in_game else self._with_body).difference(body.places)
        places = (p for p in self._worn if p.startswith(common) and p not in unrelated)
        return {breed for place in places for breed in self._worn[place]}


def _common_place(body: "Body[Claim]") -> str:
    if len(body.places) == 1:
        return body.places[0]
    folder = body.places[0]
    while not all(place.startswith(folder) for place in body.places):
        folder = _LAST_NAME.sub("", folder)
    return folder


def _body_fault(
    body: "Body[Claim]", holder: Holder, genomes: _Genomes, index: ClaimIndex
) -> Iterator[Fault]:
    from cobsmith.claims.breeds import att_shape
    from cobsmith.rules.breed_gaps import Gap, faulty_files, missing_files

    if not body.generation:  # Only ATT files, whose rows tell the game.
        shapes = filter(None, map(att_shape, body.files.values()))
        is_long = any(len(shape.rows) >= body.skeleton.views for shape in shapes)
        body.generation = 3 if is_long else 2
    worn = genomes.parts_worn(body)
    # An ordinary sprite can have a body file's name by chance.
    is_breed = bool(worn) or len({(name.part, name.is_att) for name in body.files}) > 1
    gaps = list(faulty_files(body, with_sprites=is_breed))
    if is_breed and not comes_with_game(body.breed, body.generation):
        parts = "".join(sorted(set(worn))) or body.skeleton.parts
        gaps += missing_files(body, parts, is_ds=_is_for_ds(holder, index))
        if not worn and (others := genomes.worn_beside(body, in_game=bool(index.known_games))):
            text = f"the genomes beside it wear only {listing(sorted(others))}"
            gaps.append(Gap(text, "correct the appearance genes", Severity.WARNING))
    if not gaps:
        return
    gaps.sort(key=lambda gap: gap.severity is not Severity.ERROR)
    clauses = [gap.text for gap in gaps[:_MOST_CLAUSES]]
    clauses += [f"and {len(gaps) - _MOST_CLAUSES} more faults"] if gaps[_MOST_CLAUSES:] else []
    first = body.files[min(body.files)]
    yield Fault(
        f"in slot {body.breed}, {'; '.join(clauses)}",
        Location(holder.summary.path or None) if holder.is_addon else _loose_at(body, first),
        "; ".join(dict.fromkeys(gap.remedy for gap in gaps)),
        gaps[0].severity,
    )


def _loose_at(body: "Body[Claim]", first: Claim) -> Location:
    """The folder of a breed, or the file if there is only the one."""
    folder = _common_place(body)
    return Location(folder.rstrip("/\\") or "." if len(body.files) > 1 else folder + first.name)


def _is_for_ds(holder: Holder, index: ClaimIndex) -> bool:
    listing_games = {agent.game for agent in holder.summary.of(ClaimKind.AGENT)}
    return Game.DS in index.playable or listing_games == {Game.DS}


@AGENTS.add(BREED_INCOMPLETE)
def _egg_pictures(agent: Agent) -> Iterator[Fault]:
    for file_tag, gallery_tag in GLYPH_TAGS.items() if agent.kind == "egg" else ():
        file, gallery = agent.tags.text(file_tag), agent.tags.text(gallery_tag)
        glyphs = {split_suffix(name)[0].lower() for name in agent.preview_files}
        if file and (gallery or "").lower() not in glyphs and not breed_slot(f"{gallery}.c16"):
            says = f'is "{gallery}", which is not' if gallery else "is missing, and should be"
            yield Fault(
                f'"{gallery_tag}" {says} the sprite in "{file_tag}", so the egg layer is blank',
                agent.locate(gallery_tag),
                f'set it to "{split_suffix(file)[0]}"',
                Severity.WARNING,
            )


@FILES.add(DAMAGED_FILE)
def _damaged_genetics(file: File) -> Iterator[Fault]:
    """The ATT files of a breed are reported with the breed."""
    suffix = suffix_of(file.name)
    if suffix != _GENOME and (suffix != ATT or breed_slot(file.name)):
        return
    from cobsmith.formats.att import read_att
    from cobsmith.formats.genome import read_any_genome

    try:
        if suffix == ATT:
            read_att(file.read())
            return
        games = games_of(read_any_genome(file.read()).version)
    except FormatError as error:
        cause = error.diagnostics[0]
        yield Fault(f"{file.name} cannot be read: {cause.message}", file.location, cause.remedy)
        return
    if file.games and set(games).isdisjoint(file.games):
        message = f"{file.name} is a genome of {titles(games)}, which this game cannot read"
        yield Fault(message, file.location, f"use a genome of {titles(file.games)}")


@rule(
    "genome-missing",
    Severity.ERROR,
    on=AGENTS,
    games=PRAY_GAMES,
    effect="making an egg fails, or the egg hatches as another breed",
)
def genome_missing(agent: Agent) -> Iterator[Fault | Question]:
    """An egg's `Genetics File`, or its mother's or father's, matches no genome.

    The game adds `.gen` to the tag, and picks at random among the files that match. If the egg
    agent packs no genome at all, the player may have it already: that is a warning, until `--game`
    shows that it is absent. A pattern that also matches another breed's genome is a warning.
    """
    for tag, pattern in genome_patterns(agent).items() if agent.kind == "egg" else ():
        keys = [key(ClaimKind.GENOME, pattern.lower())]
        yield Question(keys, partial(_unmatched, tag, pattern, agent.locate(tag)))


def _unmatched(tag: str, pattern: str, at: Location, around: Surroundings) -> Iterator[Fault]:
    packed = [genome.name for genome in around.me.summary.of(ClaimKind.GENOME)]
    names = (name for name in around.claim_index.names(ClaimKind.GENOME) if matches(name, pattern))
    found = [holding for name in names for holding in around.holders(ClaimKind.GENOME, name)]
    stock = [name for name in _stock_genomes() if matches(name, pattern)]
    says = f'"{tag}" is "{pattern}"'
    if any(matches(name, pattern) for name in packed):
        foreign = [each for each in found if _is_foreign(each, packed, around.me)]
        others = [each.claim.name for each in foreign] + [n for n in stock if n not in packed]
        if others:
            message = f"{says}, which also matches {_genome_files(others)} of another breed"
            remedy = "give the genomes, and the tag, a name that no other breed starts with"
            yield Fault(message, at, remedy, Severity.WARNING, [each.location for each in foreign])
    elif found or (stock and not around.shows_stock):
        return
    elif suffix_of(pattern) == _GENOME:
        message = f"{says}, so the game looks for {pattern}{_GENOME}"
        yield Fault(message, at, f'set it to "{split_suffix(pattern)[0]}"')
    else:
        has = f"; the egg agent has {_genome_files(packed)}" if packed else ""
        remedy = did_you_mean(pattern, packed) or "pack the genome, or correct the tag"
        severity = _how_missing(pattern, around, packs_any=bool(packed))
        yield Fault(f"{says}, which matches no genome{has}", at, remedy, severity)


def _genome_files(names: Iterable[str]) -> str:
    return listing(name + _GENOME for name in names)


@cache
def _stock_genomes() -> list[str]:
    files = (name for game in PRAY_GAMES for name in stock_of(game, StockKind.FILE))
    return [name.removesuffix(_GENOME) for name in files if name.endswith(_GENOME)]


def _is_foreign(genome: Holding, packed: list[str], me: Holder) -> bool:
    holder = genome.holder
    came_beside = not holder.is_addon and holder.download == me.download
    return genome.claim.name not in packed and holder.addon_id != me.addon_id and not came_beside


def _how_missing(pattern: str, around: Surroundings, *, packs_any: bool) -> Severity:
    """The genomes of the official packs are not listed, so only a real game can rule them out."""
    if packs_any or around.shows_stock:
        return Severity.ERROR
    if pattern.lower().startswith(_STOCK_STARTS):
        return Severity.NOTE
    return Severity.ERROR if around.complete else Severity.WARNING


@rule(
    "breed-missing",
    Severity.WARNING,
    on=ADDONS,
    effect="the creature is drawn with the body parts of another breed",
)
def breed_missing(addon: AddOn) -> Iterator[Question]:
    """A creature or a genome asks for a breed slot that the game has no body files in.

    Without `--game`, this is only a note, for a genome whose slot is neither packed with it nor
    official. A breed that is packed in an installed egg agent counts as present, though the game
    unpacks its files only when the first of its eggs is made.
    """
    for creature in addon.creatures:
        if needs := creature.breeds:
            keys = [key(ClaimKind.BREED_SLOT, need.breed) for need in needs]
            yield Question(keys, partial(_absent_breeds, needs, creature.title, creature.locate()))


def _absent_breeds(
    needs: tuple["BreedNeed", ...], name: str, at: Location, around: Surroundings
) -> Iterator[Fault]:
    absent = [need for need in needs if not around.holders(ClaimKind.BREED_SLOT, need.breed)]
    if absent and around.complete:
        message = f"{name} is drawn with the breed in slot {listing(absent)}, which the game lacks"
        yield Fault(message, at, "install the breed before importing the creature")


@FILES.add(breed_missing)
def _slots_worn(file: File) -> Iterator[Question]:
    if suffix_of(file.name) != _GENOME:
        return
    from cobsmith.addon.creature.genome import breeds_needed, names_a_breed
    from cobsmith.formats.genome import read_any_genome

    try:
        genome = read_any_genome(file.read())
    except FormatError:
        return
    if names_a_breed(genome):
        worn = [need.breed for need in breeds_needed(genome)]
        keys = [key(ClaimKind.BREED_SLOT, breed) for breed in worn]
        decide = partial(_absent_slots, worn, genome.version, file.location)
        yield Question(keys, decide, games_of(genome.version))


def _absent_slots(
    worn: list[Breed], generation: int, at: Location, around: Surroundings
) -> Iterator[Fault]:
    absent = [
        breed_title(breed, generation)
        for breed in worn
        if not around.holders(ClaimKind.BREED_SLOT, breed, generation)
        and (around.shows_stock or not comes_with_game(breed, generation))
    ]
    if absent:
        lack = "the game lacks" if around.complete else "does not come with it"
        message = f"a genome wears the breed in slot {listing(absent)}, which {lack}"
        severity = None if around.complete else Severity.NOTE
        yield Fault(message, at, "install that breed too", severity)
