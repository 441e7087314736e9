"""Everything that one running studio holds in memory. Requests come on several threads."""

import secrets
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from enum import StrEnum
from functools import lru_cache
from pathlib import Path
from typing import Generic, TypeVar

from cobsmith.addon.addon import AddOn
from cobsmith.editor.draft import Draft
from cobsmith.editor.workbench import Workbench
from cobsmith.errors import CobsmithError
from cobsmith.formats.sprites.records import Frame
from cobsmith.game.ledger.plan import Plan
from cobsmith.game.sets.export import Exported
from cobsmith.library.records import Listing
from cobsmith.limits import Limits
from cobsmith.operations.library.query import look_up
from cobsmith.studio.drops import Drops
from cobsmith.studio.installs import Installed, Installs
from cobsmith.studio.orders import Order
from cobsmith.studio.scanner import Scanner
from cobsmith.studio.settings import StudioHome
from cobsmith.studio.uploads import Drop
from cobsmith.studio.views import open_listed

_T = TypeVar("_T")
_SPRITES_KEPT = 8


class Shelf(StrEnum):
    """Whether an add-on is in the library or in the editor. The value starts its address."""

    ADDONS = "addons"
    DRAFTS = "drafts"


class Held(Generic[_T]):
    """Objects that pages refer to by random keys. Beyond `most` objects, the oldest are dropped.

    `gone` is the error message for a key that is no longer known.
    """

    def __init__(self, gone: str, most: int | None = None) -> None:
        self._things: dict[str, _T] = {}
        self._gone = gone
        self._most = most

    def add(self, thing: _T) -> str:
        key = secrets.token_hex(6)
        self._things[key] = thing
        if self._most:
            for old in list(self._things)[: -self._most]:
                self._things.pop(old, None)
        return key

    def get(self, key: str) -> _T:
        if (thing := self._things.get(key)) is None:
            raise CobsmithError(self._gone)
        return thing

    def take(self, key: str) -> _T:
        if (thing := self._things.pop(key, None)) is None:
            raise CobsmithError(self._gone)
        return thing

    def items(self) -> list[tuple[str, _T]]:
        return list(self._things.items())


class Studio:
    def __init__(self, home: StudioHome, scratch: Path, limits: Limits) -> None:
        self.home = home
        self.scratch = scratch
        self.limits = limits
        self.installs = Installs(home, limits)
        self.scanner = Scanner(home.index, limits)
        self.scanner.notes += home.warnings
        self.drafts = Workbench(home.drafts, limits)
        self.drafts.take_in(home.rescued)
        self.drops = Held[Drop]("those files did not arrive; drop them again")
        self.dropped = Drops(home, self.scanner, scratch, limits)
        self.plans = Held[Plan]("this plan has been used or is too old; ask again", most=4)
        self.orders = Held[Order]("this plan is too old; close it, and ask again", most=64)
        self.exports = Held[Exported]("this zip is too old; export the set again", most=4)
        self.editing = threading.RLock()
        """Held while a draft is read or changed."""
        self.jobs: dict[object, tuple[int, int | None]] = {}
        """The steps done and the steps in all, for each request that reports its progress."""
        self.quitting = False
        self._open = lru_cache(maxsize=4)(self._open_listed)
        self._frames: dict[object, Sequence[Frame]] = {}
        self._decoding = threading.Lock()

    def listing(self, key: str) -> Listing:
        return look_up(key, within=self.home.places, index=self.home.index)

    def open(self, listing: Listing) -> AddOn:
        file = Path(listing.download)
        if not file.exists():
            raise self._moved(file)
        status = file.stat()
        return self._open(listing, (status.st_mtime_ns, status.st_size))

    def _moved(self, file: Path) -> CobsmithError:
        """If the folder that was opened is still there, it is read again to find the file."""
        for place in filter(file.is_relative_to, self.home.missing):
            message = f"{place.name} has been moved or renamed, or its drive is unplugged"
            return CobsmithError(message, remedy='go back to the collection, and choose "Find it"')
        self.scanner.start(list(filter(file.is_relative_to, self.home.places)))
        remedy = "go back to the collection, which is being brought up to date"
        return CobsmithError("this has been moved or deleted", remedy=remedy)

    def _open_listed(self, listing: Listing, _stamp: object) -> AddOn:
        return open_listed(listing, self.home.places, self.home.index, self.limits)

    @contextmanager
    def addon(self, shelf: Shelf, key: str) -> Iterator[AddOn]:
        if shelf is Shelf.ADDONS:
            yield self.open(self.listing(key))
        else:
            with self.editing:
                yield self.drafts.get(key).addon

    @contextmanager
    def draft(self, key: str, revision: int | None = None) -> Iterator[Draft]:
        """Lock a draft in order to change it. The frames that were decoded may then be stale."""
        with self.editing:
            try:
                draft = self.drafts.get(key)
                draft.require_revision(revision)
                yield draft
            finally:
                self._frames = {}

    def frames(self, owner: object, decode: Callable[[], Sequence[Frame]]) -> Sequence[Frame]:
        """A page asks for the frames of a sprite one by one, so the last few are kept decoded."""
        with self._decoding:
            known = self._frames
            frames = known[owner] if owner in known else decode()
            self._frames = dict([*known.items(), (owner, frames)][-_SPRITES_KEPT:])
            return frames

    def unsaved_notices(self) -> list[str]:
        """What to say of the drafts as the studio stops."""
        with self.editing:
            standings = [head.standing for head in self.drafts.listed().heads.values()]
        return [
            f'"{standing.title}" is not saved. It waits under Editor for the next time.'
            for standing in standings
            if standing.unsaved
        ]

    def rescan(self, path: Path) -> None:
        self._open.cache_clear()
        self.scanner.start([path])

    def installed(self) -> dict[str, Installed]:
        """The add-ons of all known games, by digest. An enabled copy counts before others."""
        copies = sorted(self.installs.everywhere(), key=lambda copy: not copy[1].is_disabled)
        return {digest: installed for digest, installed in copies if digest}

    def game_changed(self) -> None:
        self.installs.forget()
