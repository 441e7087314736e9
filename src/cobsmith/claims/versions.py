"""Whether two files are one add-on, and which of them is the newer.

No format records a version that can be compared. Two files are versions of one add-on when they
have an agent of the same name for the same game, and something else agrees too: the file's name,
a classifier, or the name of a file inside.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import chain
from typing import Protocol, TypeVar

from cobsmith.claims.records import ClaimKind, Summary
from cobsmith.files.drop_folders import within_drop
from cobsmith.files.names import name_key, split_suffix


def same_addon(first: Summary, second: Summary) -> bool:
    return bool(_agents(first) & _agents(second) and _traits(first) & _traits(second))


def version_groups(summaries: Iterable[Summary]) -> list[list[Summary]]:
    """Each group of files that are versions of one add-on, directly or through a third."""
    listed = list(summaries)
    groups = _linked(len(listed), _matches(listed, _agents, _traits))
    return [[listed[index] for index in group] for group in groups if len(group) > 1]


def lineages(summaries: Sequence[Summary]) -> list[list[int]]:
    """The indexes of the files, grouped by `replaces`. A file with no other version is a group."""
    pairs = chain(
        _matches(summaries, _agents, _traits),
        _matches(summaries, lambda s: {s.digest}, lambda s: {str(s.generation)}),
        _matches(summaries, lambda s: {(s.generation, n) for n in plain_names(s)}, classifiers),
    )
    return _linked(len(summaries), pairs)


def _linked(size: int, pairs: Iterable[tuple[int, int]]) -> list[list[int]]:
    """The indexes below `size`, in the groups that the pairs join."""
    leaders = list(range(size))

    def leader(index: int) -> int:
        while leaders[index] != index:
            leaders[index] = leaders[leaders[index]]
            index = leaders[index]
        return index

    for first, second in pairs:
        leaders[leader(second)] = leader(first)
    groups = defaultdict(list)
    for index in range(size):
        groups[leader(index)].append(index)
    return list(groups.values())


def _matches(
    summaries: Sequence[Summary],
    names: Callable[[Summary], set[Hashable]],
    traits: Callable[[Summary], set[str]],
) -> Iterator[tuple[int, int]]:
    """Enough pairs to link the files that share a name and a trait, without trying every pair."""
    namesakes = defaultdict(list)
    for index, summary in enumerate(summaries):
        for name in names(summary):
            namesakes[name].append(index)
    for indexes in {tuple(indexes) for indexes in namesakes.values() if len(indexes) > 1}:
        first_with: dict[str, int] = {}
        for index in indexes:
            for trait in traits(summaries[index]):
                yield first_with.setdefault(trait, index), index


def _agents(summary: Summary) -> set[Hashable]:
    return {(summary.generation, claim.game, claim.name) for claim in summary.of(ClaimKind.AGENT)}


def _traits(summary: Summary) -> set[str]:
    traits = {summary.digest, name_key(summary.file_name)}
    for claim in summary.claims:
        if claim.kind is ClaimKind.SCRIPT:
            traits.add(claim.name.rpartition(" ")[0])
        elif claim.kind in (ClaimKind.OBJECT, ClaimKind.FILE):
            traits.add(claim.name)
    return traits - {""}


_NUMBER = re.compile(r"(?<![a-z0-9])v?([0-9]{1,8}(?:[._][0-9]{1,4})*)|(?<=[a-z])v([0-9]{1,4})")
_NEWER = re.compile(r"(?<![a-z])(?:new|newer|latest|updated?|fix|fixed|final)(?![a-z])")
_OLDER = re.compile(r"(?<![a-z])(?:old|older|original|beta|backup)(?![a-z])")
# A bare number is not here: "Force Field 2" may well be another add-on.
_MARK = re.compile(r"(?<![a-z])(?:v[0-9][0-9._]*|[0-9]+\.[0-9.]+|(?:updated?|fixed|version)\b)")


def replaces(new: Summary, old: Summary) -> bool:
    """Whether `new` takes the place of `old`. Unlike `same_addon`, a name may hold a version."""
    if new.generation != old.generation:
        return False
    if same_addon(new, old) or new.digest == old.digest:
        return True
    return bool(plain_names(new) & plain_names(old) and classifiers(new) & classifiers(old))


def plain_names(summary: Summary) -> set[str]:
    """The plain names of its file and items. Two versions of an add-on always share a name."""
    items = (c.name for c in summary.claims if c.kind in (ClaimKind.AGENT, ClaimKind.BLOCK))
    return {plain_name(name) for name in (split_suffix(summary.file_name)[0], *items)}


def plain_name(name: str) -> str:
    """`Ball Update v1.5` is `ball`."""
    return re.sub(r"[\W_]+", "", _MARK.sub("", name.lower()))


def classifiers(summary: Summary) -> set[str]:
    """The classifiers that the add-on creates objects with."""
    return {claim.name for claim in summary.of(ClaimKind.OBJECT)}


class _Copy(Protocol):
    @property
    def path(self) -> str: ...

    @property
    def public_path(self) -> str: ...

    @property
    def digest(self) -> str | None: ...

    @property
    def modified(self) -> int: ...


_C = TypeVar("_C", bound=_Copy)


def newest_first(files: Iterable[_C]) -> list[list[_C]]:
    """The versions among the files of one add-on, each as a list of its identical copies.

    Names decide, and the copy whose name tells most comes first. Failing that, dates decide, and
    a version is as old as its oldest copy.
    """

    def by_name(file: _C) -> tuple[object, ...]:
        return recency(within_drop(file.path) or file.public_path)

    def evidence(copies: list[_C]) -> tuple[object, ...]:
        return by_name(copies[0]), min(copy.modified for copy in copies)

    by_path = sorted(files, key=lambda file: file.public_path)
    versions = defaultdict(list)
    for file in sorted(by_path, key=by_name, reverse=True):
        versions[file.digest].append(file)
    return sorted(versions.values(), key=evidence, reverse=True)


def recency(path: str) -> tuple[bool, list[list[int]], int]:
    """Greater for a path that looks newer. The file's own name counts before its folders'."""
    path = path.lower()
    versions = [_version(name) for name in reversed(re.split(r"[/\\]", path))]
    while versions and not versions[-1]:  # Lying deeper is no sign of being newer.
        versions.pop()
    return not _OLDER.search(path), versions, len(_NEWER.findall(path))


def _version(name: str) -> list[int]:
    """The last number in a name: `toy_v1.10.zip` is [1, 10]. A browser's `(1)` does not count."""
    found = _NUMBER.findall(re.sub(r"\([0-9]+\)", "", name))
    return [int(number) for number in re.split("[._]", "".join(found[-1]))] if found else []
