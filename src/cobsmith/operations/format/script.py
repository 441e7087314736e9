"""Formatting one script in the way that suits what will be built from it.

The game is told by the script's project, then by its directives, then by the user, and last by
its code. Nothing is compiled, so a project that lacks a sprite can still be formatted.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from cobsmith.caos.detect import detect_variant
from cobsmith.caos.formatter import format_caos
from cobsmith.caos.syntax.parser import parse
from cobsmith.caos.syntax.scripts import Policy
from cobsmith.diagnostics import Diagnostic, Location, Severity
from cobsmith.errors import PassedOverError, located
from cobsmith.files.patterns import files_matching, is_pattern
from cobsmith.files.reading import same_file
from cobsmith.limits import DEFAULT_LIMITS, Limits
from cobsmith.operations.parse import code_in
from cobsmith.profiles.games import Game, Variant, game_named
from cobsmith.project.compiling import container_of
from cobsmith.project.layout import manifest_above
from cobsmith.project.manifest import Manifest
from cobsmith.project.reader import find_named
from cobsmith.remedies import Means, by
from cobsmith.sources.recognise import COB_HEADER, Language, language_of

_PRAY_VARIANTS = (Variant.DS, Variant.C3)
_COB_VARIANTS = {"cob1": Variant.C1, "cob2": Variant.C2}


class FormattedScript(NamedTuple):
    text: str
    note: Diagnostic | None = None


def format_script(
    text: str, path: Path | None = None, game: Game | None = None, limits: Limits = DEFAULT_LIMITS
) -> FormattedScript:
    """`text` need not be what `path` holds yet. `game` is for a script that does not tell."""
    file = str(path) if path else None
    with located(file):
        language = language_of(text)
        if language is Language.PRAY_SOURCE:
            raise PassedOverError("this is PRAY source, not CAOS")
        container = _project_container(path, limits) if path else None
        if container in _COB_VARIANTS:
            variant = _COB_VARIANTS[container]
            return FormattedScript(format_caos(text, variant, limits, Policy.INDENTED))
        if language is Language.CAOS2COB:
            variant = _caos2cob_variant(text, limits)
            return FormattedScript(format_caos(text, variant, limits, is_caos2cob=True))
        if container or language:
            variant = detect_variant(text, _PRAY_VARIANTS, limits)
            return FormattedScript(format_caos(text, variant, limits))
        if game:
            return FormattedScript(format_caos(text, game.variant, limits))
        return _for_any_game(text, Location(file), limits)


def format_text(
    text: str, game: Game | str | None = None, *, limits: Limits = DEFAULT_LIMITS
) -> str:
    """`text` as `cobsmith format` would leave a file. Raises `SourceError` for a syntax error."""
    code = code_in(text)
    formatted = format_script(code, None, game_named(game), limits)
    return text.removesuffix(code) + formatted.text


def _for_any_game(text: str, at: Location, limits: Limits) -> FormattedScript:
    """A short script can be sound in several games, and must then stay the same in each."""
    variant = detect_variant(text, limits=limits)
    formatted = format_caos(text, variant, limits)
    if formatted == text or variant.is_classic or parse(text, Variant.C1, limits).errors:
        return FormattedScript(formatted)
    if (cautious := format_caos(text, Variant.C1, limits)) == formatted:
        return FormattedScript(formatted)
    message = (
        "the spacing within lines is kept, since this could be for Creatures 1, where it counts"
    )
    remedy = by(Means.GAME_KIND, "name the game")
    return FormattedScript(cautious, Diagnostic(message, at, remedy, Severity.NOTE))


def _caos2cob_variant(text: str, limits: Limits) -> Variant:
    header = COB_HEADER.search(text)
    if header and header["game"]:
        return Variant(header["game"].lower())
    return detect_variant(text, _COB_VARIANTS.values(), limits)


def _project_container(script: Path, limits: Limits) -> str | None:
    """The `format` of the project that the script lies in."""
    if (found := manifest_above(script.resolve())) is None:
        return None
    folder, manifest = found.parent, Manifest(found, limits)
    container = container_of(manifest.root)
    manifest.raise_errors()
    for written in _verbatim_paths({key: manifest.root.raw(key) for key in manifest.root}):
        files = files_matching(folder, written) if is_pattern(written) else []
        if any(
            file and same_file(script, file) for file in [*files, find_named(written, [folder])]
        ):
            raise PassedOverError("its manifest says that it is stored verbatim")
    return container


def _verbatim_paths(value: object) -> Iterator[str]:
    """Of the scripts and files that a build packs byte for byte."""
    if isinstance(value, dict):
        if value.get("verbatim") is True:
            yield str(value.get("file") or value.get("path"))
        value = list(value.values())
    for each in value if isinstance(value, list) else ():
        yield from _verbatim_paths(each)
