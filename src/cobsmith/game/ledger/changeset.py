"""The game's folders as they would be after some edits. Nothing is written until it is committed.

Planners put and remove files here in any order, and see the result of their own edits. The steps
of the transaction are then simply the differences from the disk.
"""

import os
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from cobsmith.diagnostics import Diagnostic, Location, Severity
from cobsmith.errors import CobsmithError
from cobsmith.files.digests import digest_of_file
from cobsmith.game.installation import Installation
from cobsmith.game.ledger.fingerprint import look_of, stamp_of
from cobsmith.game.ledger.plan import Action, Plan, Verb
from cobsmith.game.ledger.records import Fingerprint, Step
from cobsmith.game.ledger.store import Store
from cobsmith.game.ledger.transaction import Proposal, recover
from cobsmith.game.paths import name_key, names_in
from cobsmith.limits import DEFAULT_LIMITS, Limits
from cobsmith.rules.findings import Finding


class Content(NamedTuple):
    stamp: Fingerprint
    read: Callable[[], bytes]
    """Called again when the file is written, so that a plan holds no content in memory."""


class _Edit(NamedTuple):
    content: Content | None
    reason: str
    restores: bool = False


class ChangeSet:
    def __init__(self, installation: Installation, limits: Limits = DEFAULT_LIMITS) -> None:
        self.installation = installation
        self.limits = limits
        self.store = Store(installation)
        self.warnings: list[Diagnostic] = [*installation.warnings, *recover(installation)]
        self.refusals: list[Diagnostic] = []
        self.for_other_games: list[Path] = []
        self.clashes: list[Finding] = []
        self.findings: list[Finding] = []
        self.ledger = self.store.read_ledger()
        self.packages = dict(self.ledger.packages)
        """As the ledger will have them."""
        self._edits: dict[Path, _Edit] = {}
        self._remarks: dict[str, Action] = {}
        self._digests: dict[Path, str | None] = {}
        self._spellings: dict[Path, dict[str, list[str]]] = {}

    def content(self, name: str, read: Callable[[], bytes]) -> Content:
        return Content(stamp_of(name, read(), self.limits), read)

    def place(self, folder: Path, name: str) -> Path:
        """`name` in `folder`, spelt like the file that the game would take for it, if any."""
        if self.installation.case_sensitive:
            return folder / name
        if folder not in self._spellings:
            self._spellings[folder] = {}
            for present in names_in(folder):
                self._spellings[folder].setdefault(name_key(present), []).append(present)
        spellings = self._spellings[folder].setdefault(name_key(name), [name])
        return folder / (name if name in spellings else spellings[0])

    def names(self, folder: Path) -> list[str]:
        """What `folder` would hold."""
        names = dict.fromkeys(names_in(folder), True)
        edits = ((path, edit) for path, edit in self._edits.items() if path.parent == folder)
        names.update((path.name, edit.content is not None) for path, edit in edits)
        return [name for name, present in names.items() if present]

    def digest(self, path: Path) -> str | None:
        """Of what would be at `path`."""
        if edit := self._edits.get(path):
            return edit.content.stamp.digest if edit.content else None
        return self._on_disk(path)

    def holds(self, path: Path, stamp: Fingerprint | None) -> bool:
        """Whether `path` would hold this content, or for None, nothing."""
        digest = self.digest(path)
        if stamp is None or digest is None:
            return stamp is None and digest is None
        if digest == stamp.digest or stamp.look is None:
            return digest == stamp.digest
        pending = self._edits[path].content if self.changes(path) else None
        content = pending.read() if pending else path.read_bytes()
        return look_of(path.name, content, self.limits) == stamp.look

    def can_change(self, path: Path) -> bool:
        plain = not path.is_symlink() and (path.is_file() or not os.path.lexists(path))
        return plain and self.installation.may_change(path)

    def put(self, path: Path, content: Content, reason: str) -> None:
        self._edit(path, _Edit(content, reason))

    def remove(self, path: Path, reason: str) -> None:
        self._edit(path, _Edit(None, reason))

    def restore(self, path: Path, digest: str | None, reason: str) -> None:
        """Make `path` what it once was: a backup, or for None, nothing."""
        if digest is None:
            self.remove(path, reason)
        elif digest in (self._on_disk(path), digest_of_file(self.store.backup(digest))):
            content = Content(Fingerprint(digest), self.store.backup(digest).read_bytes)
            self._edit(path, _Edit(content, reason, restores=True))
        else:
            self.keep(path, "the backup of what was here before is missing or damaged")

    def keep(self, path: Path, reason: str) -> None:
        shown = self.installation.shown(path)
        self._remarks[shown] = Action(Verb.KEEP, shown, reason, path)

    def skip(self, shown: str, reason: str) -> None:
        self._remarks[shown] = Action(Verb.SKIP, shown, reason)

    def refuse(self, message: str, path: str, remedy: str) -> None:
        self.refusals.append(Diagnostic(message, Location(path), remedy, Severity.ERROR))

    def changes(self, path: Path) -> bool:
        """Whether `path` would differ from what is on disk."""
        return path in self._edits and self.digest(path) != self._on_disk(path)

    def plan(self, summary: str, *, is_undo: bool = False) -> Plan:
        edits = {p: e for p, e in self._edits.items() if self.changes(p)}
        steps = tuple(
            Step(path, self._on_disk(path), edit.content.stamp if edit.content else None)
            for path, edit in edits.items()
        )
        readers = {path: edit.content.read for path, edit in edits.items() if edit.content}
        proposal = Proposal(summary, self.ledger.revision, steps, readers, self.packages, is_undo)
        remarks = [action for action in self._remarks.values() if action.target not in edits]
        return Plan(
            installation=self.installation,
            summary=summary,
            actions=[*(self._action(path, edit) for path, edit in edits.items()), *remarks],
            refusals=self.refusals,
            for_other_games=self.for_other_games,
            clashes=self.clashes,
            findings=self.findings,
            warnings=self.warnings,
            proposal=proposal
            if steps or is_undo or self.packages != self.ledger.packages
            else None,
        )

    def _edit(self, path: Path, edit: _Edit) -> None:
        self.installation.require_changeable(path)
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
        return Action(verb, self.installation.shown(path), edit.reason, path)
