"""Windows only: the shared memory of Creatures 3 and Docking Station.

Four named objects are opened and never created, since the engine will not start its server if one
of the names is taken. That rules out `mmap`, which creates what it does not find.
"""

import ctypes
import time
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache
from typing import Any

from cobsmith.errors import CobsmithError
from cobsmith.game.live.transports.base import (
    HEADER,
    LENGTH,
    LENGTH_OFFSET,
    GameAbsentError,
    GameSilentError,
    Reply,
    Request,
    SharedHeader,
    read_header,
    read_reply,
    timed_out,
    write_request,
)

_SYNCHRONIZE = 0x0010_0000
_MODIFY_EVENT = 0x0002
_READ_AND_WRITE = 0x0006
_SIGNALLED = 0x00
_ABANDONED = 0x80
_TIMED_OUT = 0x102
_ACCESS_DENIED = 5

_windows_ctypes: Any = ctypes  # With the names that it has only on Windows.
_HANDLE, _DWORD, _BOOL, _NAME = ctypes.c_void_p, ctypes.c_uint32, ctypes.c_int, ctypes.c_wchar_p
# Without these, ctypes would cut 64-bit handles and addresses to 32 bits.
_PROTOTYPES: dict[str, tuple[type, ...]] = {
    "OpenFileMappingW": (_HANDLE, _DWORD, _BOOL, _NAME),
    "OpenMutexW": (_HANDLE, _DWORD, _BOOL, _NAME),
    "OpenEventW": (_HANDLE, _DWORD, _BOOL, _NAME),
    "OpenProcess": (_HANDLE, _DWORD, _BOOL, _DWORD),
    "MapViewOfFile": (_HANDLE, _HANDLE, _DWORD, _DWORD, _DWORD, ctypes.c_size_t),
    "UnmapViewOfFile": (_BOOL, _HANDLE),
    "WaitForMultipleObjects": (_DWORD, _DWORD, _HANDLE, _BOOL, _DWORD),
    "ResetEvent": (_BOOL, _HANDLE),
    "SetEvent": (_BOOL, _HANDLE),
    "ReleaseMutex": (_BOOL, _HANDLE),
    "CloseHandle": (_BOOL, _HANDLE),
}


@cache
def _kernel32() -> Any:
    kernel = _windows_ctypes.WinDLL("kernel32", use_last_error=True)
    for name, (result, *arguments) in _PROTOTYPES.items():
        function = getattr(kernel, name)
        function.restype, function.argtypes = result, arguments
    return kernel


@dataclass(frozen=True)
class SharedMemoryTransport:
    game_name: str
    timeout: float

    def __str__(self) -> str:
        return f'the shared memory of "{self.game_name}"'

    def send(self, request: Request) -> Reply:
        kernel, deadline = _kernel32(), time.monotonic() + self.timeout
        with ExitStack() as held:
            mapping = self._open(held, kernel.OpenFileMappingW, _READ_AND_WRITE, "mem")
            mutex = self._open(held, kernel.OpenMutexW, _SYNCHRONIZE, "mutex")
            asked = self._open(held, kernel.OpenEventW, _MODIFY_EVENT, "request")
            answered = self._open(held, kernel.OpenEventW, _SYNCHRONIZE | _MODIFY_EVENT, "result")
            view = self._required(kernel.MapViewOfFile(mapping, _READ_AND_WRITE, 0, 0, 0))
            held.callback(kernel.UnmapViewOfFile, view)

            self._wait([mutex], deadline)
            held.callback(kernel.ReleaseMutex, mutex)
            before = self._header(view)
            data = write_request(request, before.capacity)
            ctypes.memmove(view + HEADER.size, data, len(data))
            ctypes.memmove(view + LENGTH_OFFSET, LENGTH.pack(len(data)), LENGTH.size)

            watched = [answered]
            if engine := kernel.OpenProcess(_SYNCHRONIZE, False, before.process_id):
                held.callback(kernel.CloseHandle, engine)
                watched.append(engine)
            kernel.ResetEvent(answered)
            kernel.SetEvent(asked)
            if self._wait(watched, deadline) != answered:
                raise GameSilentError("the game closed before it answered")
            after = self._header(view)
            size = min(after.length, before.capacity)
            return read_reply(after, ctypes.string_at(view + HEADER.size, size))

    def _open(self, held: ExitStack, opener: Any, access: int, kind: str) -> int:
        handle = self._required(opener(access, False, f"{self.game_name}_{kind}"))
        held.callback(_kernel32().CloseHandle, handle)
        return handle

    def _required(self, handle: int | None) -> int:
        if handle:
            return handle
        if _windows_ctypes.get_last_error() == _ACCESS_DENIED:
            raise CobsmithError(
                f"Windows denies access to {self}",
                remedy="if the game runs as administrator, run cobsmith so too",
            )
        raise GameAbsentError(f"{self}: it is not running")

    def _wait(self, handles: list[int], deadline: float) -> int:
        """The first handle that is signalled. A mutex whose owner died is ours too."""
        milliseconds = max(0, round((deadline - time.monotonic()) * 1000))
        array = (_HANDLE * len(handles))(*handles)
        outcome: int = _kernel32().WaitForMultipleObjects(len(handles), array, False, milliseconds)
        if outcome == _TIMED_OUT:
            raise timed_out(self, self.timeout)
        for first in (_SIGNALLED, _ABANDONED):
            if 0 <= outcome - first < len(handles):
                return handles[outcome - first]
        raise GameSilentError(f"{self}: Windows error {_windows_ctypes.get_last_error()}")

    def _header(self, view: int) -> SharedHeader:
        header = read_header(ctypes.string_at(view, HEADER.size))
        if header is None:
            raise GameAbsentError(f"{self}: it does not belong to a Creatures engine")
        return header
