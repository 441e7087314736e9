"""Names, numbers and slots that are free in one game, and in all that is being installed there."""

from functools import cached_property
from typing import assert_never

from cobsmith.caos.classifier import Classifier
from cobsmith.claims.breeds import parts_worn
from cobsmith.claims.records import ClaimKind, key
from cobsmith.claims.records import names_in as claimed_names
from cobsmith.edits.free_names import free_classifier, free_file_name, free_slot, free_title
from cobsmith.edits.settle.moves import MoveKind
from cobsmith.files.names import name_key, names_in, suffix_of
from cobsmith.game.settle.contests import Arena
from cobsmith.game.settle.parties import Party
from cobsmith.game.state import filenames
from cobsmith.game.state.breeds import breed_slots
from cobsmith.game.state.open_game import OpenGame
from cobsmith.game.state.ownership import needed_names
from cobsmith.game.state.world import GameWorld
from cobsmith.profiles.breeds import Breed
from cobsmith.profiles.language_suffix import hyphen_group
from cobsmith.profiles.stock import Stock


class Vacancies:
    def __init__(self, game: OpenGame, arena: Arena) -> None:
        self._game = game
        self._arena = arena
        self._kind = game.installation.game
        # A version may drop what was moved, and the next may bring it back.
        moves = (move for package in game.owners.packages.values() for move in package.moves)
        self._given = {(move.kind, name_key(move.new)) for move in moves}

    def take(self, kind: MoveKind, old: str, party: Party) -> str:
        """What `old` can become. Nothing is given twice."""
        new = self._find(kind, old, party)
        self._given.add((kind, name_key(new)))
        return new

    def _find(self, kind: MoveKind, old: str, party: Party) -> str:
        match kind:
            case MoveKind.SLOT:
                free = (slot for slot in self._empty_slots if not self._is_slot_taken(slot))
                return free_slot(Breed.from_code(old), self._kind.profile.generation, free).code
            case MoveKind.CLASSIFIER:
                classifier, seed = Classifier.parse(old), party.parcel.name
                is_taken = self._is_classifier_taken
                return str(free_classifier(classifier, self._kind.variant, is_taken, seed=seed))
            case MoveKind.FILE:
                return free_file_name(old, self._kind, self._is_file_taken)
            case MoveKind.TAG:
                return free_title(old, self._is_tag_taken)
            case MoveKind.AGENT:
                return free_title(old, self._is_agent_taken)
            case MoveKind.ADDON_FILE:
                given = (name for each, name in self._given if each == kind)
                return filenames.free_name(old, (*self._addon_files, *given))
            case _:
                assert_never(kind)

    def _is_claimed(self, name: str, *kinds: ClaimKind) -> bool:
        keys = [key(kind, name) for kind in kinds]
        return any(map(self._arena.is_claimed, keys)) or not self._other_keys.isdisjoint(keys)

    def _is_slot_taken(self, slot: Breed) -> bool:
        genomes = (g for party in self._arena.parties for g in party.claims_of(ClaimKind.GENOME))
        return (
            (MoveKind.SLOT, slot.code) in self._given
            or self._is_claimed(str(slot), ClaimKind.BREED_SLOT)
            or any(slot in parts_worn(genome) for genome in genomes)
        )

    def _is_classifier_taken(self, classifier: Classifier) -> bool:
        return (
            (MoveKind.CLASSIFIER, str(classifier)) in self._given
            or str(classifier) in self._classifiers
            or self._is_claimed(f"Agent Help {classifier}", ClaimKind.CATALOGUE_TAG)
        )

    def _is_file_taken(self, name: str) -> bool:
        return (MoveKind.FILE, name_key(name)) in self._given or name_key(name) in self._file_names

    def _is_tag_taken(self, tag: str) -> bool:
        return (
            (MoveKind.TAG, name_key(tag)) in self._given
            or self._is_claimed(tag, ClaimKind.CATALOGUE_TAG)
            or Stock.of(self._kind.variant).catalogue_tag(tag).is_listed
        )

    def _is_agent_taken(self, name: str) -> bool:
        """All blocks share one table of names."""
        is_given = (MoveKind.AGENT, name_key(name)) in self._given
        return is_given or self._is_claimed(name, ClaimKind.AGENT, ClaimKind.BLOCK, ClaimKind.FILE)

    @cached_property
    def _other_keys(self) -> set[str]:
        """The claims of what is no party: start-up scripts, catalogues and disabled add-ons."""
        summaries = GameWorld(self._game, with_disabled=True).holding(())
        return {claim_key for summary in summaries for claim_key in summary.keys}

    @cached_property
    def _all_keys(self) -> set[str]:
        claims = (claim for party in self._arena.parties for claim in party.claims.values())
        return self._other_keys | {claim.key for claim in claims}

    @cached_property
    def _classifiers(self) -> set[str]:
        """Even a classifier that is only looked for may belong to an add-on that is yet to come."""
        kinds = (ClaimKind.SCRIPT, ClaimKind.OBJECT, ClaimKind.MENTION, ClaimKind.REMOVAL)
        names = (name for kind in kinds for name in claimed_names(self._all_keys, kind))
        return {" ".join(name.split()[:3]) for name in names}

    @cached_property
    def _file_names(self) -> set[str]:
        """The files that are there, that will be, or that an add-on asks for."""
        parties = self._arena.parties
        names = {name_key(path.name) for path in self._game.scan.all_files()}
        names |= claimed_names(self._all_keys, ClaimKind.FILE)
        names |= needed_names(party.addon for party in parties if party.addon)
        return names | {hyphen_group(name) for name in names if suffix_of(name) == ".catalogue"}

    @cached_property
    def _addon_files(self) -> list[str]:
        scan = self._game.scan
        present = (name for folder in scan.addon_folders for name in names_in(folder))
        coming = (
            party.checked[0].summary.file_name for party in self._arena.parties if party.addon
        )
        return [*present, *coming]

    @cached_property
    def _empty_slots(self) -> list[Breed]:
        return [slot.breed for slot in breed_slots(self._game) if slot.is_free]
