"""The reasons not to make a move that lie outside the scripts that it would change.

A move is safe when the thing is the party's own, and nothing else counts on finding it there.
"""

from collections.abc import Iterator
from pathlib import Path

from cobsmith.caos.analysis.arguments import FileKind
from cobsmith.caos.classifier import Classifier
from cobsmith.caos.syntax.tree import string_of
from cobsmith.claims.breeds import parts_worn
from cobsmith.claims.records import OVERRIDE, ClaimKind
from cobsmith.claims.versions import replaces
from cobsmith.diagnostics import Diagnostic, Location, listing
from cobsmith.edits.numbering import stock_object
from cobsmith.edits.rename import kind_of
from cobsmith.edits.settle.moves import MoveKind, before_moves, described
from cobsmith.edits.settle.titles import blocks_asked_for
from cobsmith.errors import CobsmithError
from cobsmith.files.names import name_key, split_suffix, suffix_of
from cobsmith.game.settle.contests import Arena, Contest, is_duplicate
from cobsmith.game.settle.parties import Party
from cobsmith.game.state.open_game import OpenGame
from cobsmith.profiles.breeds import Breed, is_breed_file
from cobsmith.profiles.official_breeds import official_breeds
from cobsmith.profiles.stock import Stock
from cobsmith.rules.checks.metarooms import metaroom_overlap

_ON_PURPOSE = "so it seems meant to replace the other"


class Objections:
    def __init__(self, game: OpenGame, arena: Arena) -> None:
        self._game = game
        self._arena = arena
        self._kind = game.installation.game
        self._stock = Stock.of(self._kind.variant)

    def hear(self, party: Party, contest: Contest) -> list[Diagnostic]:
        """Raise if the party must not give up what is contested. Otherwise return any warnings."""
        if reason := self._to_any_move(party, contest) or self._to_giving_up(party, contest):
            raise CobsmithError(reason, contest.at)
        assert contest.kind
        thing, warnings = described(contest.kind, contest.name), []
        for other in self._arena.parties:
            if other is party or not (at := _reference(other, contest.kind, contest.name)):
                continue
            if not self._means_a_rival(other, party, contest):
                message = f"{other.name} refers to its {thing}, and would lose track of it"
                raise CobsmithError(message, at)
            message = f"this refers to {thing}, and will not find that of {party.name}"
            warnings.append(Diagnostic(message, at))
        return warnings

    def _means_a_rival(self, other: Party, party: Party, contest: Contest) -> bool:
        """Whether a reference is surely to a side that stays: it came before, or with that side."""
        keepers = [
            rival
            for rival in contest.rivals
            if contest.kind is not MoveKind.CLASSIFIER or _owns(rival, contest.name)
        ]
        if contest.rivals and not keepers:
            return False
        if other.parcel.is_installed and not (party.parcel.is_installed or party.parcel.olds):
            return True
        download = other.parcel.download.name
        came_with_keeper = any(keeper.parcel.download.name == download for keeper in keepers)
        return came_with_keeper and party.parcel.download.name != download

    def _to_any_move(self, party: Party, contest: Contest) -> str | None:
        if versions := [other.name for other in self._versions_of(party)]:
            return f"it and {listing(versions)} are versions of one add-on"
        if contest.finding.rule == metaroom_overlap.name:
            return (
                "its metaroom overlaps another, and every place in its scripts rests on that room"
            )
        if contest.kind is None or is_duplicate(contest.finding):
            return f'the game and other add-ons find "{contest.name}" by that name alone'
        if not party.is_changeable:
            return "it is a creature, or lies in a folder that cobsmith only reads"
        return None

    def _versions_of(self, party: Party) -> Iterator[Party]:
        if not party.parcel.candidate:
            return
        own = before_moves(party.parcel.candidate.summary, party.parcel.moves)
        for other in self._arena.parties:
            candidate = None if other is party else other.parcel.candidate
            if candidate and replaces(own, before_moves(candidate.summary, other.parcel.moves)):
                yield other

    def _to_giving_up(self, party: Party, contest: Contest) -> str | None:
        match contest.kind:
            case MoveKind.CLASSIFIER:
                return self._to_classifier(party, contest)
            case MoveKind.FILE:
                return self._to_file(party, contest.name)
            case MoveKind.TAG:
                return self._to_tag(party, contest.name)
            case MoveKind.SLOT:
                return self._to_slot(party, contest)
        return None

    def _to_classifier(self, party: Party, contest: Contest) -> str | None:
        name, classifier = contest.name, Classifier.parse(contest.name)
        made = party.claim(ClaimKind.OBJECT, name)
        if not made or classifier.has_wildcard or classifier.is_creature:
            return f"it makes no object of its own with classifier {name}, {_ON_PURPOSE}"
        if taken := stock_object(classifier, self._kind.variant):
            return f"{name} is {taken}, which it may be meant to replace"
        if not contest.rivals and classifier in self._game.scan.stock.classifiers:
            return f"a start-up script of the game has {name}, which it may be meant to replace"
        lenders = [rival.name for rival in contest.rivals if _brings(rival, made.detail)]
        if lenders and not _brings(party, made.detail):
            return f"it draws {name} with the sprite of {lenders[0]}, {_ON_PURPOSE}"
        return None

    def _to_file(self, party: Party, name: str) -> str | None:
        kind, suffix = kind_of(name, self._kind), suffix_of(name)
        is_genetics = suffix in (".gen", ".gno")
        if not is_genetics and (is_breed_file(name) or (kind is None and suffix != ".catalogue")):
            return f"the game itself finds {name} by that name"
        is_packed = bool(party.addon and party.addon.find_asset(name))
        is_used = _use_of(party, name) is not None
        # The game never unpacks over its own file, so a packed file can have replaced nothing.
        copies = self._games_copies(name)
        if copies and (not is_packed or not is_used or any(map(self._game.scan.unpackers, copies))):
            return f"{name} is a file of the game's own, which it may be meant to replace"
        is_listed = bool(party.addon and party.addon.needs(name))
        is_own_genome = is_genetics and bool(party.claims_of(ClaimKind.BREED_SLOT))
        needs_a_user = kind is not None and (kind is not FileKind.GENOME or not is_own_genome)
        if needs_a_user and not (is_packed or is_used or is_listed):
            return f"nothing in it uses its {name}, {_ON_PURPOSE}"
        return None

    def _games_copies(self, name: str) -> list[Path]:
        """The files of this name that came with the game, as far as anything shows."""
        game, folder = self._game, self._kind.profile.folder_for(name)
        return [
            path
            for path in (game.scan.copies(folder, name) if folder else ())
            if game.scan.stock.is_stock(path) or self._stock.file(name).is_listed
            if game.owners.original(path)
        ]

    def _to_tag(self, party: Party, tag: str) -> str | None:
        claim = party.claim(ClaimKind.CATALOGUE_TAG, tag)
        if claim and claim.detail == OVERRIDE:
            return f'its catalogue overrides "{tag}" on purpose'
        is_the_games = self._stock.catalogue_tag(tag).is_listed or self._game.scan.stock.names(tag)
        if is_the_games and not _reading_of(party, tag):
            return f'the game reads "{tag}", and the add-on does not, {_ON_PURPOSE}'
        return None

    def _to_slot(self, party: Party, contest: Contest) -> str | None:
        slot = Breed.from_code(contest.name)
        official = official_breeds(self._kind.profile.generation).get(slot)
        if official and not contest.rivals:
            return f"{slot} is the slot of the {official.name}, which it may be meant to replace"
        if not _wearing(party, slot):
            return f"it has no genome that wears {slot}, {_ON_PURPOSE}"
        return None


def _reference(party: Party, kind: MoveKind, name: str) -> Location | None:
    """Where a party counts on something that it does not bring."""
    match kind:
        case MoveKind.CLASSIFIER if not _owns(party, name):
            claims = party.claims.values()
            about = (c for c in claims if c.kind in _OF_CLASSIFIERS and _is_about(c.name, name))
            return next((claim.at for claim in about), None)
        case MoveKind.FILE if name_key(name) not in party.file_names:
            return _use_of(party, name) or _listing_of(party, name)
        case MoveKind.TAG:
            claim = party.claim(ClaimKind.CATALOGUE_TAG, name)
            if claim is None:
                return _reading_of(party, name)
            return claim.at if claim.detail == OVERRIDE else None
        case MoveKind.AGENT if not party.claim(ClaimKind.AGENT, name):
            return _request_for(party, name)
        case MoveKind.SLOT if not party.claim(ClaimKind.BREED_SLOT, str(Breed.from_code(name))):
            is_creature = party.addon and party.addon.is_creature
            return None if is_creature else _wearing(party, Breed.from_code(name))
    return None


_OF_CLASSIFIERS = (ClaimKind.MENTION, ClaimKind.SCRIPT, ClaimKind.OBJECT, ClaimKind.REMOVAL)


def _is_about(claim: str, classifier: str) -> bool:
    return claim == classifier or claim.startswith(f"{classifier} ")


def _owns(party: Party, classifier: str) -> bool:
    """Making more of another add-on's objects is not owning them, and nor is rescripting them."""
    made = party.claim(ClaimKind.OBJECT, classifier)
    has_scripts = any(_is_about(c.name, classifier) for c in party.claims_of(ClaimKind.SCRIPT))
    return made is not None and (has_scripts or _brings(party, made.detail))


def _brings(party: Party, sprite: str) -> bool:
    return any(split_suffix(name)[0] == name_key(sprite) for name in party.file_names)


def _use_of(party: Party, file: str) -> Location | None:
    wanted = name_key(file)
    uses = ((script, use) for script in party.scripts for use in script.facts.files)
    found = (s.locate(u.offset) for s, u in uses if wanted in map(name_key, u.candidates))
    return next(found, None)


def _listing_of(party: Party, file: str) -> Location | None:
    listed = (
        d for agent in (party.addon.agents if party.addon else ()) for d in agent.dependencies
    )
    return next((each.location for each in listed if name_key(each.name) == name_key(file)), None)


def _reading_of(party: Party, tag: str) -> Location | None:
    uses = ((script, use) for script in party.scripts for use in script.facts.catalogue_tags)
    return next((s.locate(use.offset) for s, use in uses if use.tag == tag), None)


def _request_for(party: Party, agent: str) -> Location | None:
    nodes = ((s, node) for s in party.scripts if agent in s.text for node in blocks_asked_for(s))
    return next((s.locate(node.start) for s, node in nodes if string_of(node) == agent), None)


def _wearing(party: Party, slot: Breed) -> Location | None:
    genomes = party.claims_of(ClaimKind.GENOME)
    return next((genome.at for genome in genomes if slot in parts_worn(genome)), None)
