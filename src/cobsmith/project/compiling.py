"""A project folder to an add-on in memory."""

from importlib import import_module
from pathlib import Path

from cobsmith.addon.addon import AddOn
from cobsmith.addon.compiled import Compiled, PartlyCompiledError
from cobsmith.errors import SourceError
from cobsmith.files.search import NO_SEARCH, SearchPath
from cobsmith.formats.compression import Compression
from cobsmith.limits import DEFAULT_LIMITS, Limits
from cobsmith.profiles.games import Game
from cobsmith.progress import Progress, no_progress
from cobsmith.project.layout import FORMAT_VERSION, MANIFEST
from cobsmith.project.manifest import Table
from cobsmith.project.reader import ProjectReader

_FORMATS = ("pray", "cob1", "cob2", "sprite")


def compile_project(
    path: Path,
    *,
    compression: Compression | None = None,
    search: SearchPath = NO_SEARCH,
    limits: Limits = DEFAULT_LIMITS,
    progress: Progress = no_progress,
) -> Compiled:
    """`path` is the folder or its manifest. With no `compression`, the manifest decides."""
    manifest = path / MANIFEST if path.is_dir() else path
    reader = ProjectReader(manifest, compression, search, limits, progress)
    compiled = _compile(reader)
    # Which shared files the scripts need is known only once the scripts have been read.
    if search.folders and "files" not in reader.root:
        from cobsmith.project.shared import shared_files_for

        if shared := shared_files_for(compiled.addon, search):
            reader = ProjectReader(manifest, compression, search, limits, progress)
            reader.shared = shared
            compiled = _compile(reader)
    return compiled


def _compile(reader: ProjectReader) -> Compiled:
    root = reader.root
    reader.manifest.require_version(FORMAT_VERSION, "this project")
    container = container_of(root)
    reader.manifest.raise_errors()

    addon: AddOn = import_module(f"cobsmith.project.{container}").read_project(reader)
    ignored = frozenset(root.strings("ignore"))
    if not addon.items and "files" not in root and "format" not in root:
        root.error("agent", "the manifest has no agent", 'add an [[agent]] with a name = "..."')
    compiled = Compiled(addon, addon.file_name, reader.inputs, reader.manifest.diagnostics, ignored)
    try:
        reader.manifest.finish()
    except SourceError as error:
        raise PartlyCompiledError(error.diagnostics, compiled) from None
    reader.warn_of_unused_scripts()
    compiled.warnings = list(dict.fromkeys(compiled.warnings))  # Agents may share a script.
    return compiled


def container_of(root: Table) -> str:
    """The `format` that a manifest states or implies."""
    return root.choice("format", _FORMATS, _implied_format(root))


def _implied_format(root: Table) -> str:
    """The format of the first agent's game."""
    agents = root.raw("agent")
    first = agents[0] if isinstance(agents, list) and agents else agents
    game = str(first.get("game")).lower() if isinstance(first, dict) else ""
    return Game(game).profile.container if game in list(Game) else "pray"
