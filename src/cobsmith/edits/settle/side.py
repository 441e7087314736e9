"""One side of a clash: a copy of an add-on and of its loose files, on which moves are made.

`renumber` and `reslot` warn an author of a place that they cannot follow. A player cannot act on
such a warning, so here it is a refusal. A side that has refused a move is half changed, and must be
thrown away.
"""

from collections.abc import Iterable, Sequence
from typing import assert_never

from cobsmith.addon.addon import AddOn
from cobsmith.addon.breed.contents import genome_assets, open_genome
from cobsmith.addon.breed.loose import LooseFiles
from cobsmith.addon.creature.genome import breeds_named
from cobsmith.addon.items import Asset
from cobsmith.addon.load.open import attach_rcb, parse_addon
from cobsmith.addon.script import Script
from cobsmith.caos.classifier import Classifier
from cobsmith.diagnostics import Diagnostic
from cobsmith.edits.rename import rename_file, rename_uses
from cobsmith.edits.renumber.addon import CATALOGUE, own_classifiers, renumber_addon
from cobsmith.edits.renumber.code import Move
from cobsmith.edits.reslot.addon import BreedMove, move_breed
from cobsmith.edits.settle.moves import ClaimMove, MoveKind
from cobsmith.edits.settle.titles import rename_agent, rename_tag, script_files
from cobsmith.errors import CobsmithError
from cobsmith.files.names import name_key, split_suffix, suffix_of
from cobsmith.files.walk import Entry
from cobsmith.formats.catalogue import read_catalogue
from cobsmith.limits import Limits
from cobsmith.profiles.breeds import Breed, moved_name
from cobsmith.profiles.games import Game
from cobsmith.profiles.language_suffix import hyphen_group, is_translation


class Side:
    def __init__(
        self, addon: AddOn | None, loose: Iterable[Entry], game: Game, limits: Limits
    ) -> None:
        """Neither `addon` nor any file is changed."""
        self._game = game
        self._limits = limits
        self.addon = addon and _reopened(addon)
        self.loose = LooseFiles(loose, "", limits, game.profile.generation)
        self.warnings: list[Diagnostic] = []

    @property
    def _parts(self) -> list[AddOn]:
        return [self.addon, self.loose] if self.addon else [self.loose]

    @property
    def _assets(self) -> list[Asset]:
        return [asset for part in self._parts for asset in part.assets if asset.is_file]

    @property
    def _scripts(self) -> list[Script]:
        files = (script for part in self._parts for _, script in script_files(part))
        return [*(self.addon.all_scripts if self.addon else ()), *files]

    def make(self, move: ClaimMove) -> bool:
        """Return whether the side has what moves, which a later version of it may not."""
        match move.kind:
            case MoveKind.SLOT:
                return self._move_slot(Breed.from_code(move.old), Breed.from_code(move.new))
            case MoveKind.CLASSIFIER:
                return self._move_classifier(Classifier.parse(move.old), Classifier.parse(move.new))
            case MoveKind.FILE:
                return self._move_file(move.old, move.new)
            case MoveKind.TAG:
                return self._move_tag(move.old, move.new)
            case MoveKind.AGENT:
                return self._move_agent(move.old, move.new)
            case MoveKind.ADDON_FILE:  # Nothing inside the file changes.
                return self.addon is not None
            case _:
                assert_never(move.kind)

    def result(self) -> tuple[AddOn | None, list[Entry]]:
        """The add-on and the loose files, as if they had been downloaded as they now are."""
        entries = [asset.edited_entry() for asset in self.loose.assets]
        return self.addon and _reopened(self.addon), entries

    def _move_slot(self, old: Breed, new: Breed) -> bool:
        genomes = (open_genome(a).genome for part in self._parts for a in genome_assets(part))
        has_files = any(moved_name(asset.name, old, new) != asset.name for asset in self._assets)
        if not has_files and not any(old in breeds_named(genome) for genome in genomes):
            return False
        moved = move_breed(self._parts, BreedMove(old, new, self._game.profile.generation))
        _refuse_any([d for s in self._scripts for d in moved.mentions(s.text, s.location)])
        # The rest of their advice is for someone who replaces the old egg agent.
        self.warnings += (warning._replace(remedy=None) for warning in moved.warnings)
        return True

    def _move_classifier(self, old: Classifier, new: Classifier) -> bool:
        variant = self._game.variant
        own = own_classifiers(script.facts for script in self._scripts)
        spellings = [each for each in own if each.wrapped(variant) == old]
        self._require_unused(new, is_used=bool(spellings) and new in own)
        for written in spellings:
            for part in self._parts:
                changes = renumber_addon(part, Move(written, new, variant, self._limits))
                _refuse_any([each for each in changes.warnings if each not in changes.in_prose])
        return bool(spellings)

    def _move_file(self, old: str, new: str) -> bool:
        names = {name_key(asset.name): asset.name for asset in self._assets}
        pairs = [(name, _translation(name, old, new)) for name in names.values()]
        renamings = [(before, after) for before, after in pairs if after]
        if name_key(old) in names or (self.addon and self.addon.needs(old)):
            renamings.append((old, new))
        for before, after in renamings:
            self._require_unused(after, is_used=name_key(after) in names)
            for part in self._parts:
                _rename_in(part, before, after)
        return bool(renamings)

    def _move_tag(self, old: str, new: str) -> bool:
        catalogues = (a.read() for a in self._assets if suffix_of(a.name) == CATALOGUE)
        tags = {entry.name for content in catalogues for entry in read_catalogue(content).entries}
        if old not in tags:
            return False
        self._require_unused(f'"{new}"', is_used=new in tags)
        for part in self._parts:
            rename_tag(part, old, new)
        return True

    def _move_agent(self, old: str, new: str) -> bool:
        names = {agent.name for part in self._parts for agent in part.agents}
        if old not in names:
            return False
        self._require_unused(f'"{new}"', is_used=new in names)
        for part in self._parts:
            rename_agent(part, old, new)
        return True

    def _require_unused(self, new: object, *, is_used: bool) -> None:
        if is_used:
            raise CobsmithError(f"it has {new} already, for something else")


def _reopened(addon: AddOn) -> AddOn:
    copy = parse_addon(addon.to_bytes(), addon.path, addon.limits)
    if addon.rcb:
        attach_rcb(copy, addon.rcb.to_bytes(), addon.rcb.path or "")
    return copy


def _translation(name: str, old: str, new: str) -> str | None:
    """What `name` becomes, if it is a translation of the catalogue `old`."""
    if suffix_of(name) != CATALOGUE or not is_translation(name):
        return None
    if name_key(hyphen_group(name)) != name_key(old):
        return None
    return f"{split_suffix(new)[0]}-{name.partition('-')[2]}"


def _rename_in(addon: AddOn, old: str, new: str) -> None:
    """A file may be packed twice, or be loose under two folders."""
    copies = [asset for asset in addon.assets if name_key(asset.name) == name_key(old)]
    renamed = rename_file(addon, copies[0], new) if copies else rename_uses(addon, old, new)
    _refuse_any(renamed.warnings)
    for repeat in copies[1:]:
        repeat.rename(new)


def _refuse_any(doubts: Sequence[Diagnostic]) -> None:
    if doubts:
        raise CobsmithError(doubts[0].message, doubts[0].at)
