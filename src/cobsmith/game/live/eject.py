"""Taking things out of a running world: with the author's remover if it is sound, or with ours."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from cobsmith.addon.script import Script
from cobsmith.caos.classifier import Classifier, ScriptRole
from cobsmith.diagnostics import Diagnostic, Location, count, listing
from cobsmith.edits.remover import Footprint, cautious_remover, remover_for_classifier
from cobsmith.errors import CobsmithError
from cobsmith.game.live.connect import Session
from cobsmith.game.live.engine import RunningGame
from cobsmith.game.live.payload import Payload
from cobsmith.game.live.quota import Allowance
from cobsmith.game.live.requests import Step, removal_steps
from cobsmith.game.state.stock import StockSigns
from cobsmith.limits import Limits
from cobsmith.profiles.games import Game
from cobsmith.remedies import Means, by

_DERIVED = "derived remover"


@dataclass
class Ejected:
    names: list[str]
    game: Game
    route: str = ""
    derived: bool = False
    """Whether cobsmith worked out a remover, for want of the author's."""
    output: str = ""
    warnings: list[Diagnostic] = field(default_factory=list)
    confirmed: bool = False
    """Whether the game showed that the remover ran, and left no object. If not, see `warnings`."""

    @property
    def summary(self) -> str:
        names = listing(self.names)
        return f"ejected {names}" if self.confirmed else f"sent the remover of {names} to the game"


def eject_payloads(session: Session, payloads: Sequence[Payload], limits: Limits) -> Ejected:
    result = Ejected([payload.name for payload in payloads], session.game)
    steps = [step for payload in payloads for step in _removal(session, payload, result, limits)]
    _remove(session.running, steps, [c for p in payloads for c in _own_classifiers(p)], result)
    for payload in payloads:
        if payload.agent:
            Allowance(payload.agent).refill()
    return result


def eject_classifier(session: Session, classifier: Classifier, limits: Limits) -> Ejected:
    variant = session.game.variant
    text, warnings = remover_for_classifier(classifier, variant)
    running = session.running
    # An add-on may use any event number, and the later games can list those that it has.
    text += "".join(f"scrx {key}\n" for key in running.scripts_of(classifier))
    script = Script(text, ScriptRole.REMOVE, variant, Location(part=_DERIVED), limits)
    result = Ejected([str(classifier)], session.game, derived=True, warnings=warnings)
    _remove(running, removal_steps([script]), [classifier], result)
    return result


def _remove(
    running: RunningGame, steps: list[Step], classifiers: list[Classifier], result: Ejected
) -> None:
    result.output, doubts = running.perform(steps)
    doubts += _survivors(running, classifiers)
    result.route, result.confirmed = str(running.transport), not doubts
    result.warnings += doubts


def _own_classifiers(payload: Payload) -> list[Classifier]:
    """The classifiers that it both creates and gives scripts to. Others may be borrowed."""
    footprint = Footprint.of(payload.scripts)
    scripted = {key.classifier for key in footprint.installed}
    return [c for c in footprint.created if c in scripted and not c.has_wildcard]


def _survivors(running: RunningGame, classifiers: list[Classifier]) -> Iterator[Diagnostic]:
    """Survivors get only a warning: a remover may tell its objects to go in their own time."""
    for classifier in dict.fromkeys(classifiers):
        if left := running.objects_of(classifier):
            yield Diagnostic(
                f"after the remover, the world still has {count(left, 'object')} of {classifier}",
                remedy=by(Means.EJECT, "remove what stays", target=classifier),
            )


def _removal(session: Session, payload: Payload, result: Ejected, limits: Limits) -> list[Step]:
    # An RCB's own scripts are removers, and a .cos file keeps its remover after `rscr`.
    inside = [s for s in payload.scripts if s.role in (ScriptRole.REMOVE, ScriptRole.FILE)]
    steps = removal_steps(payload.removers or inside)
    if fault := next(filter(None, map(_fault, steps)), None):
        result.warnings.append(fault)
    elif steps:
        return steps
    variant, installation = session.game.variant, session.installation
    stock = StockSigns(installation).classifiers if installation else ()
    text, warnings = cautious_remover(payload.scripts, variant, stock)
    if not text:
        error = CobsmithError(
            "this has no remover that works, and its scripts show nothing that is safe to remove",
            payload.location,
            "if you know the object's classifier, eject that",
        )
        error.diagnostics += warnings
        raise error
    result.derived = True
    result.warnings += warnings
    at = payload.location._replace(part=_DERIVED)
    return removal_steps([Script(text, ScriptRole.REMOVE, variant, at, limits)])


def _fault(step: Step) -> Diagnostic | None:
    """Why an author's remover must not be sent. Other mistakes are for the game to report."""
    script, program = step.script, step.script.facts.program
    stray = next((each for each in step.slices if each.key), None)
    if stray:
        start, cause = stray.start, 'it has "scrp" where "scrx" was probably meant'
    elif script.variant.is_classic and program.errors:
        start, cause = program.errors[0].start, program.errors[0].message
    else:
        return None
    return Diagnostic(f"the author's remover was not used: {cause}", script.locate(start))
