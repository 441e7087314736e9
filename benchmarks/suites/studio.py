"""The studio's gallery over HTTP, with 100 and with 10,000 add-ons in the library."""

import os
import statistics
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

from benchmarks.addon_data import write_collection
from benchmarks.harness import COBSMITH, Row

_FEW, _MANY = 100, 10_000
_REPEATS = 101
# Each but the last fills a page in the small library too, so that like is compared with like.
_PAGES = {
    "Studio, first page": "",
    "Studio, search for a word that most add-ons have": "&q=creatures",
    "Studio, search for one file": "&q=toy00042",
}


def run(work: Path) -> Iterator[Row]:
    with _studio(work, _FEW) as few, _studio(work, _MANY) as many:
        for job, query in _PAGES.items():
            slow, fast = _medians(many + query, few + query)
            detail = f"{slow * 1000:.1f} ms against {fast * 1000:.1f} ms"
            yield Row(f"{job}, 10,000 against 100", slow / fast, "times", at_most=2, detail=detail)


@contextmanager
def _studio(work: Path, size: int) -> Iterator[str]:
    """The address of a studio that has finished reading a collection of this size."""
    write_collection(work / str(size), size)
    command = [COBSMITH, "studio", work / str(size), "--no-browser"]
    environment = os.environ | {"COBSMITH_HOME": str(work / f"home{size}")}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, env=environment, text=True, **pipes) as process:
        try:
            address = process.stdout.readline().strip()
            while b'"running":true' in _fetch(address.replace("/?", "/scan?")):
                pass
            yield address
        finally:
            process.terminate()


def _medians(*addresses: str) -> list[float]:
    """They take turns, so drift hits both alike."""
    times: dict[str, list[float]] = {address: [] for address in addresses}
    for address in addresses * _REPEATS:
        start = time.perf_counter()
        if b'class="card"' not in _fetch(address):
            raise SystemExit(f"{address} shows no add-on")
        times[address].append(time.perf_counter() - start)
    return [statistics.median(seconds) for seconds in times.values()]


_opener = build_opener(ProxyHandler({}))


def _fetch(address: str) -> bytes:
    with _opener.open(address) as response:
        return response.read()
