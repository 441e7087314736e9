"""What the doctor's checks share: reporting a file, and moving a file with its records.

Each check plans its fix as it goes. Whether the plan is ever applied is the caller's choice.
"""

from pathlib import Path

from cobsmith.diagnostics import Location
from cobsmith.game.state.open_game import OpenGame
from cobsmith.rules.findings import Fault, Finding
from cobsmith.rules.registry import Rule


def finding(rule: Rule, message: str, paths: list[Path], remedy: str, *, fixed: bool) -> Finding:
    at, *also = (Location(str(path)) for path in paths)
    return rule.finding(Fault(message, at, remedy, also=tuple(also)))._replace(fixable=fixed)


def move(game: OpenGame, source: Path, target: Path, reason: str) -> bool:
    """Returns whether it could be done: nothing is replaced, and no link is followed."""
    changes = game.changes
    free = changes.digest(target) is None and changes.can_change(target)
    if not free or changes.alters(source) or not changes.can_change(source):
        return False
    changes.remove(source, f"it becomes {game.installation.shown(target)}")
    changes.put(target, changes.content(target.name, source.read_bytes), reason)
    for number, owned in game.owners.records_of(source):
        if owned.path == source and owned.fingerprint:
            moved = owned._replace(path=target, before=owned.before if owned.was_there else None)
            game.owners.amend(number, owned, moved)
            if owned.before and not owned.was_there:
                game.owners.grant(number, owned._replace(fingerprint=None))
    return True
