"""Finding the games on this computer, and the game that the user means."""

from collections.abc import Collection, Iterator
from pathlib import Path

from cobsmith.diagnostics import Location
from cobsmith.errors import CobsmithError
from cobsmith.files.names import locate, name_key
from cobsmith.game.detect import known_folders
from cobsmith.game.detect.editions import lay_out
from cobsmith.game.detect.host import Host
from cobsmith.game.detect.identify import game_titled, has_game_folders, recognise
from cobsmith.game.installation import Installation
from cobsmith.game.paths import is_folder, subfolders
from cobsmith.profiles.games import Game
from cobsmith.remedies import Means, by, either, joined

_FIND_GAMES = by(Means.FIND_GAMES, "look for the games on this computer")


def find_installations() -> list[Installation]:
    """Every game in a place where some edition is known to put itself."""
    host = Host.current()
    found: dict[Path, Installation] = {}
    for place in (*known_folders.program_places(host), *known_folders.documents_places(host)):
        try:
            for installation in _at_or_in(place, host):
                found.setdefault(installation.home.resolve(), installation)
        except (OSError, CobsmithError):
            continue  # One folder that cannot be read must not hide the other games.
    return sorted(found.values(), key=lambda installation: installation.game)


def open_installation(folder: Path, game: Game | None = None) -> Installation:
    """The game in `folder`. `game` is the user's word on which it is."""
    host = Host.current()
    folder = existing_folder(folder)
    inside = [] if has_game_folders(folder) else list(_inside(folder, host))
    if inside:
        return _only_one(inside, [game] if game else [], f"in {folder}")
    recognised = recognise(folder, game)
    if recognised is None:
        raise _no_game(folder)
    if game not in (None, recognised):
        raise CobsmithError(
            f"this is {recognised.profile.title}, which is not the game that was asked for",
            Location(str(folder)),
            either(by(Means.GAME_KIND, "ask for this game"), "name the other game's folder"),
        )
    return _with_program_half(lay_out(folder, recognised, host), host)


def choose_installation(
    folder: Path | None, game: Game | None = None, *, suited: Collection[Game] = ()
) -> Installation:
    """The game in `folder`. With no folder, the only game on this computer that could be meant.

    `suited` are the games that the job makes sense for. They settle a choice between several.
    """
    if folder is not None:
        return open_installation(folder, game)
    found = find_installations()
    if game is None and any(installation.game in suited for installation in found):
        return _only_one(found, suited, "on this computer")
    return _only_one(found, [game] if game else [], "on this computer")


def existing_folder(folder: Path) -> Path:
    absolute = folder.expanduser().absolute()
    # The Windows shell turns "C:\Games\" into C:\Games", with the quote.
    found = locate(Path(absolute.anchor), "/".join(absolute.parts[1:]).removesuffix('"'))
    for candidate in (absolute, found):
        if is_folder(candidate):
            return candidate.resolve()
    raise CobsmithError(
        "this is a file, not a game's folder" if found.is_file() else "there is no such folder",
        Location(str(folder)),
        _FIND_GAMES,
    )


def _at_or_in(folder: Path, host: Host) -> Iterator[Installation]:
    if game := recognise(folder):
        yield lay_out(folder, game, host)
    else:
        yield from _inside(folder, host)


def _inside(folder: Path, host: Host) -> Iterator[Installation]:
    """The games in a folder such as `Creatures Exodus`, or in a Mac application."""
    named = [path for path in subfolders(folder) if game_titled(path.name)]
    for path in (*named, *(app / "Contents/MacOS/data" for app in (folder, *named))):
        if is_folder(path) and (game := recognise(path)):
            yield lay_out(path, game, host)


def _with_program_half(installation: Installation, host: Host) -> Installation:
    """Where the user named the half of Exodus in Documents, find the whole installation."""
    root = installation.root
    if installation.game.is_classic or name_key(root.parent.name) != "creatures":
        return installation
    if root not in (half.resolve() for half in known_folders.documents_places(host)):
        return installation
    return next((i for i in find_installations() if i.home == installation.home), installation)


def _only_one(found: list[Installation], games: Collection[Game], where: str) -> Installation:
    fitting = [installation for installation in found if not games or installation.game in games]
    if len(fitting) == 1:
        return fitting[0]
    if not fitting:
        wanted = " or ".join(game.profile.title for game in games) or "Creatures game"
        remedy = by(Means.GAME_FOLDER, "name the game's folder")
        raise CobsmithError(f"no {wanted} was found {where}", remedy=remedy)
    named = ((installation.root, installation.game.profile.title) for installation in fitting)
    choices = (
        by(Means.FOUND_GAME, f'"{root}" for {title}', path=root, title=title)
        for root, title in named
    )
    remedy = joined(": ", "choose one", joined("; ", *choices))
    raise CobsmithError(f"there is more than one game {where}", remedy=remedy)


def _no_game(folder: Path) -> CobsmithError:
    at = Location(str(folder))
    if has_game_folders(folder):
        return CobsmithError(
            "this has some of a Creatures game's folders, but nothing that tells which game it is",
            at,
            by(Means.GAME_KIND, "if it is a game, say which"),
        )
    if above := next((path for path in folder.parents[:2] if recognise(path)), None):
        return CobsmithError("this is not a game, but a folder inside one", at, f'use "{above}"')
    return CobsmithError(
        "this is not a Creatures game folder: it has no machine.cfg, no game program, "
        "and no Images or My Agents folder",
        at,
        _FIND_GAMES,
    )
