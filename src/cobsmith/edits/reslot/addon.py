"""Moving a breed within add-ons in memory. Nothing here touches a file.

An egg agent and the loose files beside it move together, since either may hold the genome that the
other names. Whatever can fail is done first, so a refusal leaves the add-ons as they were.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from cobsmith.addon.addon import AddOn
from cobsmith.addon.agent import Agent
from cobsmith.addon.breed.contents import genome_assets, open_att, open_genome
from cobsmith.addon.breed.eggs import GENOME_TAGS, genome_patterns, matches
from cobsmith.addon.creature.genome import breeds_named, with_breed_moved
from cobsmith.addon.items import Asset, Item
from cobsmith.diagnostics import Diagnostic, Location, Severity
from cobsmith.edits.rename import FILE_TAG, GALLERY_TAG
from cobsmith.errors import CobsmithError
from cobsmith.files.names import split_suffix, suffix_of
from cobsmith.formats.genome import write_genome
from cobsmith.profiles.breeds import ATT, GENETICS, Breed, moved_name

_QUOTED = re.compile(r'"([^"\r\n]{1,128})"')


class BreedMove(NamedTuple):
    old: Breed
    new: Breed
    generation: int


class Renamed(NamedTuple):
    asset: Asset
    old_name: str


class Retagged(NamedTuple):
    item: Item
    tag: str
    old_value: str
    new_value: str


@dataclass
class MovedBreed:
    renamed: list[Renamed] = field(default_factory=list)
    patched: list[Asset] = field(default_factory=list)
    """The genomes whose appearance genes changed."""
    retagged: list[Retagged] = field(default_factory=list)
    warnings: list[Diagnostic] = field(default_factory=list)

    def within(self, addon: AddOn) -> "MovedBreed":
        return MovedBreed(
            [each for each in self.renamed if each.asset.addon is addon],
            [each for each in self.patched if each.addon is addon],
            [each for each in self.retagged if each.item.addon is addon],
        )

    def changed(self, addon: AddOn) -> bool:
        return self.within(addon) != MovedBreed()

    def mentions(self, text: str, at: Location) -> list[Diagnostic]:
        """A warning if a script names a file that was renamed. Scripts are never changed."""
        stems = {split_suffix(name)[0].lower(): asset for asset, name in self.renamed}
        for string in dict.fromkeys(_QUOTED.findall(text.lower())):
            stem, suffix = split_suffix(string)
            # Only a genome is asked for by a pattern, and a bare star still finds the new name.
            wanted = stem if suffix in (*GENETICS, ATT, ".c16", ".s16", ".spr") else string
            found = stems.get(wanted) or next(
                (asset for old, asset in stems.items() if _loses(wanted, old, asset.name)), None
            )
            if found:
                return [_outdated(string, found, at)]
        return []

    def left_in_tags(self, item: Item) -> Iterator[Diagnostic]:
        """A warning for each tag of unknown meaning that still names a file that was renamed."""
        renamed = {name.lower(): asset for asset, name in self.renamed}
        # A genome's stem is often just the breed's name, as in a title.
        sprites = (name for name in renamed if suffix_of(name) not in (*GENETICS, ATT))
        renamed |= {split_suffix(name)[0]: renamed[name] for name in sprites}
        for tag, value in item.tags.items():
            if isinstance(value, str) and (asset := renamed.get(value.lower())):
                yield _outdated(value, asset, item.locate(tag))


def _outdated(name: str, asset: Asset, at: Location) -> Diagnostic:
    message = f'this names "{name}", but the file is now {asset.name}'
    return Diagnostic(message, at, "change the name there by hand")


def _loses(pattern: str, old_stem: str, new_name: str) -> bool:
    stem, suffix = split_suffix(new_name.lower())
    return suffix == ".gen" and matches(old_stem, pattern) and not matches(stem, pattern)


def move_breed(addons: Sequence[AddOn], move: BreedMove) -> MovedBreed:
    """Rename the body files, patch and rename the genomes, and update the tags that name either.

    Whether the new slot is free in the player's game is for the caller to know.
    """
    files = [asset for addon in addons for asset in addon.assets if asset.is_file]
    agents = [agent for addon in addons for agent in addon.agents]
    _require_movable(files, move)
    patches = dict(_patches(addons, move))
    names = _Names(move, agents, files, list(patches))

    result = MovedBreed(patched=list(patches), warnings=list(names.warnings()))
    for asset, content in patches.items():
        asset.replace(content)
    for asset in files:
        if (name := names.file(asset.name)) != asset.name:
            result.renamed.append(Renamed(asset, asset.name))
            asset.rename(name)
    for item in (item for addon in addons for item in addon.items):
        result.retagged += _retag(item, names)
        result.warnings += result.left_in_tags(item)
    for script in (script for agent in agents for script in agent.all_scripts):
        result.warnings += result.mentions(script.text, script.location)
    return result


def _require_movable(files: list[Asset], move: BreedMove) -> None:
    old, new, _ = move
    if old == new:
        raise CobsmithError(f"the breed is already in slot {new}")
    for asset in files:
        if moved_name(asset.name, new, old) != asset.name:
            message = f"slot {new} is taken by other files here, such as {asset.name}"
            raise CobsmithError(message, asset.location, "choose another slot")
        if asset.name.lower().endswith(ATT) and moved_name(asset.name, old, new) != asset.name:
            open_att(asset)  # A move must not pass a damaged download off as sound.


def _patches(addons: Sequence[AddOn], move: BreedMove) -> Iterator[tuple[Asset, bytes]]:
    for asset in (asset for addon in addons for asset in genome_assets(addon)):
        genome = open_genome(asset).genome
        named = breeds_named(genome)
        if move.old in named and move.new in named:
            message = f"slot {move.new} is taken: {asset.name} borrows body parts from it"
            raise CobsmithError(message, asset.location, "choose another slot")
        if move.old in named:
            yield asset, write_genome(with_breed_moved(genome, move.old, move.new))


class _Names:
    """What each file, gallery and genome pattern is called after the move.

    The game never overwrites an installed genome, so a patched genome needs a name of its own. It
    gets a prefix, as do the patterns that match it, because `moss*` would still match a suffix.
    Creatures 1 and 2 load a genome by a name of exactly four letters, so there the name stays.
    """

    def __init__(
        self, move: BreedMove, agents: list[Agent], files: list[Asset], patched: list[Asset]
    ) -> None:
        self.move = move
        self._stems = {_stem(asset) for asset in patched} if move.generation == 3 else set()
        self._patterns: dict[str, Location] = {}
        packed = {_stem(asset) for asset in files if asset.name.lower().endswith(".gen")}
        waiting = {p: a.locate(tag) for a in agents for tag, p in genome_patterns(a).items()}
        # An egg must choose among the same genomes as before, patched or not.
        while reached := [p for p in waiting if any(matches(stem, p) for stem in self._stems)]:
            self._patterns |= {pattern: waiting.pop(pattern) for pattern in reached}
            self._stems |= {stem for stem in packed if any(matches(stem, p) for p in reached)}
        self._prefix = min(_prefixes(move.new), key=lambda prefix: self._drawbacks(prefix, packed))

    def file(self, name: str) -> str:
        stem, suffix = split_suffix(name)
        if suffix.lower() in GENETICS and stem.lower() in self._stems:
            return self._genome(stem) + suffix
        return moved_name(name, self.move.old, self.move.new)

    def tag(self, tag: str, value: str) -> str:
        if tag in GENOME_TAGS:
            return self._genome(value) if value in self._patterns else value
        if GALLERY_TAG.fullmatch(tag) and not suffix_of(value):
            return self.file(f"{value}.c16").removesuffix(".c16")
        return self.file(value) if FILE_TAG.fullmatch(tag) else value

    def warnings(self) -> Iterator[Diagnostic]:
        for pattern in self._still_matching(self._prefix):
            message = f'"{pattern}" matches the moved genome too, so the old egg agent may pick it'
            yield Diagnostic(message, self._patterns[pattern], "remove the old egg agent")

    def _genome(self, stem: str) -> str:
        return self._prefix + self._bare(stem)

    def _bare(self, stem: str) -> str:
        """A genome that was moved before gives up its old prefix, unless a pattern lacks it."""
        for prefix in _prefixes(self.move.old):
            if all(name.startswith(prefix) for name in (*self._stems, *self._patterns)):
                return stem[len(prefix) :]
        return stem

    def _drawbacks(self, prefix: str, packed: set[str]) -> tuple[bool, int]:
        is_taken = any(prefix + self._bare(stem) in packed for stem in self._stems)
        return is_taken, len(self._still_matching(prefix))

    def _still_matching(self, prefix: str) -> list[str]:
        stems = [prefix + self._bare(stem) for stem in self._stems]
        return [p for p in self._patterns if any(matches(stem, p) for stem in stems)]


def _prefixes(breed: Breed) -> tuple[str, str]:
    return f"{breed.slot}_{breed.species}_", f"{breed.species}_{breed.slot}_"


def _stem(asset: Asset) -> str:
    return split_suffix(asset.name)[0].lower()


def _retag(item: Item, names: _Names) -> list[Retagged]:
    changes = [
        Retagged(item, tag, value, new)
        for tag, value in item.tags.items()
        if isinstance(value, str) and (new := names.tag(tag, value)) != value
    ]
    item.tags.update({change.tag: change.new_value for change in changes})
    if isinstance(item, Agent) and item.game.is_classic:
        changes += _relist(item, names)
    return changes


def _relist(agent: Agent, names: _Names) -> list[Retagged]:
    """A COB lists its dependencies apart from its tags."""
    changes = [
        Retagged(agent, f"Dependency {each.number}", each.name, new)
        for each in agent.dependencies
        if (new := names.file(each.name)) != each.name
    ]
    if changes:
        agent.set_dependencies((names.file(d.name), d.category) for d in agent.dependencies)
    return changes


def consequences(move: BreedMove) -> list[Diagnostic]:
    """What the move means for the creatures that a player already has."""
    old, new, generation = move
    when = {
        1: "when it next grows older",
        2: "probably when it next grows older",
        3: "when it is next loaded or grows older",
    }[generation]
    message = (
        f"a creature that is already alive or exported still asks for slot {old}, as do its eggs "
        f"and children; {when}, it takes the looks of whichever breed is there, and stays healthy"
    )
    remedy = f"to keep its looks, keep a copy of the body files in slot {old}"
    notes = [Diagnostic(message, remedy=remedy, severity=Severity.NOTE)]
    if generation == 1 and old.species is not new.species:
        message = (
            f"in Creatures 1 the species chooses the sprites, so these genomes now make a "
            f"{new.species.title()}, and any part that they borrow is a {new.species.title()}'s too"
        )
        notes.insert(0, Diagnostic(message, remedy="to avoid that, change only the slot"))
    return notes
