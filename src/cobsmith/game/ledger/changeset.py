"""The game's folders as they would be after some edits. Nothing is written until it is committed.

Planners put and remove files here in any order, and see the result of their own edits. The
transaction is then simply the differences from the disk.
"""

import os
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from cobsmith.diagnostics import Location
from cobsmith.errors import CobsmithError
from cobsmith.files.digests import digest_of, digest_of_file
from cobsmith.files.names import name_key, names_in
from cobsmith.game.installation import Installation
from cobsmith.game.ledger.fingerprint import Fingerprint, look_of
from cobsmith.game.ledger.plan import Action, Verb
from cobsmith.game.ledger.records import FileChange
from cobsmith.game.ledger.store import Store
from cobsmith.limits import Limits


class FileContent(NamedTuple):
    fingerprint: Fingerprint
    read: Callable[[], bytes]
    """Called again when the file is written, so that a plan holds no content in memory."""


class _Edit(NamedTuple):
    content: FileContent | None
    reason: str
    restores: bool = False


class ChangeSet:
    def __init__(self, installation: Installation, limits: Limits) -> None:
        self._installation = installation
        self._limits = limits
        self._store = Store(installation)
        self.unrestorable: list[Path] = []
        """The files that were to be restored from backups that are missing or damaged."""
        self._edits: dict[Path, _Edit] = {}
        self._remarks: dict[str, Action] = {}
        self._digests: dict[Path, str | None] = {}
        self._looks: dict[tuple[Path, str | None], str | None] = {}
        self._spellings: dict[Path, dict[str, list[str]]] = {}

    def content(self, name: str, read: Callable[[], bytes]) -> FileContent:
        data = read()
        return FileContent(Fingerprint(digest_of(data), look_of(name, data, self._limits)), read)

    def spelt(self, path: Path) -> Path:
        """`path`, with its name spelt like the file that the game would take for it, if any."""
        if self._installation.case_sensitive:
            return path
        folder, name = path.parent, path.name
        if folder not in self._spellings:
            self._spellings[folder] = {}
            for present in names_in(folder):
                self._spellings[folder].setdefault(name_key(present), []).append(present)
        spellings = self._spellings[folder].setdefault(name_key(name), [name])
        return path if name in spellings else folder / spellings[0]

    def names(self, folder: Path) -> list[str]:
        """What `folder` would hold."""
        names = dict.fromkeys(names_in(folder), True)
        edits = ((path, edit) for path, edit in self._edits.items() if path.parent == folder)
        names.update((path.name, edit.content is not None) for path, edit in edits)
        return [name for name, present in names.items() if present]

    def digest(self, path: Path) -> str | None:
        """The digest of what would be at `path`."""
        if edit := self._edits.get(path):
            return edit.content.fingerprint.digest if edit.content else None
        return self._on_disk(path)

    def holds(self, path: Path, fingerprint: Fingerprint | None) -> bool:
        """Whether `path` would hold this content, or for None, nothing."""
        digest = self.digest(path)
        if fingerprint is None or digest is None:
            return fingerprint is None and digest is None
        if digest == fingerprint.digest or fingerprint.look is None:
            return digest == fingerprint.digest
        return self.look(path) == fingerprint.look

    def look(self, path: Path) -> str | None:
        """The `Fingerprint.look` of the file that would be at `path`."""
        key = path, self.digest(path)
        if key not in self._looks:
            pending = self._edits[path].content if self.alters(path) else None
            content = pending.read() if pending else path.read_bytes()
            self._looks[key] = look_of(path.name, content, self._limits)
        return self._looks[key]

    def can_change(self, path: Path) -> bool:
        plain = not path.is_symlink() and (path.is_file() or not os.path.lexists(path))
        return plain and self._installation.may_change(path)

    def put(self, path: Path, content: FileContent, reason: str) -> None:
        self._edit(path, _Edit(content, reason))

    def remove(self, path: Path, reason: str) -> None:
        self._edit(path, _Edit(None, reason))

    def restore(self, path: Path, digest: str | None, reason: str) -> None:
        """Make `path` what it once was: a backup, or for None, nothing."""
        if digest is None:
            self.remove(path, reason)
        elif digest in (self._on_disk(path), digest_of_file(self._store.backup(digest))):
            content = FileContent(Fingerprint(digest), self._store.backup(digest).read_bytes)
            self._edit(path, _Edit(content, reason, restores=True))
        else:
            self.unrestorable.append(path)
            self.keep(path, "the backup of what was here before is missing or damaged")

    def keep(self, path: Path, reason: str) -> None:
        shown = self._installation.shown(path)
        self._remarks[shown] = Action(Verb.KEEP, shown, reason, path)

    def skip(self, shown: str, reason: str) -> None:
        self._remarks[shown] = Action(Verb.SKIP, shown, reason)

    def alters(self, path: Path) -> bool:
        """Whether `path` would differ from what is on disk."""
        return path in self._edits and self.digest(path) != self._on_disk(path)

    def differences(self) -> tuple[FileChange, ...]:
        return tuple(
            FileChange(
                path, self._on_disk(path), edit.content.fingerprint if edit.content else None
            )
            for path, edit in self._edits.items()
            if self.alters(path)
        )

    def readers(self) -> dict[Path, Callable[[], bytes]]:
        return {path: edit.content.read for path, edit in self._edits.items() if edit.content}

    def actions(self) -> list[Action]:
        """The differences in words, then the files that are kept or skipped."""
        edits = {path: edit for path, edit in self._edits.items() if self.alters(path)}
        remarks = [action for action in self._remarks.values() if action.target not in edits]
        return [*(self._action(path, edit) for path, edit in edits.items()), *remarks]

    def _edit(self, path: Path, edit: _Edit) -> None:
        self._installation.require_changeable(path)
        if not self.can_change(path):
            kind = "a symbolic link" if path.is_symlink() else "not an ordinary file"
            raise CobsmithError(
                f"this is {kind}, so cobsmith will not replace it",
                Location(str(path)),
                "move it out of the way",
            )
        self._edits[path] = edit

    def _on_disk(self, path: Path) -> str | None:
        if path not in self._digests:
            self._digests[path] = digest_of_file(path)
        return self._digests[path]

    def _action(self, path: Path, edit: _Edit) -> Action:
        if edit.content is None:
            verb = Verb.REMOVE
        elif edit.restores:
            verb = Verb.RESTORE
        else:
            verb = Verb.REPLACE if self._on_disk(path) else Verb.ADD
        return Action(verb, self._installation.shown(path), edit.reason, path)
