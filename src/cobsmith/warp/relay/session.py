"""One client from login to leaving. Its packets are handled strictly one after another."""

import asyncio
import logging
import time
from dataclasses import dataclass

from cobsmith.errors import CobsmithError
from cobsmith.formats.netbabel import to_client, to_server
from cobsmith.formats.netbabel.circuits import AcceptCircuit, OpenCircuit
from cobsmith.formats.netbabel.users import User, UserId
from cobsmith.warp import writs
from cobsmith.warp.relay.accounts import RELAY, Accounts, Denial
from cobsmith.warp.relay.link import Link
from cobsmith.warp.relay.outbox import Outbox
from cobsmith.warp.relay.post import PostOffice
from cobsmith.warp.relay.roster import Roster
from cobsmith.warp.relay.settings import RelayLimits
from cobsmith.warp.relay.spool import Spool

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Services:
    """What all sessions share."""

    accounts: Accounts
    roster: Roster
    spool: Spool
    post: PostOffice
    limits: RelayLimits


async def serve_client(link: Link, origin: str, services: Services) -> None:
    try:
        login = await link.read(services.limits.login_seconds)
        link.packet_handled()
        if not isinstance(login, to_server.Login):
            return
        user = await services.accounts.log_in(login.name, login.password, origin)
    except CobsmithError as error:
        _log.info("%s dropped before login: %s", link.address, error)
        return
    if isinstance(user, Denial):
        _log.info("%s refused: %s", link.address, user.reason)
        refusal = to_client.LoginReply(login.ticket, user.result)
        await link.write(to_client.encode_to_client(refusal))
        return
    _log.info("%s (%s) logged in from %s", user.nickname, user.id, link.address)
    await _Session(user, link, services).run(login.ticket)
    _log.info("%s left%s", user.nickname, f": {link.end_reason}" if link.end_reason else "")


class _Session:
    def __init__(self, user: User, link: Link, services: Services) -> None:
        self._user = user
        self._link = link
        self._services = services
        self._roster = services.roster
        self._outbox = Outbox(user, link, services.spool, services.limits)
        self._started = time.monotonic()

    async def run(self, login_ticket: int) -> None:
        self._welcome(login_ticket)
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._write_all())
            try:
                await self._read_all()
            except CobsmithError as error:
                self._link.drop(error.diagnostics[0].message)
            finally:
                self._roster.leave(self._outbox)
                self._outbox.finish()

    def _welcome(self, ticket: int) -> None:
        own = self._user.id
        accepted = to_client.LoginResult.ACCEPTED
        self._outbox.put(to_client.LoginReply(ticket, accepted, RELAY.id, own))
        # Now rather than as others arrive: adding a contact in mid-play can hang the game.
        for contact in self._services.accounts.contacts_for(self._user):
            self._outbox.put(writs.new_contact(own, contact))
        self._outbox.send_spool()
        if earlier := self._roster.join(self._outbox):
            earlier.put(writs.notice(own, writs.EVICTED))
            earlier.finish()

    async def _write_all(self) -> None:
        try:
            await self._outbox.run()
        except CobsmithError as error:
            self._link.cut(error.diagnostics[0].message)
        self._link.hang_up()

    async def _read_all(self) -> None:
        while (packet := await self._link.read()) is not None:
            try:
                await self._handle(packet)
            finally:
                self._link.packet_handled()
            del packet  # It may be large, and the next may be long in coming.
            await self._outbox.room()
            await asyncio.sleep(0)  # A client with many packets buffered must let others in.

    async def _handle(self, packet: to_server.ToServer) -> None:
        match packet:
            case to_server.Send(recipient, message):
                await self._services.post.take(self._outbox, recipient, message.content)
            case to_server.Watch(user):
                self._watch(user)
            case to_server.Unwatch(user):
                self._roster.unwatch(self._outbox, user)
            case AcceptCircuit(opener_number=number):
                await self._outbox.ping_answered(number)
            case OpenCircuit(number=number):
                # The game freezes until someone accepts. Its data then goes nowhere.
                self._outbox.put(AcceptCircuit(self._user.id, number))
            case _ if isinstance(packet, to_server.Question):
                self._outbox.put(self._answer(packet))

    def _answer(self, question: to_server.Question) -> to_client.Reply:
        match question:
            case to_server.LookUp(ticket, user):
                return to_client.UserFound(ticket, self._services.accounts.find(user))
            case to_server.AskOnline(ticket, user):
                return to_client.OnlineAnswer(ticket, self._is_online(user))
            case to_server.AskRandomUser(ticket):
                return to_client.RandomUser(ticket, self._roster.random_other(self._user.id))
            case to_server.AskStatistics(ticket):
                return to_client.Statistics(
                    ticket,
                    milliseconds_online=int((time.monotonic() - self._started) * 1000),
                    users_online=len(self._roster),
                    bytes_sent=self._link.bytes_sent,
                    bytes_received=self._link.bytes_received,
                )
            case to_server.UploadHistory(ticket):
                return to_client.HistoryTaken(ticket)

    def _watch(self, watched: UserId) -> None:
        if user := self._services.accounts.find(watched):
            self._roster.watch(self._outbox, watched)
            self._outbox.put(to_client.Presence(user, self._is_online(watched)))

    def _is_online(self, user: UserId) -> bool:
        return self._roster.outbox_of(user) is not None
