"""What becomes of a message: vetted, then stored, passed on, or turned back.

When `take` returns, a mail or creature is on disk, or its sender has been told why not. The session
handles nothing else from that client until then, so the reply to any later question is a receipt.
"""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from cobsmith.errors import CobsmithError
from cobsmith.formats.netbabel.messages import Message, Writ
from cobsmith.formats.netbabel.users import UserId
from cobsmith.warp import writs
from cobsmith.warp.creatures import as_returned
from cobsmith.warp.relay.accounts import RELAY, Accounts
from cobsmith.warp.relay.outbox import Outbox
from cobsmith.warp.relay.roster import Roster
from cobsmith.warp.relay.settings import RelayLimits
from cobsmith.warp.relay.spool import Spool
from cobsmith.warp.vetting.message import ParcelKind, vet

T = TypeVar("T")

_log = logging.getLogger(__name__)

# Each may hold a message inflated. With two, one hostile sender cannot hold up the rest.
_VETTERS = 2


class PostOffice:
    def __init__(
        self, accounts: Accounts, roster: Roster, spool: Spool, limits: RelayLimits
    ) -> None:
        self._accounts = accounts
        self._roster = roster
        self._spool = spool
        self._limits = limits.for_vetting
        self._threads = ThreadPoolExecutor(_VETTERS, "vetting")

    def close(self) -> None:
        self._threads.shutdown()

    async def take(self, sender: Outbox, recipient: UserId, content: bytes | Writ) -> None:
        """The sender is whoever logged in. What the message claims about that is never asked."""
        if recipient == RELAY.id or self._accounts.find(recipient) is None:
            obstacle: str | None = f"there is no user {recipient}"
        elif isinstance(content, Writ):
            obstacle = self._pass_writ(sender, recipient, content)
        else:
            obstacle = await self._pass_pray(sender, recipient, content)
        if obstacle is None:
            return
        _log.info("%s to %s not delivered: %.300s", sender.user.nickname, recipient, obstacle)
        if isinstance(content, bytes):
            await self._return_any_creature(sender.user.id, recipient, content)
        sender.put(writs.notice(sender.user.id, writs.NOT_DELIVERED + obstacle))

    def _pass_writ(self, sender: Outbox, recipient: UserId, writ: Writ) -> str | None:
        try:
            writs.vet_writ(writ)
        except CobsmithError as error:
            return error.diagnostics[0].message
        self._offer(recipient, Message(sender.user.id, writ))
        return None

    async def _pass_pray(self, sender: Outbox, recipient: UserId, pray: bytes) -> str | None:
        try:
            parcel = await self._in_thread(lambda: vet(pray, sender.user, self._limits))
        except CobsmithError as error:
            return error.diagnostics[0].message
        if parcel.kind is ParcelKind.CHAT:
            self._offer(recipient, Message(sender.user.id, parcel.pray))
            return None
        obstacle = await self._spool.add(recipient, sender.user.id, parcel.pray)
        if obstacle is None:
            _log.info("%s from %s stored for %s", parcel.kind, sender.user.nickname, recipient)
            self._wake(recipient)
        return obstacle

    async def _return_any_creature(self, owner: UserId, meant_for: UserId, pray: bytes) -> None:
        creature = await self._in_thread(lambda: as_returned(pray, meant_for, self._limits))
        if creature is None:
            return
        if not await self._spool.add_return(owner, meant_for, creature):
            # Ending the session is the one way left to avoid confirming it.
            raise CobsmithError("there is no room to send a creature back")
        self._wake(owner)

    def _offer(self, recipient: UserId, message: Message) -> None:
        if outbox := self._roster.outbox_of(recipient):
            outbox.offer(message)

    def _wake(self, recipient: UserId) -> None:
        if outbox := self._roster.outbox_of(recipient):
            outbox.send_spool()

    async def _in_thread(self, work: Callable[[], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._threads, work)
