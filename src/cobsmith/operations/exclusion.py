"""The files that a run over folders leaves out, because the user or the settings say so."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from cobsmith.files.names import whole_path
from cobsmith.files.patterns import covers
from cobsmith.limits import Limits
from cobsmith.project.repository import repository_of


class _Rule(NamedTuple):
    within: Path
    """The named path, below which alone the rule holds."""
    start: Path
    pattern: str

    def covers(self, file: Path) -> bool:
        return file.is_relative_to(self.within) and covers(
            self.pattern, file.relative_to(self.start).parts
        )


class Exclusion:
    """The user's patterns start at each named folder, or at the current folder.

    The patterns of the settings start at the repository's root, and include its folder of outputs.
    They do not hold for a path that they cover and that was named all the same.
    """

    def __init__(self, named: Sequence[Path], patterns: Iterable[str], limits: Limits) -> None:
        typed = [patterns] if isinstance(patterns, str) else list(patterns)
        self._rules = [rule for path in named for rule in _typed_rules(path, typed)]
        folders = filter(os.path.isdir, named)
        self._rules += (rule for folder in folders for rule in _standing_rules(folder, limits))
        self.excluded: set[Path] = set()
        """The files that `allows` has turned down."""

    def allows(self, path: Path) -> bool:
        if self._rules:
            whole = whole_path(path)
            if any(rule.covers(whole) for rule in self._rules):
                self.excluded.add(path)
                return False
        return True


def _typed_rules(path: Path, patterns: Sequence[str]) -> Iterable[_Rule]:
    whole = whole_path(path)
    for pattern in patterns:
        yield _Rule(whole, whole if os.path.isdir(path) else whole.parent, pattern)  # noqa: PTH112
        from_here = whole_path(pattern.replace("\\", "/"))
        if pattern.strip("./\\") and from_here.anchor == whole.anchor:
            yield _Rule(whole, Path(whole.anchor), "/" + "/".join(from_here.parts[1:]))


def _standing_rules(folder: Path, limits: Limits) -> Iterable[_Rule]:
    repository = repository_of(folder, limits)
    if repository.root is None:
        return []
    whole, root = whole_path(folder), whole_path(repository.root)
    patterns = list(repository.exclude)
    if repository.output:
        patterns.append("/" + os.path.relpath(repository.output, root))
    rules = (_Rule(whole, root, pattern) for pattern in patterns)
    return [rule for rule in rules if not rule.covers(whole)]
