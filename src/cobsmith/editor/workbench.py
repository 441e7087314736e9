"""All the drafts of one studio: a folder with a file for each. The caller keeps threads apart."""

import secrets
from pathlib import Path
from typing import NamedTuple

from cobsmith.addon.load.companions import is_rcb
from cobsmith.addon.load.open import open_addon
from cobsmith.diagnostics import Diagnostic, Location
from cobsmith.editor.draft import Draft
from cobsmith.editor.session import EditSession, session_of
from cobsmith.editor.state import standing_of, state_of
from cobsmith.editor.store import Deed, DraftStore, Head
from cobsmith.errors import FAILURES, CobsmithError, as_error
from cobsmith.files.digests import digest_of
from cobsmith.files.names import split_suffix
from cobsmith.files.reading import read_bytes
from cobsmith.files.walk import is_clutter
from cobsmith.limits import Limits

_SUFFIX = ".sqlite3"
_TAKEN_IN = "taken into the editor"
_MOST_IN_MEMORY = 8


class Listed(NamedTuple):
    heads: dict[str, Head]
    """By key, with the latest change first."""
    problems: list[Diagnostic]
    """About drafts that cannot be read. Their files are left alone."""


class Workbench:
    def __init__(self, folder: Path, limits: Limits) -> None:
        self._folder = folder
        self._limits = limits
        self._open: dict[str, Draft] = {}
        self._not_taken_in: list[Diagnostic] = []

    def add(self, session: EditSession, key: str | None = None) -> str:
        key = key or secrets.token_hex(6)
        self._folder.mkdir(parents=True, exist_ok=True)
        self._store(key).write(0, 0, standing_of(session), (Deed("opening"), state_of(session)))
        return key

    def get(self, key: str) -> Draft:
        """The file is asked each time, since a second studio may have changed or closed it."""
        if (head := self._head(key)) is None:
            raise CobsmithError("this is no longer open in the editor")
        draft = self._open.pop(key, None)
        if draft is None or draft.revision != head.revision:
            draft = Draft(self._store(key), head, self._limits)
        self._open = dict([*self._open.items(), (key, draft)][-_MOST_IN_MEMORY:])
        return draft

    def close(self, key: str) -> None:
        self._open.pop(key, None)
        self._store(key).delete()

    def listed(self) -> Listed:
        heads, problems = {}, list(self._not_taken_in)
        for path in self._folder.glob(f"*{_SUFFIX}"):
            try:
                if head := self._head(path.stem):
                    heads[path.stem] = head
            except FAILURES as error:
                problems += as_error(error, str(path)).diagnostics
        return Listed(dict(sorted(heads.items(), key=lambda pair: -pair[1].changed_at)), problems)

    def unsaved_work_on(self, session: EditSession) -> dict[str, Head]:
        """The unsaved drafts of what `session` has just opened.

        A draft from `take_in` knows no folder, so it is matched by its file's name.
        """
        paths = (session.addon.path, session.addon.file_name)
        return {
            key: head
            for key, head in self.listed().heads.items()
            if head.standing.unsaved and head.standing.path in paths
        }

    def resume_or_add(self, session: EditSession) -> str:
        """Return to a draft that is the same as `session`, rather than list the add-on twice."""
        new = standing_of(session)
        for key, head in self.listed().heads.items():
            if head.standing._replace(on_disk=None) == new._replace(on_disk=None):
                return key
        return self.add(session)

    def take_in(self, rescued: Path) -> None:
        """Make drafts of what the first release copied to `rescued` as it closed.

        Each copy is `DATE RANDOM/STEM/STEM.EXT`, with any RCB and loose files beside it. It stays
        there, with a note that keeps it from coming back once its draft is closed.
        """
        for folder in sorted(path for path in rescued.glob("*/*") if path.is_dir()):
            note = folder.with_name(f"{folder.name} - {_TAKEN_IN}")
            key = digest_of(bytes(folder.relative_to(rescued)))[:12]
            try:
                if not note.exists():
                    if self._head(key) is None:
                        self.add(self._rescued(folder), key)
                    note.touch()
            except (CobsmithError, OSError) as error:
                self._not_taken_in += as_error(error, str(folder)).diagnostics

    def _rescued(self, folder: Path) -> EditSession:
        def rank(file: Path) -> tuple[bool, ...]:
            """The add-on comes first. A C1 sprite may have the stem of its COB."""
            stem, suffix = split_suffix(file.name)
            return stem != folder.name, suffix.lower() != ".cob"

        files = sorted((file for file in folder.iterdir() if not is_clutter(file.name)), key=rank)
        if not files:
            raise CobsmithError("this folder of unsaved work is empty", Location(str(folder)))
        addon = open_addon(files[0], limits=self._limits)
        for loose in files[1:]:
            if addon.takes_rcb and not is_rcb(loose.name):
                addon.add_asset(loose.name, read_bytes(loose, self._limits))
        addon.path = files[0].name
        session = session_of(addon)
        session.saved = None
        for form in session.forms:
            # The ticks were not kept. If the remover equals the derived remover, they were set.
            if form.remover.typed and not form.loses_remover:
                form.follow(remover=True, dependencies=not form.lost_dependencies)
        return session

    def _store(self, key: str) -> DraftStore:
        return DraftStore(self._folder / f"{key}{_SUFFIX}")

    def _head(self, key: str) -> Head | None:
        store = self._store(key)
        is_there = key.isalnum() and len(key) < 64 and store.path.is_file()
        return store.head() if is_there else None
