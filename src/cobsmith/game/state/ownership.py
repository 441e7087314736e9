"""Who has a claim on each file, and what becomes of a file when a package gives up its claim."""

from collections.abc import Iterable
from pathlib import Path

from cobsmith.addon.addon import AddOn
from cobsmith.game.ledger.changeset import ChangeSet
from cobsmith.game.ledger.records import FileRole, OwnedFile, Package
from cobsmith.game.paths import name_key
from cobsmith.game.state.packed_files import needs
from cobsmith.game.state.scan import InstalledAddOn

FileKey = tuple[Path, str]


def file_key(path: Path) -> FileKey:
    return path.parent, name_key(path.name)


class Owners:
    """The packages of a draft, indexed by file. Add packages and claims through here."""

    def __init__(self, draft: ChangeSet) -> None:
        self.draft = draft
        self._numbers: dict[FileKey, set[int]] = {}
        self._last_number = max(draft.packages, default=0)
        for number, package in list(draft.packages.items()):
            self.store(number, package)

    def add(self, package: Package) -> int:
        self._last_number += 1
        self.store(self._last_number, package)
        return self._last_number

    def store(self, number: int, package: Package) -> None:
        self.draft.packages[number] = package
        for claim in package.claims:
            self._numbers.setdefault(file_key(claim.path), set()).add(number)

    def reset(self, packages: dict[int, Package]) -> None:
        """Go back to the packages of an earlier moment."""
        self.draft.packages = packages

    def claims_on(self, path: Path) -> list[tuple[int, OwnedFile]]:
        """Oldest first."""
        key, packages = file_key(path), self.draft.packages
        numbers = sorted(n for n in self._numbers.get(key, ()) if n in packages)
        return [(n, c) for n in numbers for c in packages[n].claims if file_key(c.path) == key]

    def holders(self, path: Path) -> list[Package]:
        """The packages whose content is what `path` holds."""
        claims = self.claims_on(path)
        numbers = [n for n, claim in claims if claim.stamp and self.draft.holds(path, claim.stamp)]
        return [self.draft.packages[number] for number in numbers]

    def package_of(self, path: Path) -> int | None:
        """The package that installed the add-on file at `path`."""
        claims = reversed(self.claims_on(path))
        return next(
            (n for n, claim in claims if claim.role is FileRole.ADDON and claim.stamp), None
        )

    def is_gone(self, package: Package) -> bool:
        """Whether its add-on has been uninstalled, or deleted by hand."""
        main = package.main_claim
        return package.uninstalled if main is None else not self.draft.digest(self.spelt(main.path))

    def spelt(self, path: Path) -> Path:
        return self.draft.place(path.parent, path.name)

    def grant(self, number: int, claim: OwnedFile) -> None:
        package = self.draft.packages[number]
        self.store(number, package._replace(claims=(*package.claims, claim)))

    def amend(self, number: int, old: OwnedFile, new: OwnedFile | None) -> None:
        package = self.draft.packages[number]
        claims = (new if claim == old else claim for claim in package.claims)
        self.store(number, package._replace(claims=tuple(filter(None, claims))))

    def original(self, path: Path, further: Iterable[OwnedFile] = ()) -> str | None:
        """The digest of what was at `path` before any package, going by `further` claims too."""
        present = self.draft.digest(path)
        claims = [c for c in (*further, *(c for _, c in self.claims_on(path))) if not c.was_there]
        if present is None:
            return next((claim.before for claim in claims if claim.before), None)
        return next((c.before for c in claims if self.draft.holds(path, c.stamp)), present)

    def before_displacing(self, path: Path) -> None:
        """Note the very bytes that will be backed up, since the game may have converted them."""
        present = self.draft.digest(path)
        for number, claim in self.claims_on(path):
            if present and claim.stamp and self.draft.holds(path, claim.stamp):
                before = present if claim.was_there else claim.before
                stamp = claim.stamp._replace(digest=present)
                self.amend(number, claim, claim._replace(stamp=stamp, before=before))

    def let_go(
        self, claim: OwnedFile, reason: str, users: Iterable[InstalledAddOn]
    ) -> InstalledAddOn | None:
        """Reverse the claim of a package that has left the draft, as far as that harms nothing.

        If the file must stay because one of `users` needs it, that one is returned.
        """
        draft, path = self.draft, self.spelt(claim.path)
        if draft.digest(path) is None and (claim.before is None or claim.was_there):
            return None
        if objection := self._objection(claim, path):
            draft.keep(path, objection)
        elif covered := self._covered(path):
            draft.restore(path, covered, "another add-on's, which this one had replaced")
        elif claim.was_there:
            draft.keep(path, "it was there before")
        elif claim.before is not None:
            draft.restore(path, claim.before, "as it was before")
        elif user := next((user for user in users if self._relies_on(user, claim)), None):
            draft.keep(path, f"{user.path.name} needs it too")
            return user
        else:
            draft.remove(path, reason)
        return None

    def _objection(self, claim: OwnedFile, path: Path) -> str | None:
        if not self.draft.can_change(path):
            return "it is a symbolic link, or outside the game's folders"
        if self.draft.digest(path) is None:
            return None
        if holders := [package for package in self.holders(path) if not self.is_gone(package)]:
            return f"it belongs to {holders[-1].name} too"
        if not self.draft.holds(path, claim.stamp):
            return "it is not what cobsmith put here"
        return None

    def _covered(self, path: Path) -> str | None:
        """The backup of a file that another package put at `path`, and cannot unpack again."""
        for number, claim in reversed(self.claims_on(path)):
            wanted = claim.is_placed and not self.is_gone(self.draft.packages[number])
            if wanted and claim.stamp and self.draft.store.backup(claim.stamp.digest).is_file():
                return claim.stamp.digest
        return None

    def _relies_on(self, user: InstalledAddOn, claim: OwnedFile) -> bool:
        """One with a claim of its own on the file has its own copy, and is better off with that."""
        if not is_needed(user.addon, claim):
            return False
        number = self.package_of(user.path)
        return all(other != number for other, _ in self.claims_on(claim.path))


def is_needed(addon: AddOn, claim: OwnedFile) -> bool:
    return claim.role in (FileRole.LOOSE, FileRole.UNPACKED) and needs(addon, claim.path.name)
