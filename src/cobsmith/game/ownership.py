"""Who has a claim on each file, and what becomes of a file when a package gives up its claim."""

from collections.abc import Iterable
from pathlib import Path

from cobsmith.addon.base import AddOn
from cobsmith.game.contents import needs
from cobsmith.game.draft import Draft
from cobsmith.game.ledger import Claim, Package, Role, Stamp
from cobsmith.game.paths import name_key
from cobsmith.game.survey import Resident

FileKey = tuple[Path, str]


def file_key(path: Path) -> FileKey:
    return path.parent, name_key(path.name)


def is_same(first: Stamp | None, second: Stamp | None) -> bool:
    if first is None or second is None:
        return first is second
    return first.digest == second.digest or (first.look is not None and first.look == second.look)


class Owners:
    """The packages of a draft, indexed by file. All changes to them go through here."""

    def __init__(self, draft: Draft) -> None:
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

    def claims_on(self, path: Path) -> list[tuple[int, Claim]]:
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
        return next((n for n, claim in claims if claim.role is Role.ADDON and claim.stamp), None)

    def is_gone(self, package: Package) -> bool:
        """Whether its add-on has been uninstalled, or deleted by hand."""
        main = package.main_claim
        return package.uninstalled if main is None else not self.draft.digest(self.spelt(main.path))

    def spelt(self, path: Path) -> Path:
        return self.draft.place(path.parent, path.name)

    def grant(self, number: int, claim: Claim) -> None:
        package = self.draft.packages[number]
        self.store(number, package._replace(claims=(*package.claims, claim)))

    def amend(self, number: int, old: Claim, new: Claim | None) -> None:
        package = self.draft.packages[number]
        claims = (new if claim == old else claim for claim in package.claims)
        self.store(number, package._replace(claims=tuple(filter(None, claims))))

    def detach(self, number: int) -> Package:
        """Take a package out of the chains. The next in each learns what was there before it."""
        package = self.draft.packages.pop(number)
        for claim in package.claims:
            later = [(n, heir) for n, heir in self.claims_on(claim.path) if n > number]
            for heir_number, heir in later[:1]:
                if _follows(heir, claim):
                    self.amend(heir_number, heir, heir._replace(before=claim.before))
        return package

    def let_go(self, claim: Claim, reason: str, users: Iterable[Resident]) -> Resident | None:
        """Put back what was there before a detached claim, as far as that harms nothing.

        If the file must stay because one of `users` needs it, that one is returned.
        """
        draft, path = self.draft, self.spelt(claim.path)
        present = draft.digest(path) is not None
        if not present and (claim.before is None or claim.was_there):
            return None
        if objection := self._objection(claim, path, present=present):
            draft.keep(path, objection)
        elif claim.before is not None:
            draft.restore(path, claim.before, "as it was before")
        elif user := _first_user(claim, users):
            draft.keep(path, f"{user.path.name} needs it too")
            return user
        else:
            draft.remove(path, reason)
        return None

    def _objection(self, claim: Claim, path: Path, *, present: bool) -> str | None:
        if not self.draft.can_change(path):
            return "it is a symbolic link, or outside the game's folders"
        if not present:
            return None
        if claim.was_there:
            return "it was there before"
        if holders := self.holders(path):
            return f"it belongs to {holders[-1].name} too"
        if not self.draft.holds(path, claim.stamp):
            return "it is not what cobsmith put here"
        return None


def is_needed(addon: AddOn, claim: Claim) -> bool:
    return claim.role in (Role.LOOSE, Role.UNPACKED) and needs(addon, claim.path.name)


def _first_user(claim: Claim, users: Iterable[Resident]) -> Resident | None:
    return next((user for user in users if is_needed(user.addon, claim)), None)


def _follows(heir: Claim, claim: Claim) -> bool:
    """Whether what `heir` found in the file's place was `claim`'s doing."""
    if heir.before is None or (claim.stamp and heir.before == claim.stamp.digest):
        return True
    return heir.was_there and is_same(heir.stamp, claim.stamp)
