"""Runs one target under atheris: `python -m fuzz.engine TARGET FINDS WATCHED [ARGUMENT...]`.

libFuzzer stops at the first exception, which would hide every fault behind it. So an exception is
saved in the folder FINDS, under the name of the line that raised it, and fuzzing goes on.
WATCHED is the target's `watched`, with commas. It is needed before the targets can be imported.
"""

import sys
import traceback
from collections.abc import Callable
from functools import partial
from pathlib import Path

import atheris
from atheris.import_hook import HookManager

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


def _unwatched(watched: list[str]) -> set[str]:
    """atheris includes only whole packages, but excludes single modules."""
    prefixes = tuple(f"cobsmith.{name}." for name in watched)
    paths = (path.relative_to(_SOURCE).with_suffix("") for path in _SOURCE.rglob("*.py"))
    modules = (".".join(path.parts).removesuffix(".__init__") for path in paths)
    return {module for module in modules if not f"{module}.".startswith(prefixes)}


def main() -> None:
    program, name, finds, watched, *arguments = sys.argv
    unwatched = _unwatched(watched.split(",")) if watched else set()
    # cobsmith imports much on first use, so this lasts for the whole run.
    # `atheris.instrument_imports` would always trace comparisons, which is slow.
    with HookManager(
        {"cobsmith"}, unwatched, enable_loader_override=True, trace_dataflow=not watched
    ):
        from fuzz.targets import TARGETS

        atheris.Setup([program, *arguments], partial(_try, TARGETS[name].run, Path(finds)))
        atheris.Fuzz()


if __name__ == "__main__":
    main()
