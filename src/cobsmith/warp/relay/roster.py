"""Who is online, and who has asked to hear about whom."""

import random

from cobsmith.formats.netbabel.to_client import Presence
from cobsmith.formats.netbabel.users import User, UserId
from cobsmith.warp.relay.outbox import Outbox


class Roster:
    def __init__(self, most_watches: int) -> None:
        self._most_watches = most_watches
        self._online: dict[UserId, Outbox] = {}
        self._watchers: dict[UserId, set[Outbox]] = {}
        self._watched: dict[Outbox, set[UserId]] = {}

    def __len__(self) -> int:
        return len(self._online)

    def outbox_of(self, user: UserId) -> Outbox | None:
        return self._online.get(user)

    def random_other(self, user: UserId) -> UserId | None:
        others = [other for other in self._online if other != user]
        return random.choice(others) if others else None

    def join(self, outbox: Outbox) -> Outbox | None:
        """Returns the user's earlier connection, which `outbox` replaces."""
        earlier = self._online.get(outbox.user.id)
        self._online[outbox.user.id] = outbox
        self._watched[outbox] = set()
        if earlier is None:
            self._announce(outbox.user, online=True)
        return earlier

    def leave(self, outbox: Outbox) -> None:
        for user in list(self._watched[outbox]):
            self.unwatch(outbox, user)
        del self._watched[outbox]
        if self._online.get(outbox.user.id) is outbox:
            del self._online[outbox.user.id]
            self._announce(outbox.user, online=False)

    def watch(self, watcher: Outbox, user: UserId) -> None:
        if len(self._watched[watcher]) < self._most_watches:
            self._watched[watcher].add(user)
            self._watchers.setdefault(user, set()).add(watcher)

    def unwatch(self, watcher: Outbox, user: UserId) -> None:
        if user in self._watched[watcher]:
            self._watched[watcher].remove(user)
            self._watchers[user].remove(watcher)
            if not self._watchers[user]:
                del self._watchers[user]

    def _announce(self, user: User, *, online: bool) -> None:
        for watcher in self._watchers.get(user.id, ()):
            watcher.offer(Presence(user, online))
