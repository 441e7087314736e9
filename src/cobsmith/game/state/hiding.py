"""Moving files out of the game's sight and back, with the ledger's records of them.

No game looks into subfolders, so a file is hidden by moving it to a subfolder of where it lies.
It keeps its name, and a player can find it there without cobsmith.
"""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from cobsmith.addon.addon import AddOn
from cobsmith.addon.breed.eggs import genome_patterns, matches
from cobsmith.diagnostics import Diagnostic, listing
from cobsmith.files.names import split_suffix, suffix_of
from cobsmith.game.ledger.records import FileRole, OwnedFile, Package
from cobsmith.game.state.filenames import hiding_folders, in_sight, is_hidden
from cobsmith.game.state.open_game import OpenGame
from cobsmith.game.state.world import GameWorld
from cobsmith.profiles.breeds import GENETICS
from cobsmith.rules.registry import is_clash
from cobsmith.rules.runner import Checked, check_together


def hide(game: OpenGame, *paths: Path) -> None:
    """The files stay together. What a file had displaced comes back only with an uninstall."""
    changes = game.changes
    folder = next(
        folder
        for folder in hiding_folders(paths[0].parent)
        if not any(changes.digest(changes.spelt(folder / path.name)) for path in paths)
    )
    for path in paths:
        target = changes.spelt(folder / path.name)
        records = _records(game, path)
        _move(game, path, target, "where the game does not look", "it is put aside")
        for number, owned in records:
            game.owners.record_hidden(number, owned, target)


def unhide(game: OpenGame, path: Path, target: Path) -> None:
    owners, records = game.owners, _records(game, path)
    in_the_way = owners.original(target) if game.changes.digest(target) else None
    owners.before_displacing(target)
    _move(game, path, target, "where the game looks for it", "it is brought back")
    for number, owned in records:
        owners.record_unhidden(number, owned, target, in_the_way)


def follow_packages(game: OpenGame, enabled: list[AddOn]) -> None:
    """Hide the loose files that act for disabled packages alone, and bring back all others.

    `enabled` are the add-ons that the game will see. Sprites, sounds, catalogues and body data
    never move, since saved worlds need them.
    """
    acting = dict.fromkeys(
        game.changes.spelt(owned.path)
        for package in game.owners.packages.values()
        for owned in package.files
        if (package.disabled and _acts(package, owned)) or _is_hidden_loose(owned)
    )
    patterns = cache(lambda: _genome_patterns(enabled))
    # Hiding comes first, since it may free the name that another file comes back to.
    for path in sorted(filter(game.changes.digest, acting), key=is_hidden):
        records = _records(game, path)
        is_wanted = any(not game.owners.packages[number].disabled for number, _ in records)
        if suffix_of(path.name) in GENETICS and not is_wanted:
            is_wanted = any(matches(split_suffix(path.name)[0], each) for each in patterns())
            is_wanted = is_wanted or any(addon.needs(path.name) for addon in enabled)
        if is_hidden(path) and is_wanted:
            _bring_back(game, path)
        elif not is_hidden(path) and not is_wanted:
            hide(game, path)
            if before := records[0][1].before:
                game.changes.restore(path, before, "as it was before")


def clashes_with_disabled(game: OpenGame, checked: Sequence[Checked]) -> list[Diagnostic]:
    """These do no harm now, but the player should know before trying to have both sides."""
    disabled = {str(each.path) for each in game.scan.disabled}
    if not disabled or not checked:
        return []
    bare = [each._replace(findings=[], questions=[]) for each in checked]
    return [
        Diagnostic(
            f"{listing(Path(file).name for file in rivals)} is disabled, and cannot be enabled "
            f"beside this: {clash.message}",
            next(at for at in clash.locations if at.file not in disabled),
        )
        for clash in check_together(bare, [GameWorld(game, with_disabled=True)])
        if is_clash(clash) and (rivals := [file for file in clash.files if file in disabled])
    ]


def _acts(package: Package, owned: OwnedFile) -> bool:
    """A start-up script runs in each new world. A breed with no egg agent hatches by genome."""
    kinds = (".cos",) if package.addon_file else (".cos", *GENETICS)
    is_its_own = owned.role is FileRole.LOOSE and not owned.was_there
    return is_its_own and suffix_of(owned.path.name) in kinds


def _is_hidden_loose(owned: OwnedFile) -> bool:
    return owned.role is FileRole.LOOSE and is_hidden(owned.path)


def _genome_patterns(addons: list[AddOn]) -> set[str]:
    agents = (agent for addon in addons for agent in addon.agents)
    return {pattern for agent in agents for pattern in genome_patterns(agent).values()}


def _bring_back(game: OpenGame, path: Path) -> None:
    """An install may just have put the package's own new copy in the file's place."""
    owners, target = game.owners, game.changes.spelt(in_sight(path))
    records, renewed = _records(game, path), dict(owners.current_records_of(target))
    if renewed.keys().isdisjoint(number for number, _ in records):
        unhide(game, path, target)
        return
    game.changes.remove(path, "it is installed afresh")
    for number, owned in records:
        owners.amend(number, owned, None if number in renewed else owned._replace(path=target))


def _records(game: OpenGame, path: Path) -> list[tuple[int, OwnedFile]]:
    """The records of the file as it is, or failing that, of the file before someone edited it."""
    recorded = [(n, owned) for n, owned in game.owners.records_of(path) if owned.fingerprint]
    return game.owners.current_records_of(path) or recorded[-1:]


def _move(game: OpenGame, source: Path, target: Path, arriving: str, leaving: str) -> None:
    game.changes.put(target, game.changes.content(target.name, source.read_bytes), arriving)
    game.changes.remove(source, leaving)
