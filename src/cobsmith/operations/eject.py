"""Taking an agent's objects and scripts out of a running world. No file is touched."""

from collections.abc import Sequence
from pathlib import Path

from cobsmith.addon.games import Game
from cobsmith.caos.classifier import Classifier
from cobsmith.edits.remover import require_own_classifier
from cobsmith.game.live.address import Address
from cobsmith.game.live.ejecting import Ejected, eject_cargoes, eject_classifier
from cobsmith.game.live.session import Session, stated_game
from cobsmith.limits import DEFAULT_LIMITS, Limits
from cobsmith.operations.inject import open_cargoes


def eject(
    target: Path | Classifier,
    address: Address,
    *,
    agents: Sequence[str] = (),
    limits: Limits = DEFAULT_LIMITS,
) -> Ejected:
    """`target` is whatever `inject` takes, or the classifier of objects whose add-on is lost."""
    if isinstance(target, Path):
        session, cargoes = open_cargoes(target, address, agents, limits)
        return eject_cargoes(session, cargoes, limits)
    game = stated_game(address) or Game.DS
    require_own_classifier(target, game.variant)
    return eject_classifier(Session(address, game.profile.generation), target, limits)
