"""Whether two files are one add-on, and which of them is the newer.

No format records a version that can be compared. Two files are versions of one add-on when they
have an agent of the same name for the same game, and something else agrees too: the file's name,
a classifier, or the name of a file inside.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator

from cobsmith.claims.records import ClaimKind, Summary
from cobsmith.files.names import name_key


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
