"""The record of a folder's transaction, from which any later run can reverse it or tidy up.

docs/limits-and-safety.md describes the files. A journal may have come in a stranger's download,
so it is not believed: it leads out of its folder only to temporary files that really are there.
"""

import json
import os
import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import count, takewhile
from pathlib import Path
from typing import Any, NamedTuple

from cobsmith.diagnostics import Diagnostic, Location, Severity
from cobsmith.errors import CobsmithError, FormatError, as_error
from cobsmith.files.swaps import Swap, delete, move, new_file, swap_back, sync_folders
from cobsmith.files.temporary import JOURNAL_FOLDER, TEMPORARY_SUFFIX

FORMAT = 1
_ACCEPT = f"delete the folder {JOURNAL_FOLDER} to keep the files as they are now"
_BY_HAND = (
    f"rename each hidden file old.ID.NAME{TEMPORARY_SUFFIX} back to its NAME, "
    f"and then delete the folder {JOURNAL_FOLDER}"
)


class Step(NamedTuple):
    """One file or folder of a round."""

    path: Path
    replaces: bool
    """Whether something was at `path`."""
    writes: bool
    """Whether something is to be at `path`."""
    source: Path | None = None
    """What is renamed to `path`. None if the content is written under a temporary name."""
    digest: str | None = None


class Round(NamedTuple):
    """Steps that are swapped in together. A later round may build on what an earlier one did."""

    id: str
    steps: Sequence[Step]
    new_folders: Sequence[Path]
    """Parents first."""

    @property
    def swaps(self) -> list[Swap]:
        return [self._swap(number, step) for number, step in enumerate(self.steps)]

    def _swap(self, number: int, step: Step) -> Swap:
        # The name is there for a person who has to do without the journal.
        ending = f"{self.id}-{number}.{step.path.name[-48:]}{TEMPORARY_SUFFIX}"
        staged = step.source or step.path.with_name(f".new.{ending}")
        aside = step.path.with_name(f".old.{ending}")
        return Swap(
            step.path,
            staged if step.writes else None,
            aside if step.replaces else None,
            step.digest,
        )

    @property
    def temporary_files(self) -> list[Path]:
        pairs = zip(self.steps, self.swaps, strict=True)
        files = ((None if step.source else swap.staged, swap.aside) for step, swap in pairs)
        return [file for pair in files for file in pair if file]


def _after(rounds: Sequence[Round], file: Path) -> Path:
    """Where `file` is once `rounds` have renamed the folders above it."""
    for current in rounds:
        for step in current.steps:
            if step.writes and step.source and file.is_relative_to(step.source):
                file = step.path / file.relative_to(step.source)
    return file


def _discard(current: Round) -> None:
    for file in current.temporary_files:
        delete(file)
    for folder in reversed(current.new_folders):
        with suppress(OSError):  # It is not empty, or was never made.
            folder.rmdir()


class Journal:
    """Only the holder of the folder's lock may use it."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder / JOURNAL_FOLDER
        self._home = folder
        self._real_home = folder.resolve()
        self._done = self.folder / "done"

    def record_staging(self, number: int, current: Round) -> None:
        self._write(self._file(number, "staging"), current)

    def record_swapping(self, number: int, current: Round) -> None:
        self._write(self._file(number, "swapping"), current)

    def record_done(self) -> None:
        """This is the moment at which the change has happened."""
        self._done.mkdir()
        sync_folders([self.folder])

    @property
    def is_done(self) -> bool:
        return self._done.exists()

    def recover(self) -> list[Diagnostic]:
        """Clear up what an earlier run left, and say what came of it."""
        if not os.path.lexists(self.folder):
            return []
        if self.folder.is_symlink() or not self.folder.is_dir():
            message = "cobsmith needs this name for a folder of its own"
            raise CobsmithError(message, Location(str(self.folder)), "delete it or rename it")
        outcome = "it has now been finished" if self.is_done else "nothing of it remains"
        try:
            warnings = self.clear_up()
        except OSError as error:
            cause = as_error(error).diagnostics[0].message
            message = f"a change was cut short, and cannot be cleared up yet: {cause}"
            remedy = "close what uses these files, check that you may write here, and run again"
            raise CobsmithError(message, Location(str(self._home)), remedy) from error
        message = f"an earlier change was cut short; {outcome}"
        return [Diagnostic(message, Location(str(self._home)), severity=Severity.NOTE), *warnings]

    def clear_up(self) -> list[Diagnostic]:
        """Go back unless the change is done. Then delete the temporary files and the journal."""
        numbers = list(takewhile(lambda n: self._file(n, "staging").exists(), count(1)))
        rounds = [self._read(self._file(number, "staging")) for number in numbers]
        is_done, warnings = self.is_done, []
        if is_done:
            for number, current in enumerate(rounds, 1):
                for file in current.temporary_files:
                    delete(_after(rounds[number:], file))
        for number in reversed(numbers):
            swapping = self._file(number, "swapping")
            if swapping.exists() and not is_done:
                warnings += self._go_back(self._read(swapping))
            delete(swapping)
            if not is_done:
                _discard(rounds[number - 1])
            self._file(number, "staging").unlink()
        delete(self.folder)
        return warnings

    def _go_back(self, current: Round) -> list[Diagnostic]:
        swaps = current.swaps
        if lost := next((swap for swap in swaps if swap.has_lost_original), None):
            message = "an earlier change was cut short, and the original of this file has gone"
            raise CobsmithError(message, Location(str(lost.path)), _ACCEPT)
        return swap_back(swaps, current.id)

    def _file(self, number: int, state: str) -> Path:
        return self.folder / f"{number}-{state}.json"

    def _write(self, file: Path, current: Round) -> None:
        document = {
            "format": FORMAT,
            "id": current.id,
            "steps": [step._asdict() for step in current.steps],
            "new_folders": current.new_folders,
        }
        self.folder.mkdir(exist_ok=True)
        temporary = file.with_suffix(TEMPORARY_SUFFIX)
        with new_file(temporary) as stream:
            stream.write(json.dumps(document, indent=1, default=self._stored).encode())
        move(temporary, file)
        sync_folders([self.folder, self._home])

    def _stored(self, path: Path) -> str:
        """Relative, so that the folder can be moved or copied before the next run."""
        real = path.parent.resolve() / path.name
        is_inside = real.is_relative_to(self._real_home)
        return (real.relative_to(self._real_home) if is_inside else real).as_posix()

    def _read(self, file: Path) -> Round:
        at = Location(str(file))
        try:
            document = json.loads(file.read_bytes() if file.is_file() else b"")
            if document["format"] > FORMAT:
                message = f"this journal is in format {document['format']}, from a newer cobsmith"
                raise FormatError(message, at, "upgrade cobsmith")
            if not re.fullmatch("[0-9a-f]{1,16}", document["id"]):
                raise ValueError(document["id"])
            folders = filter(self._is_inside, map(self._path, document["new_folders"]))
            stated = Round(document["id"], list(map(self._step, document["steps"])), list(folders))
            steps = list(map(self._believed, stated.steps, stated.swaps))
        except (ValueError, TypeError, KeyError, RuntimeError):
            message = "an earlier change was cut short, and this record of it is damaged"
            raise FormatError(message, at, _BY_HAND) from None
        return stated._replace(steps=steps)

    def _step(self, entry: dict[str, Any]) -> Step:
        step = Step(**entry)
        source = None if entry["source"] is None else self._path(entry["source"])
        return step._replace(path=self._path(entry["path"]), source=source)

    def _believed(self, step: Step, swap: Swap) -> Step:
        """A linked file may lie outside the folder. Its temporary file is the proof of that."""
        if self._is_inside(step.path) and (step.source is None or self._is_inside(step.source)):
            return step
        proofs = [] if step.source else [swap.staged, swap.aside]
        if any(proof and os.path.lexists(proof) for proof in proofs):
            return step
        return step._replace(replaces=False, writes=False)

    def _path(self, text: str) -> Path:
        path = self._home / text
        if "\0" in text or Path(text).name in ("", ".."):
            raise ValueError(text)
        return path

    def _is_inside(self, path: Path) -> bool:
        return path.parent.resolve().is_relative_to(self._real_home)
