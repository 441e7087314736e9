import itertools
import os
import pickle
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import pytest

from cobsmith.concurrency import processes, starting
from cobsmith.concurrency.processes import map_in_order
from cobsmith.errors import CobsmithError


def process_id(_):
    print("a stray line")
    return os.getpid()


def refuse_three(number):
    if number == 3:
        raise CobsmithError("not three", remedy="try four")
    return number


def meet(folder, parent, job):
    """The parent's jobs are slow until a worker has done a job, however late that starts."""
    if os.getpid() != parent:
        (folder / "met").touch()
    elif not (folder / "met").exists():
        time.sleep(0.05)
    return job, os.getpid()


@pytest.fixture
def slow(monkeypatch):
    """Every job seems to take a second, and there are two further cores."""
    clock = SimpleNamespace(perf_counter=itertools.count().__next__)
    monkeypatch.setattr(processes, "time", clock)
    monkeypatch.setattr(processes, "_useful_workers", lambda jobs: 2)


@pytest.fixture
def started(monkeypatch):
    """Every process that the test starts."""
    children, popen = [], subprocess.Popen

    def record(*arguments, **options):
        children.append(popen(*arguments, **options))
        return children[-1]

    monkeypatch.setattr(subprocess, "Popen", record)
    return children


@pytest.mark.parametrize("workers", [0, 2])
def test_results_come_in_order_with_progress(workers):
    steps = []
    results = map_in_order(str, range(50), lambda *step: steps.append(step), workers=workers)
    assert list(results) == [str(number) for number in range(50)]
    assert steps == [(done, 50) for done in range(51)]


@pytest.mark.parametrize(("seconds_each", "workers"), [(0.001, 0), (0.1, 2)])
def test_only_a_slow_job_is_shared_out(monkeypatch, started, seconds_each, workers):
    clock = SimpleNamespace(perf_counter=itertools.count(0, seconds_each).__next__)
    monkeypatch.setattr(processes, "time", clock)
    monkeypatch.setattr(processes, "_useful_workers", lambda jobs: 2)
    ids = list(map_in_order(process_id, range(40)))
    assert (len(ids), ids[0], len(started)) == (40, os.getpid(), workers)


def test_this_process_works_beside_the_workers(slow, tmp_path):
    meeting = partial(meet, tmp_path, os.getpid())
    jobs, ids = zip(*map_in_order(meeting, range(1000)), strict=True)
    assert jobs == tuple(range(1000))
    assert os.getpid() in ids[1:] and len(set(ids)) > 1


def test_a_job_does_not_wait_for_workers_that_are_slow_to_start(slow, monkeypatch, started):
    stuck = [starting.worker_command()[0], "-c", "import sys; sys.stdin.buffer.read()"]
    monkeypatch.setattr(processes, "worker_command", lambda: stuck)
    assert list(map_in_order(abs, range(-50, 0))) == list(range(50, 0, -1))
    assert [process.poll() is None for process in started] == [False, False]


def test_batches_and_answers_may_be_larger_than_a_pipe():
    jobs = [bytes([number]) * 300_000 for number in range(6)]
    assert list(map_in_order(bytes, jobs, workers=1)) == jobs


@pytest.mark.parametrize("workers", [None, 2])
def test_an_error_arrives_in_its_turn(slow, workers):
    results = map_in_order(refuse_three, range(9), workers=workers)
    assert list(itertools.islice(results, 3)) == [0, 1, 2]
    with pytest.raises(CobsmithError, match="try four"):
        next(results)


def test_an_interruption_ends_the_workers_and_leaves_the_rest_undone(tmp_path, started):
    def interrupt(done, total):
        if done:
            raise KeyboardInterrupt

    files = [tmp_path / str(number) for number in range(100)]
    with pytest.raises(KeyboardInterrupt):
        list(map_in_order(Path.touch, files, interrupt, workers=2))
    assert [process.poll() is None for process in started] == [False, False]
    assert len(list(tmp_path.iterdir())) <= 20


def test_a_worker_that_dies_is_an_error():
    with pytest.raises(CobsmithError, match="ended unexpectedly"):
        list(map_in_order(os._exit, [1], workers=1))


def test_a_thread_can_start_workers():
    with ThreadPoolExecutor() as threads:
        assert threads.submit(list, map_in_order(abs, [-1, -2], workers=1)).result() == [1, 2]


def test_a_script_needs_no_main_guard(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "from cobsmith.concurrency.processes import map_in_order\n"
        "print(sum(map_in_order(abs, [-1, -2], workers=2)))\n",
        encoding="utf-8",
    )
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, check=True)
    assert (done.stdout, done.stderr) == ("3\n", "")


def test_a_worker_imports_nothing_from_the_current_folder(tmp_path, monkeypatch):
    for name in ("pickle", "cobsmith"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit(1)\n", encoding="utf-8")
    monkeypatch.setattr(sys, "path", [os.fspath(Path(entry).absolute()) for entry in sys.path])
    monkeypatch.chdir(tmp_path)
    assert list(map_in_order(abs, [-1], workers=1)) == [1]


def test_no_worker_outlives_a_parent_that_is_killed():
    program = (
        "import os\n"
        "from cobsmith.concurrency.processes import map_in_order\n"
        "for result in map_in_order(abs, range(-7, 100), workers=2):\n"
        "    os._exit(result)\n"
    )
    # The workers share the parent's standard error, so it closes only when all have ended.
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, timeout=60)
    assert (done.returncode, done.stderr) == (7, b"")


def test_a_worker_ends_quietly_at_a_closed_pipe_as_windows_reports_it():
    program = (
        "import errno\n"
        "from cobsmith.concurrency import workers\n"
        "def closed(*_): raise OSError(errno.EINVAL, 'Invalid argument')\n"
        "workers._send = closed\n"
        "workers.serve()\n"
    )
    batch = pickle.dumps((abs, [-7]))
    done = subprocess.run([sys.executable, "-c", program], input=batch, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.parametrize(("platform", "program"), [("win32", "real"), ("linux", "launcher")])
def test_on_windows_a_worker_is_not_started_through_a_launcher(monkeypatch, platform, program):
    system = SimpleNamespace(
        platform=platform, executable="launcher", _base_executable="real", path=[]
    )
    monkeypatch.setattr(starting, "sys", system)
    assert starting.worker_command()[0] == program


def test_somebody_elses_frozen_program_works_without_workers(monkeypatch, started):
    clock = SimpleNamespace(perf_counter=itertools.count().__next__)
    monkeypatch.setattr(processes, "time", clock)
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    assert list(map_in_order(abs, range(-9, 0))) == list(range(9, 0, -1))
    assert list(map_in_order(abs, [-1], workers=2)) == [1]
    assert not started


def test_our_frozen_program_is_its_own_worker(monkeypatch):
    monkeypatch.setattr(starting, "_program_serves", False)
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    starting.serve_if_asked()
    _, *arguments = starting.worker_command()
    program = f"from {starting.__name__} import serve_if_asked; serve_if_asked(); print('main')"
    command = [sys.executable, "-c", program, *arguments]
    done = subprocess.run(command, input=pickle.dumps((abs, [-1, -2])), capture_output=True)
    assert pickle.loads(done.stdout).results == [1, 2]
    assert b"main" not in done.stdout + done.stderr
