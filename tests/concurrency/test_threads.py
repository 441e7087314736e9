import threading

import pytest

from cobsmith.concurrency.threads import map_on_threads
from cobsmith.limits import GIB, MIB


def test_results_come_in_order():
    assert list(map_on_threads(str, range(100), lambda _: MIB)) == [str(n) for n in range(100)]


@pytest.mark.parametrize("sizes", [[0, GIB, 0], [MIB, 1, 1, MIB], [9_000] * 999, [GIB, 0, 0]])
def test_each_item_is_done_once_however_the_sizes_fall_into_batches(sizes):
    done = []
    numbers = range(len(sizes))
    results = map_on_threads(lambda n: done.append(n) or n, numbers, sizes.__getitem__)
    assert list(results) == sorted(done) == list(numbers)


def test_an_item_over_the_budget_runs_alone():
    started = []
    for done in map_on_threads(lambda n: started.append(n) or n, range(5), lambda _: GIB):
        assert started[-1] == done


@pytest.mark.parametrize(
    ("sizes", "nested"),
    [([MIB] * 4, [False] * 4), ([9 * MIB, MIB], [True, False]), ([GIB] * 4, [True] * 4)],
)
def test_work_gets_threads_of_its_own_only_if_cores_would_be_idle(monkeypatch, sizes, nested):
    def uses_other_threads(_):
        threads = map_on_threads(lambda _: threading.get_ident(), range(2), lambda _: MIB)
        return set(threads) != {threading.get_ident()}

    monkeypatch.setattr("os.cpu_count", lambda: 2)
    assert list(map_on_threads(uses_other_threads, sizes, lambda size: size)) == nested


def test_a_failure_is_raised_and_leaves_no_thread():
    before = set(threading.enumerate())
    with pytest.raises(ZeroDivisionError):
        list(map_on_threads(lambda n: 1 / n, range(100), lambda _: MIB))
    assert set(threading.enumerate()) <= before
