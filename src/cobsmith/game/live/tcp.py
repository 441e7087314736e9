"""The port of the Linux engine and of openc2e: one request to a connection, ended by `rscr`.

The engine reads a request as it reads a .cos file, by lines of limited length. It gives no status:
an error is only text in the reply.
"""

import re
from collections.abc import Iterator

from cobsmith import codepage
from cobsmith.errors import CobsmithError
from cobsmith.game.live.exchange import MAGIC
from cobsmith.game.live.sockets import LONGEST_REPLY, SocketRoute
from cobsmith.game.live.transport import Reply, Request, wire_text

_WIDTH = 200
_WORD = re.compile(r"""(?:"(?:[^"\\]|\\.)*+"?|\[[^\]]*+\]?|'.'|\S)++""")
_MEANS_MORE_AT_LINE_START = ("*", "scrp", "iscr", "rscr", "endm")


class TcpTransport(SocketRoute):
    protocol = "TCP"

    def send(self, request: Request) -> Reply:
        lines = list(_folded(request.code))
        if request.event:
            lines = [f"scrp {request.event}", *lines, "endm"]
        # The game is frozen until it has the whole request, so it goes in one write.
        data = wire_text("\n".join([*lines, "rscr\n"]))
        with self.connect() as connection:
            connection.write(data)
            start = connection.read(len(MAGIC))
            if start == MAGIC:
                raise CobsmithError(f"{self}: this is a CPX server", remedy="add --via cpx")
            reply = start + connection.read(LONGEST_REPLY)
        if len(reply) > LONGEST_REPLY:
            raise self.broken(f"the reply is over {LONGEST_REPLY:,} bytes")
        text = codepage.decode(reply).rstrip("\0")
        # Storing a script prints nothing, unless it fails.
        return Reply(text, failed=bool(request.event and text.strip()))


def _folded(code: str) -> Iterator[str]:
    """Short lines that the engine will join into the same code."""
    code, start = code.replace("\n", " "), 0
    for word in _WORD.finditer(code):
        full = word.end() - start > _WIDTH and word.start() > start
        if full and not word[0].startswith(_MEANS_MORE_AT_LINE_START):
            yield code[start : word.start()].rstrip()
            start = word.start()
    yield code[start:]
