"""An agent's `scripts`, in which a pattern stands for the files that it matches.

A pattern passes over the agent's remover, the files that the list names in full, and the matches of
an earlier pattern. So `["scripts/install.cos", "scripts/*.cos"]` gives each script once.
"""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from cobsmith.files.patterns import files_matching, is_pattern
from cobsmith.project.manifest import Table
from cobsmith.project.reader import WHERE_PATHS_START, ProjectReader, find_named


def script_entries(reader: ProjectReader, agent: Table) -> list[Table]:
    """An entry for each script."""
    entries = agent.tables("scripts", "file")
    written = [written_path(entry.raw("file")) for entry in entries]
    remover = written_path(agent.raw("remover"))
    matches = expand(written, remover, (reader.folder, *reader.search.folders))
    expanded = []
    for index, entry in enumerate(entries):
        if index not in matches:
            expanded.append(entry)
        elif (paths := matches[index]) is None:
            entry.accept(entry)
            entry.error("file", f'no file matches "{written[index]}"', WHERE_PATHS_START)
        else:
            entry.accept(entry)
            expanded += (entry.with_value("file", path) for path in paths)
    return expanded


def written_path(entry: Any) -> str:
    """The path in a script's entry, which is a string or a table, or else an empty text."""
    path = entry.get("file") if isinstance(entry, Mapping) else entry
    return str(path) if isinstance(path, str) else ""


def expand(
    written: Sequence[str], remover: str, folders: Sequence[Path]
) -> dict[int, list[str] | None]:
    """By the index of each pattern, the paths that it adds. None if it matches no file at all.

    The matches come from the first of `folders` that has any.
    """
    patterns = {index: path for index, path in enumerate(written) if is_pattern(path)}
    if not patterns:
        return {}
    taken = {find_named(path, folders) for path in (*written, remover) if not is_pattern(path)}
    added: dict[int, list[str] | None] = dict.fromkeys(patterns)
    for index, pattern in patterns.items():
        for folder in folders:
            if files := files_matching(folder, pattern):
                added[index] = [_relative(file, folder) for file in files if file not in taken]
                taken.update(files)
                break
    return added


def _relative(file: Path, folder: Path) -> str:
    return Path(os.path.relpath(file, folder)).as_posix()
