"""Deriving a remover: an RCB for Creatures 1, and the remove script for the other games."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from cobsmith import codepage
from cobsmith.addon.addon import AddOn
from cobsmith.addon.containers.cob1 import remover_record
from cobsmith.addon.load.companions import rcb_name
from cobsmith.addon.loose import LooseScript
from cobsmith.addon.script import Script
from cobsmith.caos.classifier import Classifier
from cobsmith.diagnostics import Diagnostic, Location
from cobsmith.edits.remover import Footprint, remover_for_classifier, remover_for_scripts
from cobsmith.errors import CobsmithError, OverwriteError
from cobsmith.files.atomic import refuse_existing, write_file
from cobsmith.files.names import find_ignoring_case, safe_name
from cobsmith.files.reading import read_text, same_file
from cobsmith.formats.cob1 import Cob1File, write_cob1
from cobsmith.inputs import InputKind, one_addon, resolve
from cobsmith.limits import DEFAULT_LIMITS, Limits
from cobsmith.profiles.games import Game, Variant
from cobsmith.sourcetext import LINE_END


class Removal(NamedTuple):
    names: list[str]
    """The agents that it removes. An agent's C3 and DS blocks usually share a remover."""
    script: str


@dataclass
class Removers:
    removals: list[Removal]
    warnings: list[Diagnostic] = field(default_factory=list)
    written: Path | None = None

    @property
    def lines(self) -> list[str]:
        """The scripts as one text. If there are several, a comment heads each."""
        if len(self.removals) == 1:
            return self.removals[0].script.splitlines()
        lines = []
        for names, script in self.removals:
            lines += ["", f"* {codepage.printable(', '.join(names))}", *script.splitlines()]
        return lines[1:]


class _Subject(NamedTuple):
    """Scripts that one remover must undo."""

    name: str
    variant: Variant
    scripts: list[Script]


def remover(
    path: Path,
    output: Path | None = None,
    *,
    game: Game | None = None,
    force: bool = False,
    limits: Limits = DEFAULT_LIMITS,
) -> Removers:
    """Without `output`, an RCB goes beside its COB, and a script is only returned.

    `game` picks one game's agents, or says what a plain .cos file is for.
    """
    if resolve(path, limits) is InputKind.SCRIPT:
        text = LINE_END.sub("\n", read_text(path, limits))
        script = LooseScript(text, game, Location(str(path)), limits)
        subjects, file_name = [_Subject(path.stem, script.variant, [script])], path.name
    else:
        addon = one_addon(path, limits)
        subjects, file_name = _subjects(addon, game), addon.file_name
    result = _derive(subjects, Location(str(path)))
    as_rcb = subjects[0].variant is Variant.C1
    output = output or (_rcb_beside(path, file_name) if as_rcb else None)
    if output is not None:
        if same_file(output, path):
            raise OverwriteError("this is the add-on itself", Location(str(output)), "name another")
        _write(result, output, as_rcb=as_rcb, force=force)
    return result


def classifier_remover(
    classifier: Classifier, game: Game, output: Path | None = None, *, force: bool = False
) -> Removers:
    """As `remover`, for an object whose add-on is not at hand."""
    derived = remover_for_classifier(classifier, game.variant)
    result = Removers([Removal([str(classifier)], derived.text)], derived.warnings)
    if game is Game.C1:
        output = output or Path(f"{classifier}.rcb")
    if output is not None:
        _write(result, output, as_rcb=game is Game.C1, force=force)
    return result


def _subjects(addon: AddOn, game: Game | None) -> list[_Subject]:
    agents = [agent for agent in addon.agents if game is None or game in agent.games]
    if addon.is_remover:
        raise CobsmithError("this is a remover already", Location(addon.path), "name its COB")
    if not agents:
        message = "it holds no agent" + (f" for {game.profile.title}" if game else "")
        raise CobsmithError(message, Location(addon.path))
    if addon.takes_rcb:  # The Injector runs the whole RCB for any record of a COB.
        scripts = [script for agent in agents for script in agent.scripts]
        return [_Subject(agents[0].name, Variant.C1, scripts)]
    return [_Subject(agent.name, agent.variant, list(agent.scripts)) for agent in agents]


def _derive(subjects: list[_Subject], at: Location) -> Removers:
    removals: dict[str, Removal] = {}
    warnings: list[Diagnostic] = []
    for name, variant, scripts in subjects:
        derived, footprint = remover_for_scripts(scripts, variant), Footprint.of(scripts)
        if derived.text not in removals:
            warnings += derived.warnings
        if footprint.killable or footprint.installed:
            removals.setdefault(derived.text, Removal([], derived.text)).names.append(name)
    if not removals:
        cause = warnings[0].message if warnings else "it creates no objects and installs no scripts"
        raise CobsmithError(f"there is nothing to remove: {cause}", at)
    return Removers(list(removals.values()), warnings)


def _rcb_beside(path: Path, cob_name: str) -> Path:
    """The Injector looks for the COB's own name, in any letter case."""
    name = rcb_name(cob_name or path.name)
    name = name if cob_name == path.name else safe_name(name)
    return find_ignoring_case(path.parent, name) or path.parent / name


def _write(result: Removers, output: Path, *, as_rcb: bool, force: bool) -> None:
    refuse_existing(output, force=force)
    if as_rcb:
        [(names, script)] = result.removals
        content = write_cob1(Cob1File([remover_record(names[0], script)]))
    else:
        content = codepage.encode("\n".join(result.lines) + "\n")
    write_file(output, content)
    result.written = output
