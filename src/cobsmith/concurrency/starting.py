"""How a worker process is started: by an interpreter, or by a frozen program that acts as one."""

import gc
import sys

WORKER_ARGUMENT = ":worker"
"""No command has this name, and on Windows no file can."""
COLLECT_AFTER = 30_000
"""New objects between collections. At Python's 700, a long script's tree is searched repeatedly."""
_SERVE = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import work; work()"

_program_serves = False


def serve_if_asked() -> None:
    """A frozen program calls this first. In a worker, it does the work and never returns."""
    global _program_serves
    _program_serves = True
    if sys.argv[1:] == [WORKER_ARGUMENT]:
        work()
        sys.exit()


def work() -> None:
    """A worker's main function."""
    gc.set_threshold(COLLECT_AFTER)
    from cobsmith.concurrency.workers import serve

    serve()


def worker_command() -> list[str]:
    """Empty where no worker can be started."""
    if _program_serves:
        return [sys.executable, WORKER_ARGUMENT]
    # Somebody else's frozen program would run its own main function again.
    if not sys.executable or getattr(sys, "frozen", False):
        return []
    # -P keeps the current folder off the import path.
    return [_interpreter(), "-P", "-c", _SERVE, *map(str, sys.path)]


def _interpreter() -> str:
    """On Windows, a virtual environment's python.exe only launches the real one.

    Killed in the act, it would leave a child that never runs, and that holds our pipes for ever.
    """
    real: str = getattr(sys, "_base_executable", sys.executable)
    return real if sys.platform == "win32" else sys.executable
