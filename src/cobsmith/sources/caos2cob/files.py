"""The sprites, sounds and preview picture of a CAOS2Cob source.

A C2 COB embeds what its directives list. A C1 COB neither holds nor lists files, so the files that
its scripts name are looked for near the source, to travel beside it.
"""

import re
from collections.abc import Iterator
from pathlib import Path

from cobsmith.addon.agent import Agent
from cobsmith.addon.load.companions import find_loose_file
from cobsmith.diagnostics import Diagnostic, Location
from cobsmith.errors import CobsmithError
from cobsmith.files.names import locate, name_key, safe_name, suffix_of
from cobsmith.files.receipt import was_built
from cobsmith.formats.fields import Thumbnail
from cobsmith.profiles.games import Game
from cobsmith.remedies import Means, by
from cobsmith.sources.caos2cob.directives import Listed
from cobsmith.sources.context import BuildContext, Content, base_name, pictures_for
from cobsmith.sources.token import Typed

_FRAME = re.compile(r"\[([0-9]{1,9})\](?=(\.\w+)?$)")
_S16_555 = bytes(4)
_CLOCK_SLACK = 2


def add_listed_files(agent: Agent, listed: list[Listed], context: BuildContext) -> None:
    """Obey `Attach`, `Inline` and `Depend`. Repeats are dropped."""
    suffixes = (*agent.game.profile.sprite_suffixes, ".wav")
    dependencies: dict[str, Typed] = {}
    for command, file in listed:
        if command not in ("Attach", "Inline", "Depend"):
            continue
        name = file._replace(value=base_name(file)).storable()
        if suffix_of(name) not in suffixes:
            file.complain(
                f'a {agent.game.profile.title} COB cannot install "{name}"',
                f"it takes {' and '.join(suffixes)} files; put a name with spaces in quotes",
            )
            continue
        if command != "Inline":
            dependencies.setdefault(name_key(name), file._replace(value=name))
        if command != "Depend" and not agent.addon.find_asset(name):
            _add(agent, name, _read(file, agent.game, context), context)
    agent.set_dependencies((file.value, None) for file in dependencies.values())
    for number, file in enumerate(dependencies.values(), 1):
        agent.origins[f"Dependency {number}"] = file.at


def add_used_files(agent: Agent, context: BuildContext) -> None:
    """Add what the scripts name and is at hand. The rest comes with the game."""
    uses = (use for script in agent.all_scripts for use in script.facts.files)
    for name in dict.fromkeys(name.lower() for use in uses for name in use.candidates):
        if name != safe_name(name) or agent.addon.find_asset(name):
            continue
        # A copy that an earlier build left beside the source gives way to its original.
        if path := min(_near_source(name, context), key=was_built, default=None):
            if context.is_outside(path):
                message = f"this leads to {path.resolve()}, outside the source's folder"
                context.note(Diagnostic(message, Location(str(path))))
            spelling = path.name if name_key(path.name) == name_key(name) else name
            _add(agent, spelling, context.load(path, name), context)


def read_thumbnail(typed: Typed, game: Game, context: BuildContext) -> Thumbnail:
    """From `name.png`, or from a frame of a sprite: `name[3].spr` or `name.spr[3]`."""
    from cobsmith.sources.pictures import thumbnail_from

    frame = None if context.find(typed) else _FRAME.search(typed.value)
    file = typed._replace(value=_FRAME.sub("", typed.value)) if frame else typed
    content = _read(file, game, context)
    if content is None:
        return Thumbnail()
    try:
        number = int(frame[1]) if frame else 0
        return thumbnail_from(content.data[:], base_name(file), number, game, context.limits)
    except CobsmithError as error:
        typed.complain(error.diagnostics[0].message, error.diagnostics[0].remedy)
        return Thumbnail()


def _read(file: Typed, game: Game, context: BuildContext) -> Content | None:
    path, pictures = context.find(file), context.find_pictures(file)
    if game is Game.C1 and path and pictures and _pictures_win(path, pictures, context):
        return context.load(pictures, path.name)
    return context.read(file)


def _near_source(name: str, context: BuildContext) -> Iterator[Path]:
    home, usual = context.main.parent, Game.C1.profile.folder_for(name)
    for folder in (home, locate(home, usual.value), *context.search.folders) if usual else ():
        path, pictures = find_loose_file(folder, name), pictures_for(folder, name)
        if path and not (pictures and _pictures_win(path, pictures, context)):
            yield path
        elif pictures:
            yield pictures


def _pictures_win(sprite: Path, pictures: Path, context: BuildContext) -> bool:
    """A build leaves a C1 sprite beside its pictures. The next build must use the pictures."""
    if was_built(sprite):
        return True
    if sprite.parent != pictures.parent:  # The nearer of the two is used, whatever its age.
        return False
    files = list(pictures.iterdir()) if pictures.is_dir() else [pictures]
    if max(file.stat().st_mtime for file in files) > sprite.stat().st_mtime + _CLOCK_SLACK:
        message = f"this is used, although {pictures.name} is newer"
        remedy = "delete it to have it made from the pictures"
        context.note(Diagnostic(message, Location(str(sprite)), remedy))
    return False


def _add(agent: Agent, name: str, content: Content | None, context: BuildContext) -> None:
    if content is None:
        return
    at = Location(str(content.path))
    agent.addon.add_asset(name, content.data[:]).origin = at
    if suffix_of(name) == ".s16" and content.data[:4] == _S16_555:
        message = "Creatures 2 needs the sprites in a COB to be 565, and this is 555"
        context.note(
            Diagnostic(message, at, by(Means.CONVERT_PIXELS, "change it to 565", pixels=565))
        )
