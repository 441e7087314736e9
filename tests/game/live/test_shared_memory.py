"""The shared memory of Windows, against a fake of the system calls over real memory."""

import ctypes
from types import SimpleNamespace

import pytest

from cobsmith.errors import CobsmithError
from cobsmith.game.live.transports import shared_memory
from cobsmith.game.live.transports.base import GameAbsentError, GameSilentError, Reply, Request
from cobsmith.game.live.transports.shared_memory import SharedMemoryTransport
from tests.support.engine import HEADER, exchange, header
from tests.support.live_agents import CREATE, SCRIPT

CAPACITY = 4096
SYNCHRONIZE, MODIFY = 0x100000, 2


class Kernel:
    """It has no call that creates an object, and insists on the documented order and rights."""

    def __init__(self, engine):
        self.engine = engine
        self.memory = ctypes.create_string_buffer(header(capacity=CAPACITY), 24 + CAPACITY)
        self.handles = {}
        self.signalled = {"mutex", "result"}  # As an earlier client that gave up leaves it.
        self.mapped = self.locked = self.abandoned = False
        self.on_request = self.answer
        self.error = 2

    def answer(self):
        size = HEADER.unpack_from(self.memory)[3]
        result, reply = exchange(self.engine, self.memory[24 : 24 + size])
        self.memory[: 24 + len(reply)] = header(result, len(reply), CAPACITY) + reply
        self.signalled.add("result")

    def library(self):
        def opener(*kinds):
            def open_object(access, inherit, name):
                game, _, kind = name.rpartition("_")
                return (
                    self.handle(kind, access)
                    if game == self.engine.name and kind in kinds
                    else None
                )

            return open_object

        calls = {
            "OpenFileMappingW": opener("mem"),
            "OpenMutexW": opener("mutex"),
            "OpenEventW": opener("request", "result"),
            "OpenProcess": lambda access, _, number: self.handle(f"process {number}", access),
            "MapViewOfFile": lambda handle, access, *_: self.map(handle, access),
            "UnmapViewOfFile": lambda view: setattr(self, "mapped", False),
            "WaitForMultipleObjects": lambda n, array, _, ms: self.wait(array[:n], ms),
            "ResetEvent": lambda handle: self.signalled.discard(self.kind(handle, MODIFY)),
            "SetEvent": lambda handle: self.request(handle),
            "ReleaseMutex": lambda handle: setattr(self, "locked", False),
            "CloseHandle": lambda handle: self.handles.pop(handle),
        }
        return SimpleNamespace(**calls)

    def handle(self, kind, access):
        number = max(self.handles, default=1 << 40) + 4
        self.handles[number] = (kind, access)
        return number

    def kind(self, handle, right):
        kind, access = self.handles[handle]
        assert access & right == right
        return kind

    def map(self, handle, access):
        assert self.kind(handle, access) == "mem"
        self.mapped = True
        return ctypes.addressof(self.memory)

    def request(self, handle):
        assert self.kind(handle, MODIFY) == "request"
        assert self.locked
        assert "result" not in self.signalled
        self.on_request()

    def wait(self, handles, milliseconds):
        assert 0 <= milliseconds <= 10_000
        for index, kind in enumerate(self.kind(handle, SYNCHRONIZE) for handle in handles):
            if kind in self.signalled:
                self.locked |= kind == "mutex"
                return index + (0x80 if kind == "mutex" and self.abandoned else 0)
        return 0x102


@pytest.fixture
def kernel(engine, monkeypatch):
    fake = Kernel(engine)
    monkeypatch.setattr(ctypes, "WinDLL", lambda *_, **__: fake.library(), raising=False)
    monkeypatch.setattr(ctypes, "get_last_error", lambda: fake.error, raising=False)
    shared_memory._kernel32.cache_clear()
    yield fake
    shared_memory._kernel32.cache_clear()
    assert not (fake.handles or fake.mapped or fake.locked)


def send(code='outs "hi"', name="Docking Station"):
    return SharedMemoryTransport(name, 5).send(Request(code))


def test_a_request_and_its_reply(kernel):
    assert send() == Reply("hi")
    assert send("oops").failed


def test_a_mutex_that_a_dead_client_left_is_taken(kernel):
    kernel.abandoned = True
    assert send() == Reply("hi")


def test_a_game_that_is_not_running(kernel):
    with pytest.raises(GameAbsentError, match="not running"):
        send(name="Creatures 3")
    kernel.error = 5
    with pytest.raises(CobsmithError, match="administrator"):
        send(name="Creatures 3")


def test_memory_of_another_program(kernel):
    kernel.memory[:4] = b"else"
    with pytest.raises(GameAbsentError, match="does not belong"):
        send()


def test_a_request_that_does_not_fit(kernel):
    with pytest.raises(CobsmithError, match="only 4,096"):
        send("x" * CAPACITY)


def test_a_reply_is_not_read_past_the_memory(kernel):
    def overstate():
        kernel.memory[:24] = header(0, 2**32 - 1, 2**32 - 1)
        kernel.signalled.add("result")

    kernel.on_request = overstate
    assert len(send().text) == CAPACITY - 1


def test_a_busy_a_silent_and_a_dying_game(kernel):
    kernel.on_request = lambda: None
    with pytest.raises(GameSilentError, match="within 5 s"):
        send()
    kernel.on_request = lambda: kernel.signalled.add("process 42")
    with pytest.raises(GameSilentError, match="closed before"):
        send()
    kernel.signalled.clear()
    with pytest.raises(GameSilentError, match="within 5 s"):
        send()


def test_it_is_the_usual_route_on_windows(run, kernel, windows, engine, cos):
    engine.name = "Creatures 3"
    assert "into Creatures 3 over the shared memory" in run("inject", cos(SCRIPT)).stdout
    assert engine.log == ["scrp 2 21 900 1", CREATE]
