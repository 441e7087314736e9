"""The relay under load, on loopback: every client logs in, then mails the next one in a ring.

The relay is the real command in a process of its own, with only the per-address limits raised, so
passwords are hashed at full cost and every message is synced to disk before it is confirmed.
"""

import asyncio
import math
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import AsyncExitStack
from dataclasses import dataclass
from pathlib import Path

from benchmarks.harness import COBSMITH, Row
from cobsmith.warp.client import Client, connect

FEW, MANY = 50, 500
MAILS_EACH = 20
GIVE_UP_SECONDS = 150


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


def _measure(data: Path, clients: int) -> Load:
    limits = [f"--limit=address-{name}={2 * MANY}" for name in ("connections", "attempts")]
    command = [str(COBSMITH), "warp", "serve", "--port=0", f"--data={data}", *limits]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, text=True, **pipes) as relay:
        try:
            server = relay.stdout.readline().split()[-1]
            return asyncio.run(_exchange(server, clients, relay.pid))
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
