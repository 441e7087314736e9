"""Planning which add-ons the game sees: `disable`, `enable`, and the two at once for a set."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from cobsmith.addon.load.companions import rcb_name
from cobsmith.diagnostics import Diagnostic, Location, Severity, listing, listing_in_full
from cobsmith.errors import CobsmithError
from cobsmith.files.names import name_key, suffix_of
from cobsmith.game.ledger.plan import UNDECIDED, Decisions, Plan
from cobsmith.game.settle.planning import explained, settle_returning
from cobsmith.game.state.filenames import Neighbours, in_sight
from cobsmith.game.state.hiding import follow_packages, hide, unhide
from cobsmith.game.state.inventory import (
    InventoryEntry,
    Status,
    entries_named,
    is_displaced,
    require_own_folder,
)
from cobsmith.game.state.open_game import OpenGame
from cobsmith.game.state.ownership import needed_names
from cobsmith.game.state.scan import InstalledAddOn
from cobsmith.game.state.world import GameWorld, check_newcomer, for_the_player
from cobsmith.progress import tracked
from cobsmith.remedies import Means, by
from cobsmith.rules.findings import Finding
from cobsmith.rules.registry import is_clash
from cobsmith.rules.runner import check_together


def disable(game: OpenGame, entries: Sequence[InventoryEntry]) -> Plan:
    for entry in entries:
        _require_switchable(game, entry, "disable")
        if entry.status is Status.DISABLED:
            _remark(game, entry, "it is disabled already")
    off = [entry for entry in entries if entry.status is not Status.DISABLED]
    return switch(game, _summary("disable", off), off, [], UNDECIDED)


def enable(game: OpenGame, entries: Sequence[InventoryEntry], decisions: Decisions) -> Plan:
    for entry in entries:
        _require_switchable(game, entry, "enable")
        if entry.status is not Status.DISABLED:
            _remark(game, entry, "it is enabled already")
    on = [entry for entry in entries if entry.status is Status.DISABLED]
    off, on = as_decided(game, [], on, decisions)
    making_way = f"{_summary('disable', off)}, " if off else ""
    return switch(game, making_way + _summary("enable", on), off, on, decisions)


def as_decided(
    game: OpenGame, off: list[InventoryEntry], on: list[InventoryEntry], decisions: Decisions
) -> tuple[list[InventoryEntry], list[InventoryEntry]]:
    """What to disable and what to enable, where the player has kept only one side of a clash."""
    unwanted = [entry for entry in on if str(entry.path) in decisions.leave]
    for entry in unwanted:
        _remark(game, entry, "it stays disabled")
    named = entries_named(game, decisions.instead_of, disabled=False)
    rivals = [entry for entry in named if entry.status is not Status.DISABLED and entry not in off]
    return [*off, *rivals], [entry for entry in on if entry not in unwanted]


def switch(
    game: OpenGame,
    summary: str,
    off: Sequence[InventoryEntry],
    on: Sequence[InventoryEntry],
    decisions: Decisions,
    *,
    accepted: Collection[Path] = (),
) -> Plan:
    """A clash among the `accepted` add-ons is no reason to stop: the player has lived with it."""
    scan, coming = game.scan, {entry.path for entry in on if entry.path}
    _put_aside(game, off)
    staying = game.untouched_addons()
    settles = decisions.settle or decisions.change
    settled = settle_returning(game, coming, decisions) if settles else game.plan(summary)
    staying += (each for each in scan.disabled if game.changes.alters(each.path))
    moved = {each.path for each in staying}
    arriving = [each for each in scan.disabled if each.path in coming - moved]
    _bring_back(game, [entry for entry in on if entry.path not in moved])
    follow_packages(game, [each.addon for each in (*staying, *arriving)])
    findings = _findings(game, arriving)
    clashes = [f for f in findings if is_clash(f) and not _is_among(f, accepted)]
    plan = game.plan(summary, [*_needs_lost(game, off, [*staying, *arriving]), *_what_stays(off)])
    plan = replace(
        plan,
        warnings=list(dict.fromkeys([*plan.warnings, *settled.warnings])),
        refusals=[*settled.refusals, *_second_versions(game, arriving, staying, accepted)],
        clashes=[*settled.clashes, *clashes],
        findings=[finding for finding in findings if finding not in clashes],
        moves=settled.moves,
        unsettled=settled.unsettled,
    )
    return explained(plan, decisions)


def _put_aside(game: OpenGame, entries: Sequence[InventoryEntry]) -> None:
    for path in (entry.path for entry in entries if entry.path):
        hide(game, path, *_rcb_of(game, path))
    _mark(game, entries, disabled=True)


def _bring_back(game: OpenGame, entries: Sequence[InventoryEntry]) -> None:
    changes = game.changes
    neighbours = cache(lambda folder: Neighbours(folder, changes))
    for path in (entry.path for entry in entries if entry.path):
        folder, name = in_sight(path).parent, path.name
        is_masked = not game.installation.game.is_classic and neighbours(folder).hider(name, ())
        if is_masked or changes.digest(changes.spelt(folder / name)):
            name = neighbours(folder).free_name(name)
        neighbours(folder).add(name)
        unhide(game, path, changes.spelt(folder / name))
        for rcb in _rcb_of(game, path):
            beside = rcb.name if name == path.name else rcb_name(name)
            unhide(game, rcb, changes.spelt(folder / beside))
    _mark(game, entries, disabled=False)


def _mark(game: OpenGame, entries: Sequence[InventoryEntry], *, disabled: bool) -> None:
    for number in (entry.number for entry in entries if entry.number is not None):
        game.owners.store(number, game.owners.packages[number]._replace(disabled=disabled))


def _rcb_of(game: OpenGame, path: Path) -> list[Path]:
    is_cob = suffix_of(path.name) == ".cob"
    return game.scan.named(path.parent, rcb_name(path.name))[:1] if is_cob else []


def _findings(game: OpenGame, arriving: Sequence[InstalledAddOn]) -> list[Finding]:
    """What has to do with other files. An add-on's own faults were told when it was installed."""
    checked = [
        check_newcomer(each.addon)
        for each in tracked(arriving, game.progress)
        if game.scan.summary(each)
    ]
    if not checked:
        return []
    findings = check_together([each._replace(findings=[]) for each in checked], [GameWorld(game)])
    return for_the_player(findings, (each.addon for each in arriving), game.installation)


def _is_among(clash: Finding, paths: Collection[Path]) -> bool:
    return all(Path(file) in paths for file in clash.files)


def _second_versions(
    game: OpenGame,
    arriving: Sequence[InstalledAddOn],
    staying: Sequence[InstalledAddOn],
    accepted: Collection[Path],
) -> list[Diagnostic]:
    refusals, present = [], {each.path for each in staying}
    for each in arriving:
        summary = game.scan.summary(each)
        versions = game.scan.versions_of(summary, with_disabled=True) if summary else []
        for other in (version.path for version in versions if version.path in present):
            if each.path not in accepted or other not in accepted:
                message = f"{other.name} is a version of the same add-on, and is enabled"
                remedy = by(Means.DISABLE, "put that version aside", path=other)
                at = Location(game.installation.shown(each.path))
                refusals.append(Diagnostic(message, at, remedy, Severity.ERROR))
        present.add(each.path)
    return refusals


def _needs_lost(
    game: OpenGame, off: Sequence[InventoryEntry], enabled: Sequence[InstalledAddOn]
) -> list[Diagnostic]:
    """An add-on may take a file from another, which the game can unpack only while it sees both."""
    scan, leaving = game.scan, {entry.path for entry in off}
    givers = {
        name: packers[0].installed.path
        for name, packers in (scan.packers.items() if off else ())
        if leaving.issuperset(packer.installed.path for packer in packers)
        if not scan.copies(packers[0].packed.folder, packers[0].packed.name)
    }
    if not givers:
        return []
    lost = givers.keys() - {name_key(a.name) for each in enabled for a in each.addon.assets}
    return [
        Diagnostic(
            f"this needs {listing(names)}, which the game can unpack only from "
            f"{listing(givers[name].name for name in names)}",
            Location(game.installation.shown(user.path)),
            "disable both, or neither",
        )
        for user in enabled
        if scan.summary(user) and (names := sorted(lost & needed_names([user.addon])))
    ]


def _what_stays(off: Sequence[InventoryEntry]) -> list[Diagnostic]:
    if not (loose := [entry.name for entry in off if entry.path is None]):
        return []
    message = (
        f"no injector lists {listing(loose)}; only genomes and start-up scripts are put aside, and "
        "sprites, sounds and body data stay in use for the sake of saved worlds"
    )
    return [Diagnostic(message, severity=Severity.NOTE)]


def _require_switchable(game: OpenGame, entry: InventoryEntry, verb: str) -> None:
    require_own_folder(game, entry, verb)
    if entry.status is Status.MISSING or is_displaced(game, entry):
        raise CobsmithError(
            f"this file has been deleted, moved or replaced, so there is nothing to {verb}",
            Location(str(entry.path)),
            "install it again",
        )


def _remark(game: OpenGame, entry: InventoryEntry, reason: str) -> None:
    if entry.path:
        game.changes.keep(entry.path, reason)
    else:
        game.changes.skip(entry.name, reason)


def _summary(verb: str, entries: Sequence[InventoryEntry]) -> str:
    with listing_in_full(False):  # The history keeps the summary as a title.
        return f"{verb} {listing(entry.title for entry in entries)}".rstrip()
