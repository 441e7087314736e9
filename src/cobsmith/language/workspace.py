"""The scripts that are open in an editor, and what is known of their add-ons.

Two threads share a workspace. The editor's thread sets texts and asks questions, and is answered
from the owners as they were last found, so it seldom waits. A second thread calls `refresh`, which
finds the owners again and checks them.
"""

import re
from collections.abc import Iterator
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, field
from os.path import realpath
from pathlib import Path
from threading import RLock

from cobsmith.diagnostics import Location
from cobsmith.errors import CobsmithError
from cobsmith.files.reading import as_if_saved, read_text
from cobsmith.language import rewrites
from cobsmith.language.document import Document
from cobsmith.language.findings import Mark, marks_of
from cobsmith.language.owners import Options, Owner, owner_of, variant_of_text
from cobsmith.language.rewrites import Rewrite
from cobsmith.language.scope import Scope
from cobsmith.memo import Memo

_DESCRIPTION = re.compile(r"(?i)\*(?:#|\**[ \t]*caos2)[^\r\n]*")
"""The comments that say what add-on a script makes."""


@dataclass
class _OpenFile:
    text: str
    owner: Owner | None = None
    owner_basis: object = None
    """What the owner was found from. While that is the same, so is the owner."""
    document: Document | None = None


@dataclass
class _Check:
    memo: Memo = field(default_factory=Memo)
    basis: object = None
    marks: dict[Path, list[Mark]] = field(default_factory=dict)


class Workspace:
    def __init__(self, options: Options) -> None:
        self._options = options
        self._open: dict[Path, _OpenFile] = {}
        """The file that was edited last comes first."""
        self._checks: dict[Path, _Check] = {}
        """By root."""
        self._disk_version = 0
        self._working = RLock()

    def set_text(self, path: Path, text: str) -> None:
        file = self._open.get(path) or _OpenFile(text)
        file.text = text
        self._open = {path: file} | self._open  # A new table, as `refresh` may be reading the old.

    def close(self, path: Path) -> None:
        self._open = {other: file for other, file in self._open.items() if other != path}

    def note_change_on_disk(self) -> None:
        self._disk_version += 1

    def document(self, path: Path) -> Document:
        if (file := self._open.get(path)) is None:
            raise CobsmithError("the editor has not opened this file", Location(str(path)))
        variant = self._owner(path).variant
        known = file.document
        if known is None or known.text is not file.text or known.variant is not variant:
            known = file.document = Document(file.text, variant, str(path), self._options.limits)
        return known

    def scope(self, path: Path) -> Scope:
        return self._owner(path).scope

    def other_documents(self, path: Path) -> list[Document]:
        """The other scripts of its add-on, as far as they can be read."""
        owner, limits, documents = self._owner(path), self._options.limits, []
        with self._unsaved():
            for other in owner.scripts[1:]:
                with suppress(CobsmithError, OSError):
                    text = read_text(other, limits)
                    documents.append(Document(text, owner.variant, str(other), limits))
        return documents

    def actions(self, path: Path, start: int, end: int) -> list[Rewrite]:
        """What can be done about the findings on the lines from `start` to `end`."""
        document, owner, found = self.document(path), self._owner(path), list[Rewrite]()
        start, end = document.line_start(start), document.source.line_end(end)
        for mark in self.marks(path):
            is_current = mark.at.source.text == document.text
            if is_current and mark.at.start <= end and mark.at.end >= start:
                with self._unsaved():
                    found += rewrites.fixes(mark, owner, self._options)
                found += rewrites.ignoring(mark)
        return found

    def rename(self, path: Path, offset: int, name: str) -> Rewrite:
        document, owner = self.document(path), self._owner(path)
        with self._unsaved():
            return rewrites.rename(document, offset, name, owner, self._options)

    def formatting(self, path: Path) -> Rewrite:
        return rewrites.formatting(self.document(path), path, self._options)

    def marks(self, path: Path) -> list[Mark]:
        """The findings in a file, as of the last `refresh`. Two add-ons may share a script."""
        marks = (m for check in [*self._checks.values()] for m in check.marks.get(path, ()))
        return list({(m.finding, m.at[1:]): m for m in marks}.values())

    def refresh(self) -> Iterator[Path]:
        """Check whatever has changed, and yield each file whose marks are to be shown anew."""
        files = self._open
        for path in files:
            with self._working:
                renewed = self._check(path, files)
            yield from renewed
        roots = {file.owner.root for file in files.values() if file.owner}
        for root in self._checks.keys() - roots:
            yield from self._checks.pop(root).marks

    def _check(self, path: Path, files: dict[Path, _OpenFile]) -> list[Path]:
        file, texts = files[path], {each: files[each].text for each in files}
        last = self._checks.get(file.owner.root) if file.owner else None
        owner = file.owner if file.owner_basis == self._owner_basis(texts[path]) else None
        if last and owner and last.basis == self._basis(owner, texts):
            return []
        memo = last.memo if last else Memo()
        with _as_if_saved(texts):
            owner = self._find_owner(path, file, texts[path])
        basis = self._basis(owner, texts)
        with memo.round(), _as_if_saved(texts):
            found = marks_of(owner, self._options)
            if not owner.is_source:  # The check has just told the game, so this costs nothing.
                file.owner = owner._replace(variant=variant_of_text(texts[path], self._options))
        spellings = {realpath(each): each for each in texts}
        marks = {spellings.get(realpath(each), each): found[each] for each in found}
        marks.setdefault(path, [])
        earlier = self._checks.get(owner.root, _Check()).marks
        self._checks[owner.root] = _Check(memo, basis, marks)
        return list(marks | earlier)

    def _basis(self, owner: Owner, texts: dict[Path, str]) -> object:
        """All that the findings depend on."""
        own = {*map(realpath, owner.scripts)}
        return self._disk_version, {p: text for p, text in texts.items() if realpath(p) in own}

    def _owner_basis(self, text: str) -> object:
        return self._disk_version, _DESCRIPTION.findall(text)

    def _find_owner(self, path: Path, file: _OpenFile, text: str) -> Owner:
        basis = self._owner_basis(text)
        if file.owner is None or file.owner_basis != basis:
            file.owner, file.owner_basis = owner_of(path, text, self._options), basis
        return file.owner

    def _owner(self, path: Path) -> Owner:
        file = self._open[path]
        if file.owner:
            return file.owner
        with self._working, self._unsaved():
            return self._find_owner(path, file, file.text)

    def _unsaved(self) -> AbstractContextManager[None]:
        return _as_if_saved({path: file.text for path, file in self._open.items()})


def _as_if_saved(texts: dict[Path, str]) -> AbstractContextManager[None]:
    return as_if_saved({path: text.encode("utf-8", "replace") for path, text in texts.items()})
