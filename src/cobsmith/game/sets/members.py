"""Which of a game's add-ons a set stands for, now that some may be upgraded, renamed or gone."""

from collections import defaultdict
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from cobsmith.claims.versions import classifiers, plain_name
from cobsmith.diagnostics import Diagnostic, Location, Severity, listing
from cobsmith.files.names import name_key, split_suffix
from cobsmith.game.ledger.plan import Choice, Decisions, Plan
from cobsmith.game.sets.store import AddOnSet, SetMember
from cobsmith.game.sets.switch import as_decided, switch
from cobsmith.game.state.inventory import InventoryEntry, Status, is_displaced, take_inventory
from cobsmith.game.state.open_game import OpenGame
from cobsmith.progress import tracked

_SIGNS_NEEDED = 2


class ResolvedSet(NamedTuple):
    """A set, as it bears on the game today."""

    saved: AddOnSet
    found: dict[InventoryEntry, SetMember]
    changed: list[InventoryEntry]
    """The entries of `found` whose content is not what it was."""
    missing: list[SetMember]
    others: list[InventoryEntry]
    """The add-ons that the set leaves out."""

    @property
    def to_disable(self) -> list[InventoryEntry]:
        return [entry for entry in self.others if entry.status is not Status.DISABLED]

    @property
    def to_enable(self) -> list[InventoryEntry]:
        return [entry for entry in self.found if entry.status is Status.DISABLED]

    @property
    def in_use(self) -> bool:
        is_gone = self.missing and not self.found
        return not (self.to_disable or self.to_enable or is_gone)

    def notes(self) -> list[Diagnostic]:
        notes = []
        for entry in self.changed:
            name = self.found[entry].name
            subject = "this" if name == entry.name else f"this stands in for {name}, which"
            message = f"{subject} has changed since the set was saved"
            notes.append(Diagnostic(message, Location(entry.name), severity=Severity.NOTE))
        return notes

    def left_out(self) -> list[Choice]:
        remedy = "install it again, or save the set without it"
        reason = Diagnostic("it is in the set, and is no longer in the game", remedy=remedy)
        return [Choice(member.name, member.name, (reason,)) for member in self.missing]


class Selectable:
    """The add-ons that sets choose among: not creatures, nor what the game only reads."""

    def __init__(self, game: OpenGame) -> None:
        self._game = game
        self._addons = {each.path: each for each in game.scan.all_addons}
        self._member = cache(self._describe)
        self.entries = list(filter(self._is_selectable, take_inventory(game)))

    def enabled(self) -> tuple[SetMember, ...]:
        entries = [entry for entry in self.entries if entry.status is not Status.DISABLED]
        return tuple(map(self._member, tracked(entries, self._game.progress)))

    def resolve(self, saved: AddOnSet) -> ResolvedSet:
        """Each add-on stands for one member at most, and the best likenesses are paired first."""
        by_trait = defaultdict(list)
        for place, entry in enumerate(self.entries):
            for trait in _traits(entry.name, entry.agents, self._digest(entry)):
                by_trait[trait].append(place)
        pairs = [
            (likeness, number, place)
            for number, member in enumerate(saved.members)
            for place in {
                place
                for trait in _traits(member.name, member.agents, member.digest)
                for place in by_trait[trait]
            }
            if (likeness := self._likeness(member, self.entries[place]))
        ]
        found: dict[InventoryEntry, SetMember] = {}
        unpaired = dict(enumerate(saved.members))
        for _, number, place in sorted(pairs, reverse=True):
            if number in unpaired and self.entries[place] not in found:
                found[self.entries[place]] = unpaired.pop(number)
        found = {entry: found[entry] for entry in self.entries if entry in found}
        changed = [entry for entry in found if found[entry].digest != self._digest(entry)]
        others = [entry for entry in self.entries if entry not in found]
        return ResolvedSet(saved, found, changed, list(unpaired.values()), others)

    def _likeness(self, member: SetMember, entry: InventoryEntry) -> tuple[int, ...]:
        """Greater for a better match, and empty for no match."""
        same_name = name_key(member.name) == name_key(entry.name)
        ties = same_name, entry.status is not Status.DISABLED
        if member.digest is None or entry.path is None:
            return (4, *ties) if same_name and member.digest == self._digest(entry) else ()
        if member.digest == self._digest(entry):
            return 4, *ties
        now = self._member(entry)
        signs = sum(
            (
                _plain_stem(member.name) == _plain_stem(now.name),
                not set(map(plain_name, member.agents)).isdisjoint(map(plain_name, now.agents)),
                not set(member.marks).isdisjoint(now.marks),
            )
        )
        # Settling may have moved every sign but the name, and damage leaves no other sign either.
        is_masked = (entry.package and entry.package.moves) or not (now.marks and member.marks)
        return (signs, *ties) if signs >= _SIGNS_NEEDED or (same_name and is_masked) else ()

    def _digest(self, entry: InventoryEntry) -> str | None:
        return self._game.changes.digest(entry.path) if entry.path else None

    def _describe(self, entry: InventoryEntry) -> SetMember:
        marks = set[str]()
        if (installed := entry.path and self._addons.get(entry.path)) and (
            summary := self._game.scan.summary(installed)
        ):
            marks = classifiers(summary) | {name_key(a.name) for a in installed.addon.assets}
        return SetMember(entry.name, entry.agents, tuple(sorted(marks)), self._digest(entry))

    def _is_selectable(self, entry: InventoryEntry) -> bool:
        if entry.path is None:
            return not entry.agents  # With agents, it is what an injection left.
        game, installed = self._game, self._addons.get(entry.path)
        if entry.status is Status.MISSING or is_displaced(game, entry):
            return False
        is_creature = installed.addon.is_creature if installed else _is_creature_file(entry.path)
        return game.installation.may_change(entry.path) and not is_creature


def use_set(game: OpenGame, resolved: ResolvedSet, decisions: Decisions) -> Plan:
    together = {entry.path for entry in resolved.found.keys() - resolved.changed if entry.path}
    summary = f'switch to the set "{resolved.saved.name}"'
    off, on = as_decided(game, resolved.to_disable, resolved.to_enable, decisions)
    plan = switch(game, summary, off, on, decisions, accepted=together)
    overview = [
        Diagnostic(f"this {verb} {listing(e.title for e in entries)}", severity=Severity.NOTE)
        for verb, entries in (("disables", off), ("enables", on))
        if entries
    ]
    warnings = [*plan.warnings, *resolved.notes(), *overview]
    return replace(plan, warnings=warnings, choices=resolved.left_out())


def _traits(name: str, agents: tuple[str, ...], digest: str | None) -> set[str]:
    """An add-on shares at least one of these with any add-on that can stand in for it."""
    return {_plain_stem(name), *map(plain_name, agents), *filter(None, [digest])}


def _plain_stem(name: str) -> str:
    return plain_name(split_suffix(name)[0])


def _is_creature_file(path: Path) -> bool:
    return split_suffix(path.name)[1].lower().startswith(".creature")
