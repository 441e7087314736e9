"""Runs `async def` tests, on a loop whose clock a test can put forward."""

import asyncio
import inspect
import threading

import pytest

from tests.support.warp_peers import SkippingClock

# Only so that a hang ends in a failure with a traceback. No test comes near it.
HANG_SECONDS = 120


@pytest.hookimpl(tryfirst=True)
def pytest_pyfunc_call(pyfuncitem):
    test = pyfuncitem.obj
    if not inspect.iscoroutinefunction(test):
        return None
    arguments = {name: pyfuncitem.funcargs[name] for name in inspect.signature(test).parameters}

    async def guarded():
        loop, task = asyncio.get_running_loop(), asyncio.current_task()
        loop.time = SkippingClock()
        faults = []
        loop.set_exception_handler(lambda _, context: faults.append(context))
        watchdog = threading.Timer(HANG_SECONDS, loop.call_soon_threadsafe, [task.cancel])
        watchdog.start()
        try:
            await test(**arguments)
        finally:
            watchdog.cancel()
        assert not faults

    asyncio.run(guarded())
    return True


@pytest.fixture(autouse=True)
def no_fault_in_the_relay(caplog):
    yield
    assert not [record.exc_text for record in caplog.get_records("call") if record.exc_info]
