"""A stand-in for the game, and servers that put it behind the documented framing of TCP and CPX.

It knows a few commands. `oops` does not compile, and `boom` fails when it is run. The servers note
every breach of the framing, and the fixture fails the test on any.
"""

import re
import socket
import struct
import threading

from cobsmith import codepage

HEADER = struct.Struct("<4sIiII4x")
TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|\*.*|\S+')


class CaosError(Exception):
    pass


class Engine:
    def __init__(self):
        self.name = "Docking Station"
        self.scriptorium = {}
        self.log = []
        """What was stored and run, less the marks and questions of the client."""
        self.files = set()
        self.before_each = lambda: None

    def store(self, key, code):
        self._compile(code)
        self.before_each()
        self.scriptorium[key] = code
        self.log.append(f"scrp {key}")

    def run(self, code):
        tokens, printed = self._compile(code), ""
        words = [token[0] for token in tokens]
        if not {"gnam", "pray", "gids"} & set(words):
            self.before_each()
            self.log.append(re.sub(r'outs "</?cobsmith>"', "", code).strip())
        for index, word in enumerate(words):
            if word in ("stop", "subr"):
                break
            if word == "boom":
                raise CaosError(printed + self._quoting("Invalid targ", code, tokens[index]))
            printed += self._output(words[index : index + 6])
        return printed

    def _output(self, words):
        match words:
            case ["outs", "gnam", *_]:
                return self.name
            case ["outs", text, *_]:
                return text[1:-1]
            case ["outv", "pray", "file", name, *_]:
                return "0" if name[1:-1] in self.files else "1"
            case ["gids", "spcs", family, genus, species, *_]:
                keys = (key.rpartition(" ") for key in self.scriptorium)
                return " ".join(n for held, _, n in keys if held == f"{family} {genus} {species}")
        return ""

    def _compile(self, code):
        tokens = [token for token in TOKEN.finditer(code) if token[0][0] != "*"]
        for token in tokens:
            if token[0] in ("oops", "rscr", "iscr", "scrp"):
                raise CaosError(self._quoting("Invalid command", code, token))
        return tokens

    @staticmethod
    def _quoting(message, code, token):
        at = token.start()
        return f"{message}\n... {code[max(0, at - 30) : at]}{{@}}{code[at : at + 30]} ..."


class Server:
    """Listens on a free loopback port, and gives each connection to `serve` in turn."""

    def __init__(self, serve):
        self.breaches = []
        self.received = []
        self.closing = threading.Event()
        self._serve = serve
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        self._thread = threading.Thread(target=self._accept, daemon=True)
        self._thread.start()

    def _accept(self):
        while True:
            link, _ = self._listener.accept()
            with link:
                if self.closing.is_set():
                    return
                try:
                    self._serve(link, self)
                except ConnectionError:
                    pass
                except Exception as error:
                    self.breaches.append(error)

    def close(self):
        self.closing.set()
        socket.create_connection(("127.0.0.1", self.port)).close()
        self._thread.join()
        self._listener.close()


def read_tcp_request(link, server):
    data = b""
    while b"\nrscr" not in data and (piece := link.recv(1 << 20)):
        data += piece
    if data.endswith(b"\nrscr"):
        data += link.recv(1)
    request, _, rest = data.partition(b"\nrscr")
    assert rest == b"\n", "the request must end with its first rscr line"
    assert b"\0" not in request
    server.received.append(codepage.decode(request))
    return server.received[-1]


def tcp(engine):
    def serve(link, server):
        scripts, install, key = {}, [], None
        for line in map(str.strip, read_tcp_request(link, server).split("\n")):
            assert len(line) < 1024
            if line.startswith("scrp"):
                scripts[key := " ".join(line.split()[1:5])] = []
            elif line.startswith(("endm", "iscr")):
                key = None
            elif not line.startswith("*"):
                (scripts[key] if key else install).append(line)
        try:
            for key, lines in scripts.items():
                engine.store(key, " ".join(lines))
            reply = engine.run(" ".join(install)) if install else ""
        except CaosError as error:
            reply = str(error)
        link.sendall(codepage.encode(reply))

    return serve


def exchange(engine, request):
    """The result and reply for one request of the shared memory protocol."""
    assert request.index(b"\0") == len(request) - 1
    verb, _, code = codepage.decode(request[:-1]).partition("\n")
    try:
        if verb.startswith("scrp "):
            assert "endm" not in code.split()
            engine.store(verb.removeprefix("scrp "), code)
            return 0, b"\0"
        assert verb == "execute"
        return 0, codepage.encode(engine.run(code)) + b"\0"
    except CaosError as error:
        return 1, codepage.encode(str(error)) + b"\0"


def header(result=0, length=0, capacity=1 << 20):
    return HEADER.pack(b"c2e@", 42, result, length, capacity)


def read_cpx_request(link, capacity=1 << 20):
    link.sendall(header(capacity=capacity))
    with link.makefile("rb") as stream:
        size = stream.read(4)
        return stream.read(int.from_bytes(size, "little")) if size else None


def cpx(engine, *, reports_errors=True, capacity=1 << 20):
    def serve(link, server):
        if request := read_cpx_request(link, capacity):
            result, reply = exchange(engine, request)
            for piece in (header(result * reports_errors, len(reply)), reply[:1], reply[1:]):
                link.sendall(piece)

    return serve
