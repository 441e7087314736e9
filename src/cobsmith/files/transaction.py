"""Changing the files of a folder so that a failure or a kill leaves all changed, or no file.

    with transaction(project) as change:
        change.write({project / "toy.cos": new_text, project / "old.cos": None})

The folder is locked for the whole block, so what is read there is still so when it is written.
Each call takes effect at once, for the rest of the block to read, and is recorded in the journal
first. Nothing is final until the block ends.
"""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from cobsmith.diagnostics import Location
from cobsmith.errors import OverwriteError
from cobsmith.files.journal import Journal, Round, Step
from cobsmith.files.lock import locked
from cobsmith.files.swaps import blamed_on, digest_of_entry, new_file, swap_in, sync_folders

Content = bytes | Iterable[bytes]


class Transaction:
    def __init__(self, journal: Journal) -> None:
        self.notes = journal.recover()
        """What to tell the user of an earlier change that was cut short."""
        self._journal = journal
        self._rounds = 0

    def write(self, contents: Mapping[Path, Content | None]) -> None:
        """Add or replace files. A content of None removes the file."""
        steps = []
        for path, content in contents.items():
            refuse_folder(path)
            steps.append(Step(path, replaces=os.path.lexists(path), writes=content is not None))
        current = self._begin(steps)
        for number, swap in enumerate(current.swaps):
            content = contents[swap.path]
            if swap.staged and content is not None:
                with blamed_on(swap.path), new_file(swap.staged, like=swap.path) as stream:
                    stream.writelines([content] if isinstance(content, bytes) else content)
                steps[number] = steps[number]._replace(digest=digest_of_entry(swap.staged))
        self._swap(current._replace(steps=steps))

    def rename(self, names: Mapping[Path, Path]) -> None:
        """Give files or folders new paths in the transaction's folder. Each path must be free."""
        taken = set()
        for new in names.values():
            if new in taken or os.path.lexists(new):
                raise OverwriteError("this already exists", Location(str(new)))
            taken.add(new)
        steps = [Step(new, replaces=False, writes=True, source=old) for old, new in names.items()]
        self._swap(self._begin(steps))

    def scratch_folder(self) -> Path:
        """An empty folder in which to prepare entries for `move_in`. It goes with the journal."""
        folder = self._journal.folder / f"{self._rounds + 1}-scratch"
        folder.mkdir(parents=True)
        return folder

    def move_in(self, places: Mapping[Path, Path]) -> None:
        """Move files or folders from the scratch folder, each over whatever is in its place."""
        steps = [
            Step(place, os.path.lexists(place), True, entry, digest_of_entry(entry))
            for entry, place in places.items()
        ]
        self._swap(self._begin(steps))

    def _begin(self, steps: list[Step]) -> Round:
        parents = {parent for step in steps if step.writes for parent in step.path.parents}
        current = Round(os.urandom(4).hex(), steps, sorted(p for p in parents if not p.exists()))
        self._rounds += 1
        self._journal.record_staging(self._rounds, current)
        for folder in current.new_folders:
            folder.mkdir()
        return current

    def _swap(self, current: Round) -> None:
        swaps = current.swaps
        sync_folders({swap.staged.parent for swap in swaps if swap.staged})
        self._journal.record_swapping(self._rounds, current)
        swap_in(swaps)


@contextmanager
def transaction(folder: Path) -> Iterator[Transaction]:
    """Lock `folder`, which must exist. An exception that leaves the block reverses every change."""
    journal = Journal(folder)
    with locked(folder), blamed_on(folder):
        change = Transaction(journal)
        try:
            yield change
            if journal.folder.exists():
                journal.record_done()
        except BaseException:
            journal.recover()
            raise
        with suppress(OSError):  # The change stands, and the next run will tidy up.
            journal.clear_up()


def refuse_folder(file: Path) -> None:
    """Raise if a folder is where `file` is to be."""
    if file.is_dir():
        raise OverwriteError("this is a folder", Location(str(file)), "name a file to write")
