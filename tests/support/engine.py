"""A stand-in for the game, and servers that put it behind the documented framing of TCP and CPX.

It knows a few commands. `oops` does not compile, and `boom` fails when it is run. `Engine` answers
as a release build of the real engine was seen to, and `Openc2e` as openc2e does. The servers note
every breach of the framing, and the fixture fails the test on any.
"""

import re
import socket
import struct
import threading
from contextlib import suppress

from cobsmith import codepage

HEADER = struct.Struct("<4sIiII4x")
TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|\*.*|\S+')


class CaosError(Exception):
    pass


class ScriptInUseError(CaosError):
    pass


class Engine:
    stored = "OK"
    """What its request handler answers to an event script."""
    questions = frozenset({"gnam", "pray", "gids", "sorc", "sorq", "totl"})

    def __init__(self):
        self.name = "Docking Station"
        self.scriptorium = {}
        self.running = set()
        """The keys of the scripts that some object is in the middle of."""
        self.objects = {}
        self.log = []
        """What was stored and run, less the marks and questions of the client."""
        self.files = set()
        self.catalogues = None
        """The folder that `reaf` reads."""
        self.tags = set()
        self.journal = ""
        self.before_each = lambda: None

    def store(self, key, code):
        self._compile(code)
        self.before_each()
        if key in self.running:
            raise ScriptInUseError("Script in use")
        self.scriptorium[key] = code
        self.log.append(f"scrp {key}")

    def run(self, code):
        tokens, printed, to_file = self._compile(code), "", False
        words = [token[0] for token in tokens]
        if self.questions.isdisjoint(words):
            self.before_each()
            self.log.append(re.sub(r' ?outs "</?cobsmith>"', "", code).strip())
        for index, word in enumerate(words):
            if word in ("stop", "subr") and words[index - 1] != "gsub":
                break
            if word == "boom":
                raise CaosError(
                    self._failure(printed, self._quoting("Invalid targ", code, tokens[index]))
                )
            to_file |= word == "oope"
            try:
                output = self._output(words[index : index + 6])
            except CaosError as error:
                raise CaosError(self._failure(printed, str(error))) from None
            if to_file:
                self.journal += output
            else:
                printed += output
        return printed

    def _output(self, words):
        match words:
            case ["outs", "gnam", *_]:
                return self.name
            case ["outs", "sorc", *key]:
                return self._source(" ".join(key))
            case ["outv", "sorq", *key]:
                return str(int(" ".join(key) in self.scriptorium))
            case ["outv", "totl", *classifier]:
                return str(self.objects.get(" ".join(classifier[:3]), 0))
            case ["outs", text, *_]:
                return text[1:-1]
            case ["outv", "pray", "file", name, *_]:
                return "0" if name[1:-1] in self.files else "1"
            case ["gids", "spcs", family, genus, species, *_]:
                keys = (key.rpartition(" ") for key in self.scriptorium)
                return " ".join(n for held, _, n in keys if held == f"{family} {genus} {species}")
            case ["reaf", *_] if self.catalogues:
                self._read_catalogues()
            case ["read", tag, *_] if self.catalogues and tag not in self.tags:
                raise CaosError(f"Catalogue Error: CLE0016: Couldn't find Tag {tag}")
        return ""

    def _source(self, key):
        if key not in self.scriptorium:
            raise CaosError("Script not found")
        return self.scriptorium[key] + " "

    def _read_catalogues(self):
        texts = (path.read_text() for path in self.catalogues.glob("*.catalogue"))
        tags = re.findall(r'TAG ("[^"]*")', "\n".join(texts))
        if len(set(tags)) < len(tags):
            raise CaosError("Catalogue Error: a tag is defined twice")
        self.tags = set(tags)

    def _compile(self, code):
        tokens = [token for token in TOKEN.finditer(code) if token[0][0] != "*"]
        for token in tokens:
            if token[0] in ("oops", "rscr", "iscr", "scrp"):
                raise CaosError(self._failure("", self._quoting("Invalid command", code, token)))
        return tokens

    @staticmethod
    def _failure(printed, error):
        return printed + error

    @staticmethod
    def _quoting(message, code, token):
        at = token.start()
        before = f"... {code[at - 30 : at]}" if at > 30 else f"[{code[:at]}"
        after = f"{code[at : at + 30]} ..." if at + 30 < len(code) else f"{code[at:]}]"
        return f"{message} {before}{{@}}{after}"


class Openc2e(Engine):
    """An exception takes the place of all output, and quotes no code. It has no `sorc`."""

    stored = ""

    def _source(self, key):
        raise CaosError("sorc is not implemented")

    @staticmethod
    def _failure(printed, error):
        return f"### EXCEPTION: {error}"

    @staticmethod
    def _quoting(message, code, token):
        return message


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
                with suppress(ScriptInUseError):  # Only a debug build says so.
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
            return 0, engine.stored.encode() + b"\0"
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
