"""The add-on that a script belongs to, which gives the script its game and its scope."""

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from cobsmith.addon.compiled import Compiled, PartlyCompiledError
from cobsmith.caos.detect import detect_variant
from cobsmith.diagnostics import Location
from cobsmith.edits.renumber.addon import SCRIPT, variant_of
from cobsmith.errors import CobsmithError
from cobsmith.files.names import name_key, suffix_of
from cobsmith.files.reading import read_bytes, read_text, same_file
from cobsmith.files.temporary import JOURNAL_FOLDER
from cobsmith.inputs import compile_source
from cobsmith.language.scope import Scope
from cobsmith.limits import DEFAULT_LIMITS, Limits
from cobsmith.operations.check.beside import Neighbours
from cobsmith.profiles.games import Game, Variant
from cobsmith.project.layout import MANIFEST
from cobsmith.rules.subjects import File
from cobsmith.sources.compiling import main_sources
from cobsmith.sources.recognise import is_source_file


class Options(NamedTuple):
    """As for `check`."""

    game: Game | None = None
    search: tuple[Path, ...] = ()
    limits: Limits = DEFAULT_LIMITS


class Owner(NamedTuple):
    root: Path
    """What `check` is given: a manifest, a source, or else the script itself."""
    is_source: bool
    variant: Variant
    scripts: tuple[Path, ...]
    scope: Scope


def owner_of(path: Path, text: str, options: Options) -> Owner:
    """A relative `path` stands for a text that has no place on disk."""
    for root in _possible_roots(path, options.limits) if path.is_file() else ():
        compiled = _as_far_as_it_compiles(root, options)
        if compiled is None:
            # Its mistakes hide what it holds, and the author needs to hear of them first.
            variant = variant_of_text(text, options)
            return Owner(root, True, variant, (path,), Scope(_near(root.parent, options)))
        scripts = [each for each in compiled.inputs if suffix_of(each.name) == SCRIPT]
        if any(same_file(each, path) for each in compiled.inputs):
            others = (each for each in dict.fromkeys(scripts) if not same_file(each, path))
            scope = Scope.of_addon(compiled.addon, _near(root.parent, options))
            return Owner(root, True, _variant(compiled), (path, *others), scope)
    nearby = _near(path.parent, options) if path.is_absolute() else ()
    return Owner(path, False, variant_of_text(text, options), (path,), Scope(nearby))


def variant_of_text(text: str, options: Options) -> Variant:
    if options.game:
        return options.game.variant
    with suppress(CobsmithError):  # The findings tell of a text that is over a limit.
        return detect_variant(text, limits=options.limits)
    return Variant.DS


def require_settled(root: Path) -> None:
    """Reading a folder would otherwise finish or undo a change there, and so write to it."""
    if os.path.lexists(root.parent / JOURNAL_FOLDER):
        message = "a change to this folder is under way, or was cut short"
        remedy = "if no other cobsmith is at work, check or build the add-on to recover it"
        raise CobsmithError(message, Location(str(root)), remedy)


def _possible_roots(path: Path, limits: Limits) -> Iterator[Path]:
    """The project that it lies in, the sources near it that name it, and the script itself."""
    manifests = (folder / MANIFEST for folder in path.parents)
    if manifest := next(filter(Path.is_file, manifests), None):
        yield manifest
    for folder in path.parents[:2]:
        naming = []
        with suppress(CobsmithError, OSError):  # A folder that cannot be read owns nothing.
            sources = (source for source in main_sources(folder, limits) if source != path)
            naming = [s for s in sources if name_key(path.name) in name_key(read_text(s, limits))]
        yield from naming
    if is_source_file(path, limits):
        yield path


def _as_far_as_it_compiles(root: Path, options: Options) -> Compiled | None:
    try:
        require_settled(root)
        return compile_source(root, search=options.search, limits=options.limits)
    except PartlyCompiledError as error:
        return error.compiled
    except (CobsmithError, OSError):
        return None


def _variant(compiled: Compiled) -> Variant:
    """Code that Creatures 3 must run is held to its smaller vocabulary."""
    games = compiled.addon.games
    return games[0].variant if len(games) == 1 else variant_of(compiled.addon)


def _near(folder: Path, options: Options) -> tuple[File, ...]:
    try:
        paths = Neighbours(options.limits, options.search).files(folder)
    except CobsmithError:  # The findings tell of a mistake in the repository's settings.
        return ()
    return tuple(
        File(path.name, Location(str(path)), partial(read_bytes, path, options.limits), ())
        for path in paths
    )
