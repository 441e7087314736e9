"""Finding the projects and source files below a folder, and telling which are only parts."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from cobsmith.files.names import suffix_of
from cobsmith.files.receipt import was_built
from cobsmith.files.walk import Unreadable, walk
from cobsmith.limits import Limits
from cobsmith.operations.build.outputs import BUILD_FOLDER
from cobsmith.operations.exclusion import Exclusion
from cobsmith.project.layout import MANIFEST
from cobsmith.sources.recognise import SOURCE_SUFFIXES, is_source_file


class Discovery(NamedTuple):
    sources: list[Path]
    """Manifests, and the source files that lie in no project."""
    in_projects: list[Path]
    """The other source files. As in `check`, a manifest stands for its whole folder."""
    unread: list[Unreadable]


def discover(folder: Path, exclusion: Exclusion, limits: Limits) -> Discovery:
    found = Discovery([], [], [])
    listed = list(walk(folder))
    files = [file for file in listed if isinstance(file, Path)]
    found.unread.extend(
        each
        for each in listed
        if isinstance(each, Unreadable) and exclusion.allows(Path(each.path))
    )
    projects = {file.parent for file in files if file.name.lower() == MANIFEST}
    outputs = {project / BUILD_FOLDER for project in projects}
    for file in files:
        is_manifest = file.name.lower() == MANIFEST
        if not is_manifest and suffix_of(file.name) not in SOURCE_SUFFIXES:
            continue
        if not outputs.isdisjoint(file.parents) or was_built(file):
            continue
        if is_manifest or _may_be_source(file, limits):
            is_inner = not is_manifest and not projects.isdisjoint(file.parents)
            if exclusion.allows(file):
                (found.in_projects if is_inner else found.sources).append(file)
    return found


def _may_be_source(file: Path, limits: Limits) -> bool:
    """A file that cannot be opened counts, so that building it reports why."""
    return is_source_file(file, limits) or not os.access(file, os.R_OK)


class Ties(NamedTuple):
    """What compiling a source has shown of its place among the others."""

    inputs: frozenset[Path] = frozenset()
    """Resolved. Empty if it failed too early to tell."""
    file_name: str = ""
    names_its_output: bool = False


def parts_among(ties: Mapping[Path, Ties]) -> dict[Path, Path]:
    """Each source that is only a part, with a source that takes it in.

    A .cos file that another links or joins still builds by itself if it names an output of its own.
    So do two files that take each other in.
    """
    by_real_path = {source.resolve(): source for source in ties}
    parts: dict[Path, Path] = {}
    for real, whole in by_real_path.items():
        for part in map(by_real_path.get, ties[whole].inputs):
            if part is None or real in ties[part].inputs or part == whole:
                continue
            is_own = ties[part].names_its_output and ties[part].file_name != ties[whole].file_name
            if not (is_own and suffix_of(whole.name) == ".cos"):
                parts.setdefault(part, whole)
    return parts
