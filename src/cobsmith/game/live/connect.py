"""Reaching a running game: the routes to try, likeliest first, and the session that tries them."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from ipaddress import ip_address
from pathlib import Path

from cobsmith.errors import CobsmithError
from cobsmith.game.detect.find import find_installations, open_installation
from cobsmith.game.detect.host import Host
from cobsmith.game.installation import Installation
from cobsmith.game.live.address import GameAddress, Via
from cobsmith.game.live.engine import RunningGame
from cobsmith.game.live.transports.base import Transport
from cobsmith.game.live.transports.cpx import CpxTransport
from cobsmith.game.live.transports.ole import OleTransport
from cobsmith.game.live.transports.shared_memory import SharedMemoryTransport
from cobsmith.game.live.transports.tcp import TcpTransport
from cobsmith.profiles.games import Game, games_of
from cobsmith.remedies import Means, by, either

LOOPBACK = "127.0.0.1"
TCP_PORT = 20001
CPX_PORT = 19960
PORTS = range(1, 1 << 16)


def routes(
    address: GameAddress, games: Sequence[Game], installation: Installation | None
) -> list[Transport]:
    """`games` are the games that may be running, all of one generation. Nothing is connected."""
    host, timeout = Host.current(), address.timeout
    found: list[Transport] = []
    for via in [address.via] if address.via else _usual(address, games[0], host):
        _require_possible(via, address, games[0], host)
        if via is Via.TCP:
            ports = [address.port] if address.port else _tcp_ports(address, installation, host)
            found += [TcpTransport(address.host or LOOPBACK, port, timeout) for port in ports]
        elif via is Via.CPX:
            server = address.host or os.environ.get("CPX_HOST") or LOOPBACK
            found.append(CpxTransport(server, address.port or _cpx_port(), timeout))
        elif via is Via.MEMORY:
            names = [installation.engine_name] if installation else [g.profile.title for g in games]
            found += [SharedMemoryTransport(name, timeout) for name in names]
        else:
            found += [OleTransport(game, timeout) for game in games]
    return list(dict.fromkeys(found))


def is_local(transport: Transport) -> bool:
    """Whether the game on this route reads this computer's folders."""
    return not isinstance(transport, TcpTransport | CpxTransport) or _is_loopback(transport.host)


def _usual(address: GameAddress, game: Game, host: Host) -> list[Via]:
    if address.port:
        return [Via.TCP]
    if game.is_classic:
        return [Via.TCP] if address.host or not host.is_windows else [Via.OLE]
    if os.environ.get("CPX_HOST") or os.environ.get("CPX_PORT"):
        return [Via.CPX]
    return [Via.MEMORY if host.is_windows and not address.host else Via.TCP, Via.CPX]


def _require_possible(via: Via, address: GameAddress, game: Game, host: Host) -> None:
    if via is not Via.TCP and game.is_classic != (via is Via.OLE):
        remedy = by(Means.TRANSPORT, "choose another connection")
        raise CobsmithError(f"{game.profile.title} cannot be reached by {via}", remedy=remedy)
    if via in (Via.MEMORY, Via.OLE) and (address.host or address.port):
        raise CobsmithError(f"a connection by {via} has no host or port", remedy="leave them out")
    if via in (Via.MEMORY, Via.OLE) and not host.is_windows:
        raise CobsmithError(
            f"a connection by {via} works only on Windows",
            remedy="under Wine, run cobsmith in the game's Wine prefix"
            if game.is_classic
            else by(Means.CPX, "under Wine, connect to a CPX server"),
        )


def _tcp_ports(address: GameAddress, installation: Installation | None, host: Host) -> list[int]:
    """The engine counts up from a port that is taken, and notes where it ended. Notes go stale."""
    notes = [installation.home / "port"] if installation else []
    notes.append(host.home / ".creaturesengine" / "port")
    noted = _noted_ports(notes) if _is_loopback(address.host or LOOPBACK) else ()
    configured = installation.settings("user.cfg").number("Port") if installation else None
    return [*noted, configured if configured and configured in PORTS else TCP_PORT]


def _noted_ports(notes: list[Path]) -> Iterator[int]:
    for note in filter(Path.is_file, notes):
        with suppress(OSError), note.open("rb") as stream:
            if port := _port(stream.read(16).decode("ascii", "replace")):
                yield port


def _cpx_port() -> int:
    setting = os.environ.get("CPX_PORT")
    port = _port(setting) if setting else CPX_PORT
    if port is None:
        raise CobsmithError(f'CPX_PORT is "{setting}", which is no port', remedy="correct it")
    return port


def _port(text: str) -> int | None:
    text = text.strip()
    return int(text) if text.isdecimal() and len(text) < 6 and int(text) in PORTS else None


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def stated_game(address: GameAddress) -> Game | None:
    """The game that the user has named, by its folder or by its name."""
    return open_installation(address.folder, address.game).game if address.folder else address.game


class Session:
    def __init__(self, address: GameAddress, generation: int) -> None:
        """`generation` is the generation of the scripts that are to be sent."""
        self._address = address
        self._named = open_installation(address.folder, address.game) if address.folder else None
        stated = self._named.game if self._named else address.game
        possible = games_of(generation)[::-1]  # The newer is likelier to be running.
        if stated and stated not in possible:
            meant = " or ".join(game.profile.title for game in possible)
            raise CobsmithError(f"this is for {meant}, and {stated.profile.title} cannot run it")
        self._games = (stated,) if stated else possible

    @property
    def game(self) -> Game:
        return self._games[0] if len(self._games) == 1 else self.running.game

    @cached_property
    def running(self) -> RunningGame:
        running = RunningGame.find(routes(self._address, self._games, self._named), self._games)
        if running.game not in self._games:
            elsewhere = by(Means.ADDRESS, "say where the other game listens")
            raise CobsmithError(
                f"the game on {running.transport} is {running.game.profile.title}, "
                f"not {self._games[0].profile.title}",
                remedy=either("correct the choice of game", elsewhere),
            )
        return running

    @cached_property
    def installation(self) -> Installation | None:
        """The folder that was named, or else this computer's only copy of the running game."""
        if self._named or not is_local(self.running.transport):
            return self._named
        found = [each for each in self.possible_installations if each.game is self.running.game]
        return found[0] if len(found) == 1 else None

    @cached_property
    def possible_installations(self) -> list[Installation]:
        """What `installation` may turn out to be. The game is not asked."""
        if self._named:
            return [self._named]
        return [each for each in find_installations() if each.game in self._games]
