"""Adding an agent or a script to a running world, and taking it out again."""

from collections.abc import Sequence
from pathlib import Path

from cobsmith.addon.addon import AddOn
from cobsmith.addon.load.sniff import ADDON_SUFFIXES
from cobsmith.caos.classifier import Classifier
from cobsmith.diagnostics import Diagnostic
from cobsmith.edits.remover import require_own_classifier
from cobsmith.edits.settle.moves import MoveKind
from cobsmith.errors import CobsmithError
from cobsmith.files.names import suffix_of
from cobsmith.files.reading import read_text
from cobsmith.game.live.address import GameAddress
from cobsmith.game.live.connect import Session, stated_game
from cobsmith.game.live.eject import Ejected, eject_classifier, eject_payloads
from cobsmith.game.live.inject import Injected, Injection
from cobsmith.game.live.payload import Payload, choose, fit_for, payloads_of, script_payload
from cobsmith.game.live.transports.base import GameAbsentError, GameSilentError
from cobsmith.inputs import InputKind, one_addon, resolve
from cobsmith.limits import DEFAULT_LIMITS, Limits
from cobsmith.operations.settled import as_installed
from cobsmith.profiles.games import Game


def inject(
    path: Path,
    address: GameAddress,
    *,
    agents: Sequence[str] = (),
    force: bool = False,
    limits: Limits = DEFAULT_LIMITS,
) -> Injected:
    """`path` is an add-on, a zip that holds an add-on, a project, a source or a .cos file.

    `agents` chooses among several. `force` overrides what would be the result's `refusals`.
    """
    session, payloads, notes = _open_payloads(path, address, agents, limits)
    result = Injection(session, payloads, force=force, limits=limits).run()
    result.warnings[:0] = notes
    return result


def _open_payloads(
    path: Path, address: GameAddress, agents: Sequence[str], limits: Limits
) -> tuple[Session, list[Payload], list[Diagnostic]]:
    """What `path` has for the game at `address`, with a note if that differs from the file."""
    if resolve(path, limits) in (InputKind.SCRIPT, InputKind.TEXT):
        offered = [script_payload(read_text(path, limits), path, stated_game(address), limits)]
        session = Session(address, offered[0].generation)
        return session, choose(session.game, offered, agents), []
    addon = one_addon(path, limits)
    beside = path.parent if suffix_of(path.name) in ADDON_SUFFIXES else None
    offered = payloads_of(addon, beside)
    session = Session(address, offered[0].generation)
    settled, moves, notes = as_installed(addon, session, limits)
    renamed = {m.old.strip().casefold(): m.new for m in moves if m.kind is MoveKind.AGENT}
    names = [renamed.get(name.strip().casefold(), name) for name in agents]
    offered = payloads_of(settled, beside) if moves else offered
    return session, choose(session.game, offered, names), notes


class Reloader:
    """Keeps a world in step with an add-on that is built again and again."""

    def __init__(self, address: GameAddress, limits: Limits = DEFAULT_LIMITS) -> None:
        self._address = address
        self._limits = limits
        self._in_world: list[Payload] = []

    def reload(self, addon: AddOn) -> Injected:
        """Eject the last version, whose classifiers may have been others, and inject `addon`."""
        session = Session(self._address, addon.generation)
        settled, _, notes = as_installed(addon, session, self._limits)
        payloads = fit_for(session.game, payloads_of(settled))
        # The first time, the world may still hold what an earlier run put there.
        old = [
            payload for payload in self._in_world if payload.generation == addon.generation
        ] or payloads
        warnings = [warning for payload in old for warning in self._eject(session, payload)]
        self._in_world = payloads
        result = Injection(session, payloads, force=False, limits=self._limits).run()
        result.warnings = list(dict.fromkeys([*notes, *warnings, *result.warnings]))
        return result

    def _eject(self, session: Session, payload: Payload) -> list[Diagnostic]:
        """A remover that fails must not keep the author from trying the next version."""
        try:
            return eject_payloads(session, [payload], self._limits).warnings
        except (GameAbsentError, GameSilentError):
            raise
        except CobsmithError as error:
            return [d.as_warning() for d in error.diagnostics]


def eject(
    target: Path | Classifier,
    address: GameAddress,
    *,
    agents: Sequence[str] = (),
    limits: Limits = DEFAULT_LIMITS,
) -> Ejected:
    """`target` is whatever `inject` takes, or the classifier of objects whose add-on is lost."""
    if isinstance(target, Path):
        session, payloads, notes = _open_payloads(target, address, agents, limits)
        result = eject_payloads(session, payloads, limits)
        result.warnings[:0] = notes
        return result
    game = stated_game(address) or Game.DS
    require_own_classifier(target, game.variant)
    return eject_classifier(Session(address, game.profile.generation), target, limits)
