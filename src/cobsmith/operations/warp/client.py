"""Sending, receiving and asking who is online: each logs in, does its job, and leaves."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, field
from pathlib import Path

from cobsmith import codepage
from cobsmith.diagnostics import Diagnostic, Location, Severity
from cobsmith.errors import located
from cobsmith.files.atomic import refuse_file, write_file
from cobsmith.files.digests import digest_of
from cobsmith.files.reading import holds, read_bytes
from cobsmith.files.swaps import sync_folders
from cobsmith.formats.netbabel.users import NOBODY, User, UserId
from cobsmith.limits import Limits
from cobsmith.warp.address import Address
from cobsmith.warp.client import Client, Delivery, connect, prepare_creature
from cobsmith.warp.connection import RefusedError, WarpError
from cobsmith.warp.limits import MESSAGE_LIMITS
from cobsmith.warp.stopping import stop_requests

RETRY_SECONDS = (1, 2, 5, 10, 30)


@dataclass(frozen=True)
class Account:
    server: Address
    name: str
    password: Callable[[], str]
    """Called only once the rest of the request has been found sound."""
    on_news: Callable[[Diagnostic], None] = field(default=lambda news: None)
    """Gets the server's notices, and word of lost connections."""

    def tell(self, message: str, severity: Severity = Severity.NOTE) -> None:
        for line in filter(str.strip, message.splitlines()):
            self.on_news(Diagnostic(line, Location(str(self.server)), severity=severity))

    def connect(self, password: str, limits: Limits) -> AbstractAsyncContextManager[Client]:
        return connect(str(self.server), self.name, password, limits=limits, on_notice=self.tell)


@dataclass(frozen=True)
class Sent:
    title: str
    recipient: User
    recipient_online: bool


@dataclass(frozen=True)
class Saved:
    delivery: Delivery
    path: Path
    again: bool
    """Whether the file was there already, from an earlier delivery of the same thing."""


@dataclass(frozen=True)
class Online:
    you: User
    others: list[User]


def send(account: Account, path: Path, to: UserId, limits: Limits = MESSAGE_LIMITS) -> Sent:
    """Send a copy of a creature. The file is only read."""
    with located(str(path)):
        creature = read_bytes(path, limits)
        name = prepare_creature(creature, User(NOBODY, ""), limits).title
    return _post(account, to, name, limits, lambda client: client.send(to, creature))


def mail(
    account: Account, to: UserId, subject: str, text: str, limits: Limits = MESSAGE_LIMITS
) -> Sent:
    codepage.encode(subject, "the subject")
    codepage.encode(text, "the message")
    return _post(account, to, subject, limits, lambda client: client.mail(to, subject, text))


def who(account: Account) -> Online:
    async def ask(password: str) -> Online:
        async with account.connect(password, MESSAGE_LIMITS) as client:
            return Online(client.user, await client.who())

    return asyncio.run(ask(account.password()))


def receive(
    account: Account,
    folder: Path,
    on_saved: Callable[[Saved], None],
    *,
    follow: bool = False,
    limits: Limits = MESSAGE_LIMITS,
) -> int:
    """Save what is waiting and count it. With `follow`, go on until Ctrl+C."""
    refuse_file(folder)
    folder.mkdir(parents=True, exist_ok=True)
    collector = _Collector(account, account.password(), folder, on_saved, limits)
    asyncio.run(collector.until_stopped() if follow else collector.collect(follow=False))
    return collector.saved


def _post(
    account: Account,
    to: UserId,
    title: str,
    limits: Limits,
    deliver: Callable[[Client], Awaitable[None]],
) -> Sent:
    async def post(password: str) -> Sent:
        async with account.connect(password, limits) as client:
            # Asked first, so that nothing can fail between the confirmation and saying so.
            recipient, online = await client.look_up(to), await client.is_online(to)
            await deliver(client)
            return Sent(title, recipient or User(to, ""), online)

    return asyncio.run(post(account.password()))


@dataclass
class _Collector:
    account: Account
    password: str = field(repr=False)
    folder: Path
    on_saved: Callable[[Saved], None]
    limits: Limits
    saved: int = 0
    failures: int | None = None
    """Since the last login that worked. None until a login has worked."""

    async def until_stopped(self) -> None:
        with stop_requests() as stop:
            following = asyncio.create_task(self._follow())
            stopping = asyncio.create_task(stop.wait())
            await asyncio.wait([following, stopping], return_when=asyncio.FIRST_COMPLETED)
            stopping.cancel()
            following.cancel()
            await asyncio.wait([following])
        if not following.cancelled():
            following.result()

    async def collect(self, *, follow: bool) -> None:
        async with self.account.connect(self.password, self.limits) as client:
            self.failures = 0
            if follow:
                self.account.tell(f"receiving as {client.user.nickname} ({client.user.id})")
            async for delivery in client.receive(follow=follow):
                saved = await asyncio.to_thread(_save, delivery, self.folder)
                delivery.acknowledge()
                self.saved += 1
                self.on_saved(saved)

    async def _follow(self) -> None:
        while True:
            try:
                await self.collect(follow=True)
            except WarpError as error:
                if self.failures is None or isinstance(error, RefusedError):
                    raise
                pause = RETRY_SECONDS[min(self.failures, len(RETRY_SECONDS) - 1)]
                self.failures += 1
                cause = error.diagnostics[0].message
                self.account.tell(f"{cause}; trying again in {pause} s", Severity.WARNING)
                await asyncio.sleep(pause)


def _save(delivery: Delivery, folder: Path) -> Saved:
    """The name comes from the content, so a second delivery of one thing adds no second file.

    It holds nothing that the sender chose, and no hyphen: to the game that starts a language code.
    No game loads the extension that refused files get.
    """
    digest = digest_of(delivery.data)[:20]
    extension = "refused" if delivery.kind == "refused" else "warp"
    stem = f"{delivery.kind}_from_{delivery.sender.id}_{digest}"
    path, number = folder / f"{stem}.{extension}", 1
    while path.exists() and not holds(path, delivery.data):
        number += 1
        path = folder / f"{stem}_{number}.{extension}"
    again = path.exists()
    if not again:
        write_file(path, delivery.data)
    sync_folders([folder])
    return Saved(delivery, path, again)
