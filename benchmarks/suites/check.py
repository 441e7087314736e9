"""How `check` grows with a collection: in step with its files, and not with their pairs."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.addon_data import write_collection
from benchmarks.harness import COBSMITH, Row, against, compare, measure

_SMALL, _LARGE = 1_000, 10_000
# The collection has clashes, so the answer is no.
_STATUSES = (0, 1)


def run(work: Path) -> Iterator[Row]:
    small_folder, large_folder = work / "small", work / "large"
    one, *_ = write_collection(small_folder, _SMALL)
    write_collection(large_folder, _LARGE)
    (small,) = compare([COBSMITH, "check", small_folder], repeats=3, statuses=_STATUSES)
    large = measure([COBSMITH, "check", large_folder], statuses=_STATUSES)
    ratio, detail = large.seconds / small.seconds, against(large, small)
    yield Row("`check`, 10,000 add-ons against 1,000", ratio, "times", at_most=12, detail=detail)
    yield Row("`check`, 10,000: largest process", large.peak_mb, "MB", at_most=500)

    measure([COBSMITH, "library", "add", large_folder])
    indexed, alone = compare(
        [COBSMITH, "check", one, "--library"], [COBSMITH, "check", one], statuses=_STATUSES
    )
    job = "`check` of one add-on with a library of 10,000, against without"
    yield Row(job, indexed.seconds / alone.seconds, "times", detail=against(indexed, alone))
