"""Injecting as an Injector does: the reasons to refuse, then the files, then the scripts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from cobsmith.addon.script import Script
from cobsmith.caos.classifier import ScriptRole
from cobsmith.caos.engine_loader import hazards
from cobsmith.caos.problems import Problem
from cobsmith.caos.syntax.lexer import Tokens
from cobsmith.diagnostics import Diagnostic, Severity, listing
from cobsmith.files.names import safe_name
from cobsmith.game.ledger.plan import Plan
from cobsmith.game.ledger.transaction import commit
from cobsmith.game.live.connect import Session
from cobsmith.game.live.dependencies import Provisioner, declared, files_beside, provisions
from cobsmith.game.live.engine import EngineError
from cobsmith.game.live.payload import Payload
from cobsmith.game.live.quota import ANYWAY, Allowance
from cobsmith.game.live.requests import injection_steps
from cobsmith.game.state.open_game import OpenGame, open_game
from cobsmith.limits import Limits
from cobsmith.profiles.games import Folder, Game, Variant
from cobsmith.remedies import Means, by, either, joined
from cobsmith.sourcetext import SourceText


@dataclass
class Injected:
    names: list[str]
    game: Game
    refusals: list[Diagnostic] = field(default_factory=list)
    """If there are any, nothing was copied or injected."""
    warnings: list[Diagnostic] = field(default_factory=list)
    route: str = ""
    files: list[Path] = field(default_factory=list)
    """The files that were put in the game's folders."""
    event_scripts: int = 0
    install_scripts: int = 0
    left: int | None = None
    """How many more injections there are, where that is limited."""
    output: str = ""
    """What the scripts printed."""
    confirmed: bool = False
    """Whether the game showed that every script worked. If not, `warnings` says why."""

    @property
    def summary(self) -> str:
        names = listing(self.names)
        return f"injected {names}" if self.confirmed else f"sent {names} to the game"


class Injection:
    def __init__(
        self, session: Session, payloads: Sequence[Payload], *, force: bool, limits: Limits
    ) -> None:
        self._session = session
        self._payloads = payloads
        self._force = force
        self._limits = limits
        self._allowances = [
            Allowance(payload.agent) if payload.agent else None for payload in payloads
        ]
        self._scripts = [
            script
            for payload, allowance in zip(payloads, self._allowances, strict=True)
            for script in (allowance.scripts if allowance else payload.scripts)
        ]
        self._result = Injected([payload.name for payload in payloads], session.game)

    def run(self) -> Injected:
        result, steps = self._result, injection_steps(self._scripts)
        if self._refuses(self._objections()):
            return result
        running = self._session.running
        game, warnings = self._plan_files()
        if self._refuses(self._wants(game)):
            result.warnings += game.warnings if game else ()
            return result
        if game:
            self._commit(game.plan(f"inject {listing(result.names)}", warnings))
        try:
            if game and self._has_catalogues():
                running.reload_catalogues()
            result.output, doubts = running.perform(steps)
        except EngineError as error:
            error.diagnostics += result.warnings  # A file that was not replaced may be the cause.
            raise
        result.route, result.confirmed = str(running.transport), not doubts
        result.warnings += doubts
        result.event_scripts = sum(step.is_event for step in steps)
        result.install_scripts = len(steps) - result.event_scripts
        for allowance in filter(None, self._allowances):
            allowance.take()
            result.left = allowance.left if len(self._allowances) == 1 else None
        return result

    def _refuses(self, objections: Iterator[Diagnostic]) -> bool:
        for objection in objections:
            if objection.severity is not Severity.ERROR:
                self._result.warnings.append(objection)
            elif self._force:
                self._result.warnings.append(Diagnostic(objection.message, objection.at))
            else:
                self._result.refusals.append(objection)
        return bool(self._result.refusals)

    def _objections(self) -> Iterator[Diagnostic]:
        """The objections that can be made without asking the game."""
        game = self._session.game
        for payload in self._payloads:
            if game not in payload.games:
                # Docking Station runs what Creatures 3 does, where the two are docked.
                meant = f"this is for {payload.games[0].profile.title}, not {game.profile.title}"
                if game is Game.DS:
                    yield Diagnostic(meant, payload.location, "it may need a docked world")
                else:
                    yield Diagnostic(meant, payload.location, ANYWAY, Severity.ERROR)
        for allowance in filter(None, self._allowances):
            yield from allowance.objections()
        for script in self._scripts:
            yield from _script_faults(script)

    def _plan_files(self) -> tuple[OpenGame | None, list[Diagnostic]]:
        """The game with the files planned, if a folder is needed and known, and any warnings."""
        bare = not any(map(_brings_files, self._payloads))
        if bare or (installation := self._session.installation) is None:
            return None, []
        game, warnings = open_game(installation, self._limits), list[Diagnostic]()
        for payload in self._payloads:
            provisioner = Provisioner(game, payload, force=self._force)
            for file in provisions(payload, installation, self._limits):
                warnings += provisioner.provide(file)
        return game, warnings

    def _has_catalogues(self) -> bool:
        """Catalogues that an earlier run copied count too: the game may not have read them yet."""
        needed = (dependency for payload in self._payloads for dependency in declared(payload))
        return any(dependency.folder is Folder.CATALOGUE for dependency in needed)

    def _commit(self, plan: Plan) -> None:
        if plan.proposal:
            commit(plan.installation, plan.proposal)
            self._result.files = [change.path for change in plan.proposal.changes]
        self._result.warnings += plan.warnings

    def _wants(self, game: OpenGame | None) -> Iterator[Diagnostic]:
        """What the scripts need and the game lacks."""
        for payload in self._payloads:
            yield from self._missing_files(payload, game)
        wanting = next(filter(_needs_a_norn, self._scripts), None)
        if wanting and not self._session.running.has_selected_creature():
            remedy = joined("; ", "select a creature in the game", ANYWAY)
            yield Diagnostic("this needs a creature", wanting.location, remedy, Severity.ERROR)

    def _missing_files(self, payload: Payload, game: OpenGame | None) -> Iterator[Diagnostic]:
        for dependency in declared(payload):
            if dependency.folder is None:
                message = f"{dependency.name} has no category that the game accepts"
                yield Diagnostic(message, dependency.location, ANYWAY, Severity.ERROR)
        listed = [d for d in declared(payload) if d.folder and not _is_in(game, d.folder, d.name)]
        if not self._session.game.is_classic:
            listed = self._session.running.lacks(listed)
        names = [dependency.name for dependency in listed]
        if game and names:
            message = f"this needs {listing(names)}, which it does not hold and the game lacks"
            yield Diagnostic(message, listed[0].location, ANYWAY, Severity.ERROR)
        elif game is None:
            yield from _without_a_folder(payload, names)


def _without_a_folder(payload: Payload, listed: list[str]) -> Iterator[Diagnostic]:
    remedy = either(
        by(Means.GAME_FOLDER, "name it"), "install the add-on on the game's computer first"
    )
    if listed:
        # The earlier games cannot be asked what they have, and crash on a missing sprite.
        verb = "may lack" if payload.games[0].is_classic else "lacks"
        message = f"the game {verb} {listing(listed)}, and its folder is not known"
        yield Diagnostic(message, payload.location, joined("; ", remedy, ANYWAY), Severity.ERROR)
    elif loose := _loose_names(payload):
        message = f"{listing(loose)} could not be copied, since the game's folder is not known"
        yield Diagnostic(message, payload.location, remedy)


def _loose_names(payload: Payload) -> list[str]:
    assets = payload.agent.addon.assets if payload.agent else ()
    return [*(a.name for a in assets if not a.packed), *(p.name for p in files_beside(payload))]


def _brings_files(payload: Payload) -> bool:
    return bool(declared(payload) or _loose_names(payload))


def _is_in(game: OpenGame | None, folder: Folder, name: str) -> bool:
    if game is None or folder not in game.installation.searched:
        return False
    placed = map(str.lower, game.changes.names(game.installation.write_folder(folder)))
    name = safe_name(name)
    return name.lower() in placed or game.installation.find(folder, name) is not None


def _needs_a_norn(script: Script) -> bool:
    """Whether it is Creatures 1 install code that is about the selected creature."""
    if script.variant is not Variant.C1 or script.role is not ScriptRole.INSTALL:
        return False
    return "norn" in Tokens(SourceText(script.text), script.variant, stored=True).texts


def _script_faults(script: Script) -> Iterator[Diagnostic]:
    """The first two games may crash on bad CAOS. The later games report it themselves.

    What their loader would misread has to be found here, since we do the loading.
    """
    program = script.facts.program
    if script.variant.is_classic:
        remedy = joined("; ", "Creatures 1 and 2 can crash on this", ANYWAY)
        if program.errors:
            yield _located(program.errors[0], script)._replace(remedy=remedy)
    elif script.role is ScriptRole.FILE:
        yield from (_located(problem, script) for problem in hazards(program))


def _located(problem: Problem, script: Script) -> Diagnostic:
    return Diagnostic(
        problem.message, script.locate(problem.start), problem.remedy, problem.severity
    )
