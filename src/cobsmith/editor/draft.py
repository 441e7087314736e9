"""An edit session that lasts, with a revision and a history.

Every edit goes through `Draft.editing`, which stores its result before anyone is told of it. So no
kind of edit needs an inverse of its own: undo returns to the state before, and so does a refusal.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from cobsmith.addon.addon import AddOn
from cobsmith.editor.session import EditSession
from cobsmith.editor.state import State, session_from, standing_of, state_of
from cobsmith.editor.store import Deed, DraftStore, Head, StaleError
from cobsmith.errors import CobsmithError
from cobsmith.limits import Limits

# Typing in one field is one step, until it pauses or has gone on this long.
_PAUSE_SECONDS, _BURST_SECONDS = 2, 15


class Draft:
    def __init__(self, store: DraftStore, head: Head, limits: Limits) -> None:
        self.key = store.path.stem
        self.head = head
        self._store = store
        self._limits = limits
        self._burst: tuple[Deed, float] | None = None
        self._state = store.state(head.step)
        self.session = self._session_of(self._state)

    def _session_of(self, state: State) -> EditSession:
        with self._store.decoding():
            return session_from(state, self.head.standing, self._limits)

    @property
    def addon(self) -> AddOn:
        return self.session.addon

    @property
    def revision(self) -> int:
        return self.head.revision

    @property
    def to_undo(self) -> Deed | None:
        step = self.head.step
        return self._store.deed(step) if self._store.deed(step - 1) else None

    @property
    def to_redo(self) -> Deed | None:
        return self._store.deed(self.head.step + 1)

    def require_revision(self, revision: int | None) -> None:
        """A caller that gives no revision takes the draft as it finds it."""
        if revision not in (None, self.revision):
            raise StaleError

    @contextmanager
    def editing(self, deed: Deed) -> Iterator[EditSession]:
        """Change the session. All of the change is stored, or it never happened."""
        goes_on, revision = self._goes_on(deed), self.revision
        with self._storing(deed, self.head.step + (not goes_on)):
            yield self.session
            self.session.derive()
        if self.revision != revision and not goes_on:
            self._burst = deed, time.time()

    @contextmanager
    def saving(self) -> Iterator[EditSession]:
        """Saving is no step of its own, though it may replace `session` with what was written."""
        self._burst, step = None, self.head.step
        with self._storing(self._store.deed(step) or Deed("opening"), step):
            yield self.session

    @contextmanager
    def _storing(self, deed: Deed, step: int) -> Iterator[None]:
        try:
            yield
            state, standing = state_of(self.session), standing_of(self.session)
            if state != self._state:
                self.head = self._store.write(self.revision, step, standing, (deed, state))
                self._state = state
            elif standing != self.head.standing:
                self.head = self._store.write(self.revision, self.head.step, standing)
        except BaseException:
            self.session = self._session_of(self._state)
            raise

    def _goes_on(self, deed: Deed) -> bool:
        if not deed.field or self._burst is None or self._burst[0] != deed:
            return False
        now = time.time()
        return now - self.head.changed_at < _PAUSE_SECONDS and now - self._burst[1] < _BURST_SECONDS

    def undo(self) -> Deed:
        return self._move(self.to_undo, -1, "there is nothing to undo")

    def redo(self) -> Deed:
        return self._move(self.to_redo, 1, "there is nothing to redo")

    def _move(self, deed: Deed | None, by: int, refusal: str) -> Deed:
        if deed is None:
            raise CobsmithError(refusal)
        step, self._burst = self.head.step + by, None
        state = self._store.state(step)
        session = self._session_of(state)
        self.head = self._store.write(self.revision, step, standing_of(session))
        self._state, self.session = state, session
        return deed
