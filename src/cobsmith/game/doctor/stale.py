"""What the game unpacked and should no longer have: files of an old or a removed add-on."""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from cobsmith.addon.addon import AddOn
from cobsmith.diagnostics import Severity
from cobsmith.errors import CobsmithError
from cobsmith.game.doctor.fixes import finding
from cobsmith.game.ledger.records import FileRole, OwnedFile
from cobsmith.game.state.open_game import OpenGame
from cobsmith.game.state.ownership import is_among, needed_names
from cobsmith.game.state.packed_files import suits
from cobsmith.game.state.scan import PackedFileOwner
from cobsmith.profiles.games import Folder
from cobsmith.remedies import Means, by
from cobsmith.rules.findings import Finding
from cobsmith.rules.registry import declare

STALE_FILE = declare(
    "stale-file",
    Severity.ERROR,
    effect="the agent shows old pictures, plays old sounds, or stops with an error",
    explanation="""The game unpacks an add-on's sprites, sounds and catalogues once, and never
    overwrites them, so after an update it goes on using the old ones. A sprite that the game has
    only converted between 565 and 555 is not stale. The doctor's fix puts the add-on's own copy in
    place and keeps a backup. It leaves alone a file that the game's start-up scripts use, and a
    breed's body files. If the file may have come with the game, this is a warning with no fix. In
    Creatures 2 that goes for any file that cobsmith did not install.""",
)
ORPHAN_FILE = declare(
    "orphan-file",
    Severity.WARNING,
    effect="a later add-on with a file of this name gets the wrong one",
    explanation="""The games never delete what they unpacked. This file came with an add-on that
    cobsmith installed and that is gone, and no other add-on uses it. Files whose owner is not on
    record are never reported. The doctor's fix removes it and keeps a backup; objects that are
    still in a saved world need their sprites, so remove the objects first.""",
)

# A player may well have a newer add-on or creature than the copy that an agent carries.
_NEVER_STALE = (Folder.MY_AGENTS, Folder.MY_CREATURES)


def stale_files(game: OpenGame) -> Iterator[Finding]:
    usable = {each.path for each in game.scan.addons if suits(each.addon, game.installation)}
    for packers in game.scan.packers.values():
        wanting = [
            packer
            for packer in packers
            if packer.packed.declared and packer.packed.folder not in _NEVER_STALE
            if packer.installed.path in usable
        ]
        if not wanting:
            continue
        for path in _copies_in_use(game, wanting[-1]):
            if found := _check_copy(game, path, wanting[-1]):
                yield found


def orphan_files(game: OpenGame, strays: Sequence[AddOn]) -> Iterator[Finding]:
    """`strays` are add-ons that are out of the game's sight, but may be brought back."""
    installed_addons = game.scan.all_addons
    addons = [*(installed.addon for installed in installed_addons), *strays]
    needed = cache(lambda: needed_names(addons))
    for number, package in list(game.owners.packages.items()):
        if not game.owners.is_gone(package):
            continue
        for owned in package.files:
            path = game.changes.spelt(owned.path)
            if _is_orphan(game, owned, path) and not is_among(needed(), owned):
                game.changes.remove(path, f"{package.name} is gone")
                game.owners.amend(number, owned, None)
                message = f"{path.name} came with {package.name}, which is gone"
                yield finding(ORPHAN_FILE, message, [path], "delete it", fixed=True)


def _copies_in_use(game: OpenGame, packer: PackedFileOwner) -> list[Path]:
    """The first copy in the shared folders, and each world's own copy."""
    kind, name = packer.packed.folder, packer.packed.name
    shared = game.installation.read_folders(kind)
    copies = game.scan.copies(kind, name)
    return [path for path in copies if path == copies[0] or path.parent not in shared]


def _check_copy(game: OpenGame, path: Path, packer: PackedFileOwner) -> Finding | None:
    if game.changes.alters(path) or game.scan.unpackers(path):
        return None
    records = [owned for _, owned in game.owners.current_records_of(path)]
    if any(owned.role is FileRole.LOOSE for owned in records):
        return None  # The player installed it in place of the packed file.
    installed = packer.installed
    message = f"the game uses a {path.name} that is not the one in {installed.path.name}"
    paths = [path, installed.path]
    if all(owned.was_there for owned in records):
        if game.scan.stock.may_be_stock(path):
            return None
        if game.scan.is_of_unknown_origin(path):
            message += "; it is left from an older version, or else it came with the game"
            advice = "if it is not the game's own, replace it"
            remedy = by(Means.REINSTALL, advice, path=installed.path)
            found = finding(STALE_FILE, message, paths, remedy, fixed=False)
            return found._replace(severity=Severity.WARNING)
    try:
        fixed = _refresh(game, path, packer)
    except CobsmithError:
        return None  # The damaged add-on is reported for itself.
    advice = "delete it, and the game will unpack the right one"
    return finding(STALE_FILE, message, paths, advice, fixed=fixed)


def _refresh(game: OpenGame, path: Path, packer: PackedFileOwner) -> bool:
    """Replace a stale file. If cobsmith installed the add-on, uninstalling it will go back."""
    installed, packed = packer
    content = game.changes.content(packed.name, packed.asset.read)
    if not game.installation.may_change(path):
        # A docked game's folder is not ours to change, but ours is searched before it.
        path = game.installation.write_folder(packed.folder) / packed.name
    if not game.changes.can_change(path):
        return False
    number = game.owners.package_of(installed.path)
    if number is not None:
        game.owners.take_over(number, path, FileRole.UNPACKED, content.fingerprint)
    game.changes.put(path, content, f"the one in {installed.path.name}")
    return True


def _is_orphan(game: OpenGame, owned: OwnedFile, path: Path) -> bool:
    changes = game.changes
    if owned.role is FileRole.ARCHIVED or owned.fingerprint is None or owned.before is not None:
        return False
    unchanged = changes.can_change(path) and changes.holds(path, owned.fingerprint)
    return unchanged and all(map(game.owners.is_gone, game.owners.holders(path)))
