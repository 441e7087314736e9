"""Everything that one running studio holds in memory. Requests come on several threads."""

import secrets
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from enum import StrEnum
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Generic, NamedTuple, TypeVar

from fastapi import Depends, Request

from cobsmith.addon.addon import AddOn
from cobsmith.editor.session import EditSession, rescue
from cobsmith.errors import CobsmithError
from cobsmith.formats.sprites.records import Frame
from cobsmith.game.installation import Installation
from cobsmith.game.ledger.plan import Plan
from cobsmith.game.state.inventory import Listed
from cobsmith.library.records import Listing
from cobsmith.limits import Limits
from cobsmith.operations.game import list_installed
from cobsmith.operations.library.query import look_up
from cobsmith.studio.my_game import by_digest, last_touched
from cobsmith.studio.scanner import Scanner
from cobsmith.studio.settings import StudioHome
from cobsmith.studio.uploads import Drop
from cobsmith.studio.views import open_listed

_T = TypeVar("_T")


class Shelf(StrEnum):
    """Where an add-on is. The value starts its address."""

    ADDONS = "addons"
    DRAFTS = "drafts"


class Installed(NamedTuple):
    game: Installation
    entry: Listed


class Held(Generic[_T]):
    """Things that a page knows by a key. With `most`, the oldest are let go."""

    def __init__(self, gone: str, most: int | None = None) -> None:
        self._things: dict[str, _T] = {}
        self._gone = gone
        self._most = most

    def add(self, thing: _T) -> str:
        key = secrets.token_hex(6)
        self._things[key] = thing
        for old in list(self._things)[: -self._most] if self._most else ():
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
    def __init__(self, workspace: StudioHome, scratch: Path, limits: Limits) -> None:
        self.workspace = workspace
        self.scratch = scratch
        self.limits = limits
        self.scanner = Scanner(workspace.index, limits)
        self.scanner.notes += workspace.warnings
        self.drafts = Held[EditSession]("this is no longer open in the editor")
        self.drops = Held[Drop]("those files did not arrive; drop them again")
        self.plans = Held[Plan]("this plan has been used or is too old; ask again", most=4)
        self.editing = threading.RLock()
        """Held by whoever reads or changes a draft."""
        self._open = lru_cache(maxsize=4)(self._open_listed)
        self._installed = lru_cache(maxsize=16)(self._installed_in)
        self._frames: dict[object, Sequence[Frame]] = {}
        self._decoding = threading.Lock()

    def listing(self, key: str) -> Listing:
        return look_up(key, within=self.workspace.places, index=self.workspace.index)

    def open(self, listing: Listing) -> AddOn:
        status = Path(listing.download).stat()
        return self._open(listing, (status.st_mtime_ns, status.st_size))

    def _open_listed(self, listing: Listing, _stamp: object) -> AddOn:
        return open_listed(listing, self.workspace.places, self.workspace.index, self.limits)

    @contextmanager
    def addon(self, shelf: Shelf, key: str) -> Iterator[AddOn]:
        if shelf is Shelf.ADDONS:
            yield self.open(self.listing(key))
        else:
            with self.editing:
                yield self.drafts.get(key).addon

    @contextmanager
    def draft(self, key: str) -> Iterator[EditSession]:
        """For changing it."""
        with self.editing:
            try:
                yield self.drafts.get(key)
            finally:
                self._frames = {}

    def rescue_drafts(self) -> list[Path]:
        with self.editing:
            return rescue((draft for _, draft in self.drafts.items()), self.workspace.rescued)

    def frames(self, owner: object, decode: Callable[[], Sequence[Frame]]) -> Sequence[Frame]:
        """A page asks for the frames of a sprite one by one, so the last few are kept decoded."""
        with self._decoding:
            known = self._frames
            frames = known[owner] if owner in known else decode()
            self._frames = dict([*known.items(), (owner, frames)][-8:])
            return frames

    def rescan(self, path: Path) -> None:
        self._open.cache_clear()
        self.scanner.start([path])

    def installed(self) -> dict[str, Installed]:
        """By digest, in all the known games. A game that cannot be read says so on its own page."""
        found: dict[str, Installed] = {}
        for game in reversed(self.workspace.games):
            try:
                found |= self._installed(game.root, last_touched(game))
            except (CobsmithError, OSError):
                continue
        return found

    def _installed_in(self, root: Path, _stamp: object) -> dict[str, Installed]:
        game = next(game for game in self.workspace.games if game.root == root)
        inventory = list_installed(root, game.game, limits=self.limits)
        return {digest: Installed(game, entry) for digest, entry in by_digest(inventory).items()}

    def game_changed(self) -> None:
        self._installed.cache_clear()


async def _studio_of(request: Request) -> Studio:
    studio: Studio = request.app.state.studio
    return studio


Here = Annotated[Studio, Depends(_studio_of)]
