"""The `cobsmith` program.

Most commands are over in a tenth of a second. Looking for cycles among the objects that importing
makes, and once more at exit, would add 10 to 20% to that. So the garbage collector is off until
cli/main.py has imported the command. Only the program does this: the library leaves it alone.
"""

import gc
import io
import os
import sys

from cobsmith.concurrency.starting import COLLECT_AFTER


def main() -> None:
    gc.disable()
    gc.set_threshold(COLLECT_AFTER)
    # We do no linear algebra, but numpy's library for it would keep every core spinning at first.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        _run()
    # cli/main.py reports these too, but only once it has been imported.
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr)
        sys.exit(130)
    except MemoryError:
        print("error: there is not enough memory", file=sys.stderr)
        sys.exit(2)
    finally:
        gc.freeze()


def _run() -> None:
    from cobsmith.cli.main import cli

    if not sys.stdout or not sys.stderr:  # Closed, or under pythonw.
        nowhere = open(os.devnull, "w", encoding="utf-8")  # noqa: PTH123, SIM115
        sys.stdout, sys.stderr = sys.stdout or nowhere, sys.stderr or nowhere
    # A legacy Windows console cannot show every name; that must not end the run.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        cli(prog_name="cobsmith")
    finally:
        _drop_unwritable_output()


def _drop_unwritable_output() -> None:
    """The failure has been reported. Python would try again at exit, and change the status."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


if __name__ == "__main__":
    main()
