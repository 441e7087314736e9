"""Whether two files are one add-on, and which of them is the newer.

No format records a version that can be compared. Two files are versions of one add-on when they
have an agent of the same name for the same game, and something else agrees too: the file's name,
a classifier, or the name of a file inside.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator

from cobsmith.claims.records import ClaimKind, Summary
from cobsmith.files.names import name_key, split_suffix


def same_addon(first: Summary, second: Summary) -> bool:
    return bool(_agents(first) & _agents(second) and _traits(first) & _traits(second))


def version_groups(summaries: Iterable[Summary]) -> list[list[Summary]]:
    """Each group of files that are versions of one add-on, directly or through a third."""
    listed = list(summaries)
    leaders = list(range(len(listed)))

    def leader(index: int) -> int:
        while leaders[index] != index:
            leaders[index] = leaders[leaders[index]]
            index = leaders[index]
        return index

    for first, second in _matches(listed):
        leaders[leader(second)] = leader(first)
    groups = defaultdict(list)
    for index, summary in enumerate(listed):
        groups[leader(index)].append(summary)
    return [group for group in groups.values() if len(group) > 1]


def _matches(summaries: list[Summary]) -> Iterator[tuple[int, int]]:
    """Enough pairs of indexes to link all versions, found without trying every pair."""
    uses = Counter(agent for summary in summaries for agent in _agents(summary))
    namesakes = defaultdict(list)
    for index, summary in enumerate(summaries):
        for agent in _agents(summary):
            if uses[agent] > 1:
                namesakes[agent].append(index)
    for indexes in {tuple(indexes) for indexes in namesakes.values()}:
        first_with: dict[str, int] = {}
        for index in indexes:
            for trait in _traits(summaries[index]):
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


_NUMBER = re.compile(r"(?<![a-z0-9])v?([0-9]{1,4}(?:[._][0-9]{1,4})*)|(?<=[a-z])v([0-9]{1,4})")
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


def recency(path: str) -> tuple[bool, list[list[int]], int]:
    """Greater for a path that looks newer. The file's own name counts before its folders'."""
    path = path.lower()
    versions = [_version(name) for name in reversed(re.split(r"[/\\]", path))]
    return not _OLDER.search(path), versions, len(_NEWER.findall(path))


def _version(name: str) -> list[int]:
    """The last number in a name: `toy_v1.10.zip` is [1, 10]. A browser's `(1)` does not count."""
    found = _NUMBER.findall(re.sub(r"\([0-9]+\)", "", name))
    return [int(number) for number in re.split("[._]", "".join(found[-1]))] if found else []
