"""Finding out who is online, although the protocol has no list.

It can only draw one online user at random. So draw until nobody new has turned up for long enough
that one more user would almost surely have, and ask after those whom the server has mentioned.
"""

import asyncio
from functools import partial

from cobsmith.formats.netbabel.to_client import OnlineAnswer, RandomUser
from cobsmith.formats.netbabel.to_server import AskOnline, AskRandomUser
from cobsmith.formats.netbabel.users import UserId
from cobsmith.warp.connection import Connection

# With this many fruitless draws for each user found, one is missed about once in 150,000 times.
_PATIENCE = 12
_BATCH = 256
_MOST_DRAWS = 30_000


async def others_online(connection: Connection) -> set[UserId]:
    found = await _draw(connection)
    hinted = list(connection.hints - found)
    answers = await asyncio.gather(
        *(connection.ask(partial(AskOnline, user=user), OnlineAnswer) for user in hinted)
    )
    found.update(user for user, answer in zip(hinted, answers, strict=True) if answer.online)
    return found - {connection.own}


async def _draw(connection: Connection) -> set[UserId]:
    found: set[UserId] = set()
    draws = fruitless = 0
    while draws < _MOST_DRAWS and (wanted := _PATIENCE * (len(found) + 1) - fruitless) > 0:
        batch = (connection.ask(AskRandomUser, RandomUser) for _ in range(min(wanted, _BATCH)))
        for reply in await asyncio.gather(*batch):
            draws += 1
            fruitless += 1
            if reply.user is not None and reply.user not in found:
                found.add(reply.user)
                fruitless = 0
    return found
