"""Building again whenever a source changes.

The inputs are known only after a build that worked. So any new file starts a build, and so does any
change while the source is broken. Such a build is reported only if its outcome is different.
"""

import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

import watchfiles

from cobsmith.errors import CobsmithError, as_error
from cobsmith.files.digests import digest_of_file
from cobsmith.files.receipt import RECEIPT
from cobsmith.files.temporary import TEMPORARY_SUFFIX
from cobsmith.operations.build.build import Built

Outcome = Built | CobsmithError

_Stamps = dict[Path, tuple[int, int]]
_TICK_MS = 250
_NEVER_INPUTS = (TEMPORARY_SUFFIX, RECEIPT, ".bak", "~")


def watch(
    source: Path, build: Callable[[], Built], stop: threading.Event | None = None
) -> Iterator[Outcome]:
    """The outcome of a first build, and of a build after each change, until `stop` is set."""
    source.stat()
    ticks = watchfiles.watch(
        source.resolve() if source.is_dir() else source.parent.resolve(),
        watch_filter=_may_matter,
        stop_event=stop,
        rust_timeout=_TICK_MS,
        yield_on_timeout=True,
        ignore_permission_denied=True,
    )
    inputs = set() if source.is_dir() else {source.resolve()}
    outputs: set[Path] = set()
    stamps: _Stamps | None = None
    last, failed = "", False
    # The first build waits for the first tick, so no change can slip in before watching starts.
    for changes in ticks:
        now = _stamps(inputs)
        suspects = {Path(n) for kind, n in changes if failed or kind is watchfiles.Change.added}
        edited = now != stamps
        if not edited and suspects <= outputs:
            continue
        outcome = _attempt(build)
        failed = not isinstance(outcome, Built)
        if isinstance(outcome, Built):
            inputs = {file.resolve() for file in outcome.inputs}
            outputs = {path for f in outcome.files for path in (f.resolve(), *f.resolve().parents)}
        # What changed during the build must still count as changed.
        stamps = {path: now.get(path, stamp) for path, stamp in _stamps(inputs).items()}
        previous, last = last, _fingerprint(outcome)
        if edited or last != previous:
            yield outcome


def _may_matter(_: watchfiles.Change, name: str) -> bool:
    return not name.endswith(_NEVER_INPUTS) and ".git" not in Path(name).parts


def _attempt(build: Callable[[], Built]) -> Outcome:
    try:
        return build()
    except (CobsmithError, OSError) as error:  # An editor may be in the middle of saving.
        return as_error(error)


def _stamps(inputs: Iterable[Path]) -> _Stamps:
    """Inputs can lie outside the folder that is watched, so they are looked at on each tick."""
    stamps = {}
    for path in inputs:
        with suppress(OSError):
            for file in path.iterdir() if path.is_dir() else [path]:
                status = file.stat()
                stamps[file] = (status.st_mtime_ns, status.st_size)
    return stamps


def _fingerprint(outcome: Outcome) -> str:
    """Equal for two outcomes that the user could not tell apart."""
    if isinstance(outcome, CobsmithError):
        return str(outcome)
    return repr([*outcome.warnings, *map(digest_of_file, outcome.files)])
