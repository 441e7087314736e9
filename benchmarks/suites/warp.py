"""The relay under load, on loopback: every client logs in, then mails the next one in a ring.

The relay is the real command in a process of its own, with only the per-address limits raised, so
passwords are hashed at full cost and every message is synced to disk before it is confirmed.
"""

import asyncio
import math
import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import AsyncExitStack, ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from benchmarks.harness import COBSMITH, Row
from cobsmith.addon.creature.names import CreatureBlock
from cobsmith.examples.creature import MONIKER, example_creature
from cobsmith.formats.archive import DS_VERSION, Archive, write_archive
from cobsmith.formats.compression import Compression
from cobsmith.formats.netbabel.to_server import Login, encode_to_server
from cobsmith.formats.pray import Block, read_pray, write_pray
from cobsmith.warp.address import Address
from cobsmith.warp.client import Client, UserId, connect

FEW, MANY = 50, 500
MAILS_EACH = 20
GIVE_UP_SECONDS = 150
# A body counts twice towards the 16 MiB of a message: wrapped, and unwrapped.
STALLED, HEAVY_MB = 6, 8


@dataclass(frozen=True)
class Load:
    login_seconds: float
    mail_seconds: float
    lost: int
    peak_mb: float

    @property
    def seconds(self) -> float:
        return self.login_seconds + self.mail_seconds


def run(work: Path) -> Iterator[Row]:
    _allow_open_files(4 * MANY)
    # The small load is the noisy one, so it runs on both sides of the large one.
    before, many, after = (
        _measure(work / name, clients) for name, clients in (("a", FEW), ("b", MANY), ("c", FEW))
    )
    mails, few_seconds = MANY * MAILS_EACH, (before.seconds + after.seconds) / 2
    job = f"Relay, {MANY} clients at once exchanging {mails:,} mails"
    yield Row(f"{job}: lost", many.lost + before.lost + after.lost, "mails", at_most=0)
    yield Row(f"{job}: peak memory", many.peak_mb, "MB", at_most=200)
    yield Row(
        f"{job}: confirmed and received",
        mails / many.mail_seconds,
        "mails/s",
        detail=f"{many.mail_seconds:.1f} s, after {many.login_seconds:.1f} s of sign-ups",
    )
    yield Row(
        f"Relay, time for {MANY} clients against {FEW}",
        many.seconds / few_seconds,
        "times",
        at_most=12,
        detail=f"{many.seconds:.2f} s against {few_seconds:.2f} s; without the sign-ups, "
        f"{2 * many.mail_seconds / (before.mail_seconds + after.mail_seconds):.1f} times",
    )
    with _relay(work / "d") as (server, pid):
        peak = asyncio.run(_send_to_stalled_readers(server, pid))
    job = f"Relay, {STALLED} creatures of {HEAVY_MB} MB for readers that stall"
    yield Row(f"{job}: peak memory", peak, "MB", at_most=200)


def _measure(data: Path, clients: int) -> Load:
    with _relay(data) as (server, pid):
        return asyncio.run(_exchange(server, clients, pid))


@contextmanager
def _relay(data: Path) -> Iterator[tuple[str, int]]:
    """Its address and process id."""
    limits = [f"--limit=address-{name}={2 * MANY}" for name in ("connections", "attempts")]
    command = [str(COBSMITH), "warp", "serve", "--port=0", f"--data={data}", *limits]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, text=True, **pipes) as relay:
        try:
            yield relay.stdout.readline().split()[-1], relay.pid
        finally:
            relay.terminate()


async def _exchange(server: str, number: int, relay_pid: int) -> Load:
    received: set[str] = set()
    async with AsyncExitStack() as stack:
        start = time.perf_counter()
        logins = (connect(server, f"u{n}", "pw", timeout=GIVE_UP_SECONDS) for n in range(number))
        clients = await asyncio.gather(*map(stack.enter_async_context, logins))
        logged_in = time.perf_counter()
        jobs = [
            asyncio.create_task(job)
            for n, client in enumerate(clients)
            for job in (_send(clients[n - 1], client), _receive(client, received))
        ]
        done, unfinished = await asyncio.wait(jobs, timeout=GIVE_UP_SECONDS)
        end = time.perf_counter()
        for job in unfinished:
            job.cancel()
        for job in done:
            job.result()
        sent = {_subject(client, n) for client in clients for n in range(MAILS_EACH)}
        lost = len(sent - received)
        return Load(logged_in - start, end - logged_in, lost, _peak_mb(relay_pid))


async def _send_to_stalled_readers(server: str, relay_pid: int) -> float:
    creature = _heavy_creature()
    with ExitStack() as readers:
        for number in range(1, STALLED + 1):
            reader = readers.enter_context(socket.create_connection(Address.parse(server)))
            reader.sendall(encode_to_server(Login(1, f"reader{number}", "pw")))
            reader.recv(1)
        for number in range(1, STALLED + 1):
            async with connect(server, f"sender{number}", "pw") as sender:
                await sender.send(UserId(number, 1), creature)
        return _peak_mb(relay_pid)


def _heavy_creature() -> bytes:
    """The example creature, with a body that does not compress."""
    body = write_archive(Archive(DS_VERSION, os.urandom(HEAVY_MB * 1_000_000)))
    name = CreatureBlock.BODY.block_name(MONIKER, "DSEX")
    creature = read_pray(example_creature())
    creature.blocks.insert(1, Block.create("CREA", name, body, Compression.NONE))
    return write_pray(creature)


def _subject(recipient: Client, number: int) -> str:
    return f"{number} for {recipient.user.id}"


async def _send(sender: Client, recipient: Client) -> None:
    for number in range(MAILS_EACH):
        await sender.mail(recipient.user.id, _subject(recipient, number), "Hello. " * 30)


async def _receive(client: Client, received: set[str]) -> None:
    awaited = {_subject(client, number) for number in range(MAILS_EACH)}
    async for delivery in client.receive(follow=True):
        delivery.acknowledge()
        if delivery.title in awaited:
            awaited.remove(delivery.title)
            received.add(delivery.title)
        if not awaited:
            break
    await client.is_online(client.user.id)  # The relay's deleting is part of the work.


def _peak_mb(pid: int) -> float:
    """Only Linux tells a running process's peak."""
    status = Path(f"/proc/{pid}/status")
    if not status.exists():
        return math.nan
    (line,) = (line for line in status.read_text("utf-8").splitlines() if line.startswith("VmHWM"))
    return int(line.split()[1]) * 1024 / 1e6


def _allow_open_files(number: int) -> None:
    """macOS starts a process with 256."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, number), hard))
