"""The listening socket.

This stands in for `loop.create_server`, which on Windows closes the listener for good after one
failed accept. A client can cause that just by resetting its connection early.
"""

import asyncio
import logging
import socket
from collections.abc import Callable

from cobsmith.errors import CobsmithError
from cobsmith.remedies import Means, by
from cobsmith.warp.address import Address, cause_of

_log = logging.getLogger(__name__)

_BACKLOG = 1024
_PAUSE_AFTER_FAILURE = 0.1


def listen(address: Address) -> socket.socket:
    """One socket, so that port 0 means one port. Given a choice it is IPv4, for the game."""
    try:
        choices = socket.getaddrinfo(*address, type=socket.SOCK_STREAM)
        family, _, _, _, place = min(choices, key=lambda choice: choice[0] != socket.AF_INET)
        listener = socket.create_server(place, family=family, backlog=_BACKLOG)
    except (OSError, UnicodeError) as error:
        raise CobsmithError(
            f"cannot listen on {address}: {cause_of(error)}",
            remedy=by(Means.ADDRESS, "choose a host that belongs to this computer and a free port"),
        ) from None
    listener.setblocking(False)
    return listener


async def accept_all(listener: socket.socket, new_link: Callable[[], asyncio.Protocol]) -> None:
    """Runs until it is cancelled."""
    loop = asyncio.get_running_loop()
    async with asyncio.TaskGroup() as attaching:
        while True:
            try:
                client, _ = await loop.sock_accept(listener)
            except OSError as error:
                _log.info("a connection could not be accepted: %s", cause_of(error))
                await asyncio.sleep(_PAUSE_AFTER_FAILURE)
            else:
                attaching.create_task(_attach(client, new_link))
                await asyncio.sleep(0)  # A flood of connections must not starve the clients.


async def _attach(client: socket.socket, new_link: Callable[[], asyncio.Protocol]) -> None:
    try:
        # Packets are small, and each waits for the previous reply.
        client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        await asyncio.get_running_loop().connect_accepted_socket(new_link, client)
    except OSError:
        client.close()
