"""The library with 1,000 and 10,000 add-ons: filling it, refreshing it and searching it."""

import statistics
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.addon_data import write_collection
from benchmarks.harness import COBSMITH, Row, Run, against, compare, measure
from cobsmith.library.records import Query
from cobsmith.operations.library.query import browse
from cobsmith.profiles.games import Game

_TINY, _SMALL, _LARGE = 100, 1_000, 10_000
# Each of these fills a page in the smallest library too, so that like is compared with like.
_PAGE_SIZE = 24
_PAGES = {
    "First page": Query(),
    "First page of one game": Query(games=(Game.DS,)),
    "Search for a word that most add-ons have": Query("creatures"),
}


def run(work: Path) -> Iterator[Row]:
    def library(size: int, *words: str | Path) -> list[str | Path]:
        return [COBSMITH, "library", *words, "--index", work / f"{size}.sqlite3"]

    first: dict[int, Run] = {}
    for size in (_TINY, _SMALL, _LARGE):
        write_collection(work / str(size), size)
        first[size] = measure(library(size, "add", work / str(size)))
    small, large = first[_SMALL], first[_LARGE]
    yield _ratio("`library add`, 10,000 add-ons against 1,000", large, small, 12)
    yield Row("`library add`, 10,000: largest process", large.peak_mb, "MB", at_most=500)

    for size in (_SMALL, _LARGE):
        (again,) = compare(library(size, "add", work / str(size)))
        share, detail = 100 * again.seconds / first[size].seconds, against(again, first[size])
        yield Row(f"`library add` again, {size:,} unchanged", share, "%", at_most=5, detail=detail)

    texts = ("lantern", "2 21 10500", "aabc.wav")
    searches = (library(_LARGE, "search", text) for text in texts)
    version, *runs = compare([COBSMITH, "--version"], *searches, repeats=11)
    for text, search in zip(texts, runs, strict=True):
        yield _ratio(f"`library search {text}` in 10,000, against `--version`", search, version, 2)

    for job, query in _PAGES.items():
        many, few = _page_times(query, work / f"{_LARGE}.sqlite3", work / f"{_TINY}.sqlite3")
        detail = f"{many * 1000:.2f} ms against {few * 1000:.2f} ms"
        yield Row(f"{job}, 10,000 against 100", many / few, "times", at_most=2, detail=detail)


def _ratio(job: str, ours: Run, baseline: Run, at_most: float) -> Row:
    ratio = ours.seconds / baseline.seconds
    return Row(job, ratio, "times", at_most=at_most, detail=against(ours, baseline))


def _page_times(query: Query, *indexes: Path) -> list[float]:
    """The median for each index, within one process as in the studio. They take turns."""
    times: dict[Path, list[float]] = {index: [] for index in indexes}
    for index in indexes * 101:
        start = time.perf_counter()
        browse(query, size=_PAGE_SIZE, index=index)
        times[index].append(time.perf_counter() - start)
    return [statistics.median(seconds) for seconds in times.values()]
