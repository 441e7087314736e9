"""CPX: the shared memory exchange, relayed over TCP by a server that runs beside the game.

It is how a game under Wine or Proton is reached from outside.
"""

from cobsmith.game.live.transports.base import (
    HEADER,
    LENGTH,
    GameAbsentError,
    Reply,
    Request,
    SharedHeader,
    read_header,
    read_reply,
    write_request,
)
from cobsmith.game.live.transports.tcp import LONGEST_REPLY, GameSocket, SocketRoute

_SERVER_FAILURE = "caosprox"


class CpxTransport(SocketRoute):
    protocol = "CPX"

    def send(self, request: Request) -> Reply:
        with self.connect() as connection:
            greeting = self._header(connection)
            # A server that has no game to ask may state no capacity. Its reply says why.
            data = write_request(request, greeting.capacity or LONGEST_REPLY)
            connection.write(LENGTH.pack(len(data)) + data)
            header = self._header(connection)
            if header.length > LONGEST_REPLY:
                raise self.broken(f"the reply is over {LONGEST_REPLY:,} bytes")
            answer = connection.read(header.length)
        if len(answer) < header.length:
            raise self.broken("the reply was cut short")
        reply = read_reply(header, answer)
        if reply.failed and reply.text.startswith(_SERVER_FAILURE):
            raise GameAbsentError(f'{self}: the server says "{reply.text.strip()[:200]}"')
        return reply

    def _header(self, connection: GameSocket) -> SharedHeader:
        data = connection.read(HEADER.size)
        header = read_header(data)
        if header is None:
            raise self.broken("this is no CPX server" if data else "it closed without an answer")
        return header
