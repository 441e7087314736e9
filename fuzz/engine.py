"""Runs one target under atheris: `python -m fuzz.engine TARGET FINDS [LIBFUZZER ARGUMENT...]`.

libFuzzer stops at the first exception, which would hide every fault behind it. So an exception is
saved in the folder FINDS, under the name of the line that raised it, and fuzzing goes on.
"""

import sys
import traceback
from collections.abc import Callable
from functools import partial
from pathlib import Path

import atheris

_SOURCE = Path(__file__).resolve().parent.parent / "src"


def _try(run: Callable[[bytes], None], finds: Path, data: bytes) -> None:
    try:
        run(data)
    except Exception as error:
        find = finds / _name_of(error)
        if not find.exists() or len(data) < find.stat().st_size:
            find.write_bytes(data)


def _name_of(error: BaseException) -> str:
    cause = error.__cause__ or error
    frames = traceback.extract_tb(cause.__traceback__)
    ours = [frame for frame in frames if Path(frame.filename).is_relative_to(_SOURCE)] or frames
    return f"{type(cause).__name__}-{Path(ours[-1].filename).stem}-{ours[-1].lineno}"


def main() -> None:
    program, name, finds, *arguments = sys.argv
    # cobsmith imports much on first use, so this lasts for the whole run.
    with atheris.instrument_imports(include=["cobsmith"]):
        from fuzz.targets import TARGETS

        atheris.Setup([program, *arguments], partial(_try, TARGETS[name].run, Path(finds)))
        atheris.Fuzz()


if __name__ == "__main__":
    main()
