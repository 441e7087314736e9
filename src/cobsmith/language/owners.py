"""The add-on that a script belongs to, which gives the script its game and its scope."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from cobsmith.addon.compiled import Compiled
from cobsmith.caos.detect import detect_variant
from cobsmith.diagnostics import Location
from cobsmith.edits.renumber.addon import SCRIPT, variant_of
from cobsmith.errors import CobsmithError
from cobsmith.files.names import name_key, suffix_of
from cobsmith.files.reading import read_bytes, read_text, same_file
from cobsmith.language.scope import Scope
from cobsmith.limits import DEFAULT_LIMITS, Limits
from cobsmith.operations.check.beside import Neighbours
from cobsmith.operations.check.compiled import as_far_as_it_compiles
from cobsmith.profiles.games import Game, Variant
from cobsmith.project.layout import manifest_above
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
        compiled = as_far_as_it_compiles(root, options.search, options.limits)
        if compiled is None:
            # Its mistakes hide what it holds, and the author needs to hear of them first.
            variant = variant_of_text(text, options)
            return Owner(root, True, variant, (path,), _around(root.parent, options))
        scripts = [each for each in compiled.inputs if suffix_of(each.name) == SCRIPT]
        if any(same_file(each, path) for each in compiled.inputs):
            others = (each for each in dict.fromkeys(scripts) if not same_file(each, path))
            scope = Scope.of_addon(compiled.addon, _around(root.parent, options))
            return Owner(root, True, _variant(compiled), (path, *others), scope)
    scope = _loose_scope(path, options) if path.is_absolute() else Scope()
    return Owner(path, False, variant_of_text(text, options), (path,), scope)


def _loose_scope(path: Path, options: Options) -> Scope:
    """A new script in a project can name the project's files before the manifest takes it."""
    around, manifest = _around(path.parent, options), manifest_above(path)
    compiled = manifest and as_far_as_it_compiles(manifest, options.search, options.limits)
    return Scope.of_addon(compiled.addon, around) if compiled else around


def variant_of_text(text: str, options: Options) -> Variant:
    if options.game:
        return options.game.variant
    with suppress(CobsmithError):  # The findings tell of a text that is over a limit.
        return detect_variant(text, limits=options.limits)
    return Variant.DS


def _possible_roots(path: Path, limits: Limits) -> Iterator[Path]:
    """The project that it lies in, the sources near it that name it, and the script itself."""
    if manifest := manifest_above(path):
        yield manifest
    for folder in path.parents[:2]:
        naming = []
        with suppress(CobsmithError, OSError):  # A folder that cannot be read owns nothing.
            sources = (source for source in main_sources(folder, limits) if source != path)
            naming = [s for s in sources if name_key(path.name) in name_key(read_text(s, limits))]
        yield from naming
    if is_source_file(path, limits):
        yield path


def _variant(compiled: Compiled) -> Variant:
    """Code that Creatures 3 must run is held to its smaller vocabulary."""
    games = compiled.addon.games
    return games[0].variant if len(games) == 1 else variant_of(compiled.addon)


def _around(folder: Path, options: Options) -> Scope:
    neighbours = Neighbours(options.limits, options.search)
    try:
        paths, shared = neighbours.files(folder), neighbours.search_path(folder).folders
    except CobsmithError:  # The findings tell of a mistake in the repository's settings.
        return Scope()
    files = (
        File(path.name, Location(str(path)), partial(read_bytes, path, options.limits), ())
        for path in paths
    )
    return Scope(tuple(files), shared_folders=shared)
