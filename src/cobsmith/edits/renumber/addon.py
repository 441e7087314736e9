"""Moving a classifier throughout an add-on, in its compiled form or in its source files."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from cobsmith import codepage
from cobsmith.addon.addon import AddOn
from cobsmith.addon.agent import Agent
from cobsmith.addon.compiled import Compiled
from cobsmith.addon.items import Asset
from cobsmith.caos.analysis.facts import Facts
from cobsmith.caos.classifier import Classifier
from cobsmith.diagnostics import Diagnostic, Location
from cobsmith.edits.changes import BY_HAND, FileChange, SourceEdits, TextChange, change_scripts
from cobsmith.edits.renumber.code import LEFT_ALONE, Move, Renumbering
from cobsmith.errors import CobsmithError, located
from cobsmith.files.names import suffix_of
from cobsmith.profiles.games import Variant, games_of
from cobsmith.sourcetext import SourceMap, SourceText, apply_edits

CATALOGUE, SCRIPT = ".catalogue", ".cos"
_SCRIPT_TAG = re.compile(r"(?i)\s*(script\s*\d+|remove\s*script)\s*")


@dataclass
class Changes:
    texts: list[TextChange] = field(default_factory=list)
    warnings: list[Diagnostic] = field(default_factory=list)
    in_prose: list[Diagnostic] = field(default_factory=list)
    """The warnings about an add-on's descriptions and help texts, where no code is in doubt."""
    catalogues: list[str] = field(default_factory=list)
    """The names of the catalogues that changed."""
    files: list[FileChange] = field(default_factory=list)

    def note_warnings(self, renumbering: Renumbering, locate: Callable[[int], Location]) -> None:
        for warning in sorted(renumbering.warnings, key=lambda warning: warning.at.offset or 0):
            self.warnings.append(warning._replace(at=locate(warning.at.offset or 0)))

    def apply(self, renumbering: Renumbering, text: str, at: Location) -> str:
        """`text` renumbered, with the change and the warnings noted."""
        source = SourceText(text)
        self.note_warnings(renumbering, lambda offset: source.position(offset).within(at))
        after = apply_edits(text, renumbering.edits)
        if after != text:
            self.texts.append(TextChange(at, text, after))
        return after


def variant_of(addon: AddOn) -> Variant:
    """A variant that can read all of the add-on's code."""
    return games_of(addon.generation)[-1].variant


def own_classifiers(scripts: Iterable[Facts]) -> list[Classifier]:
    """The classifiers that the scripts create, or install event scripts for."""
    found: set[Classifier] = set()
    for facts in scripts:
        found.update(creation.classifier for creation in facts.created)
        found.update(event.key.classifier for event in facts.scripts)
    return sorted(found)


def renumber_addon(addon: AddOn, move: Move) -> Changes:
    """Change `addon` in memory, with its RCB if it has one."""
    result = Changes()
    for agent in addon.agents:
        _renumber_scripts(agent, move, result)
        _renumber_tags(agent, move, result)
    for asset in addon.assets:
        if suffix_of(asset.name) in (CATALOGUE, SCRIPT):
            _renumber_asset(asset, move, result)
    result.warnings = list(dict.fromkeys(result.warnings))  # A C1 file's agents share one RCB.
    return result


def _renumber_scripts(agent: Agent, move: Move, result: Changes) -> None:
    texts = {}
    for script in agent.all_scripts:
        with located(script.location.file, script.location.block):
            renumbering = move.in_script(script.text)
        result.note_warnings(renumbering, script.locate)
        if renumbering.edits:
            texts[script] = apply_edits(script.text, renumbering.edits)
    result.texts += change_scripts(agent, texts)


def _renumber_tags(agent: Agent, move: Move, result: Changes) -> None:
    """Scripts that the game overlooks, under a misspelt tag or past the count, move as well."""
    for name, value in agent.plain_tags.items():
        if isinstance(value, str) and _SCRIPT_TAG.fullmatch(name):
            agent.tags[name] = result.apply(move.in_script(value), value, agent.locate(name))
        elif move.is_spelt_in(str(value)):
            message = f"this tag mentions {move.old}"
            result.warnings.append(Diagnostic(message, agent.locate(name), LEFT_ALONE))
            result.in_prose.append(result.warnings[-1])


def _renumber_asset(asset: Asset, move: Move, result: Changes) -> None:
    # Byte for byte, so that whatever the encoding, only the digits change.
    text, earlier = codepage.decode(asset.read()), len(result.warnings)
    after = result.apply(_in_file(asset.name, text, move, result), text, asset.location)
    if suffix_of(asset.name) == CATALOGUE:
        result.in_prose += result.warnings[earlier:]
    if after != text:
        asset.replace(codepage.encode(after))


def renumber_sources(compiled: Compiled, move: Move) -> Changes:
    """Work out the changes to the text files that `compiled` was built from."""
    result, edits = Changes(), SourceEdits(compiled.inputs, move.limits)
    for code in _typed_code(compiled.addon):
        with located(code.locate(0).file):
            renumbering = move.in_script(code.text)
        result.note_warnings(renumbering, code.locate)
        # A derived remover is in no file, and follows the scripts by itself.
        typed = [edit for edit in renumbering.edits if code.locate(edit.start).file]
        if not edits.trace(code, typed):
            message = f"{move.old} is spelt here in a way that cannot be followed"
            raise CobsmithError(message, code.locate(typed[0].start), BY_HAND)
    packed_as = {asset.origin.file: asset.name for asset in compiled.addon.assets if asset.origin}
    names = {path: packed_as.get(str(path), path.name) for path in compiled.inputs}
    return _renumber_files(names, move, edits, result)


def renumber_file(path: Path, move: Move) -> Changes:
    """Work out the changes to a lone script or catalogue."""
    return _renumber_files({path: path.name}, move, SourceEdits([path], move.limits), Changes())


def _typed_code(addon: AddOn) -> Iterator[SourceMap]:
    for agent in addon.agents:
        yield from (script.origin for script in agent.all_scripts if script.origin)
        overlooked = filter(_SCRIPT_TAG.fullmatch, agent.plain_tags)
        yield from (agent.source_maps[name] for name in overlooked if name in agent.source_maps)


def _renumber_files(
    names: dict[Path, str], move: Move, edits: SourceEdits, result: Changes
) -> Changes:
    """Renumber each catalogue and .cos file whole. `names` has what the game calls each file.

    That reaches the code of a .cos file that is packed as a file, or that the build leaves out.
    """
    for path, name in names.items():
        if suffix_of(name) in (CATALOGUE, SCRIPT) and (source := edits.read(path)):
            with located(source.file):
                renumbering = _in_file(name, source.text, move, result)
            result.note_warnings(renumbering, source.locate)
            edits.keep(source, *renumbering.edits)
    result.files = edits.changes()
    result.texts = [text for file in result.files for text in file.texts]
    result.warnings = list(dict.fromkeys(result.warnings))
    return result


def _in_file(name: str, text: str, move: Move, result: Changes) -> Renumbering:
    if suffix_of(name) == SCRIPT:
        return move.in_script(text)
    renumbering = move.in_catalogue(text)
    if renumbering.edits:
        result.catalogues.append(name)
    return renumbering
