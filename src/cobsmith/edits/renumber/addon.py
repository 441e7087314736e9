"""Moving a classifier throughout an add-on, in its compiled form or in its source files."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from cobsmith import codepage
from cobsmith.addon.addon import AddOn
from cobsmith.addon.agent import Agent
from cobsmith.addon.compiled import Compiled
from cobsmith.addon.items import Asset
from cobsmith.addon.script import Script
from cobsmith.caos.analysis.facts import Facts
from cobsmith.caos.classifier import Classifier
from cobsmith.caos.syntax.parser import parse
from cobsmith.diagnostics import Diagnostic, Location
from cobsmith.edits.changes import FileChange, TextChange, edit_text_file
from cobsmith.edits.renumber.code import Move, Proposal, essence
from cobsmith.errors import FormatError, located
from cobsmith.files.names import suffix_of
from cobsmith.files.reading import open_bytes, read_text
from cobsmith.profiles.games import Variant, games_of
from cobsmith.sourcetext import SourceText, apply_edits

CATALOGUE, SCRIPT = ".catalogue", ".cos"
_SCRIPT_TAG = re.compile(r"(?i)\s*(script\s*\d+|remove\s*script)\s*")
_HEAD_SIZE = 4096
_BY_HAND = "it was left as it is; if it is meant, change it by hand"


@dataclass
class Renumbering:
    texts: list[TextChange] = field(default_factory=list)
    warnings: list[Diagnostic] = field(default_factory=list)
    catalogues: list[str] = field(default_factory=list)
    """The names of those that changed."""
    files: list[FileChange] = field(default_factory=list)

    def note_doubts(self, proposal: Proposal, locate: Callable[[int], Location]) -> None:
        doubts = sorted(proposal.doubts, key=lambda doubt: doubt.offset)
        self.warnings += [Diagnostic(message, locate(at), _BY_HAND) for message, at in doubts]

    def apply(self, proposal: Proposal, text: str, at: Location) -> str:
        """`text` as proposed, with the change and the doubts noted."""
        self.note_doubts(proposal, partial(_locate, SourceText(text), at))
        after = apply_edits(text, proposal.edits)
        if after != text:
            self.texts.append(TextChange(at, text, after))
        return after


def _locate(source: SourceText, at: Location, offset: int) -> Location:
    return source.position(offset).within(at)


def variant_of(addon: AddOn) -> Variant:
    """One that can read all of the add-on's code."""
    return games_of(addon.generation)[-1].variant


def own_classifiers(scripts: Iterable[Facts]) -> list[Classifier]:
    """Those that the scripts create, or install event scripts for."""
    found: set[Classifier] = set()
    for facts in scripts:
        found.update(creation.classifier for creation in facts.created)
        found.update(event.key.classifier for event in facts.scripts)
    return sorted(found)


def renumber_addon(addon: AddOn, move: Move) -> Renumbering:
    """Change `addon` in memory, with its RCB if it has one."""
    result = Renumbering()
    for agent in addon.agents:
        for script in agent.all_scripts:
            _renumber_script(agent, script, move, result)
        _renumber_tags(agent, move, result)
    for asset in addon.assets:
        if suffix_of(asset.name) in (CATALOGUE, SCRIPT):
            _renumber_asset(asset, move, result)
    result.warnings = list(dict.fromkeys(result.warnings))  # A C1 file's agents share one RCB.
    return result


def _renumber_script(agent: Agent, script: Script, move: Move, result: Renumbering) -> None:
    with located(script.location.file, script.location.block):
        proposal = move.in_script(script.text)
    result.note_doubts(proposal, script.locate)
    if proposal.edits:
        agent.replace_script(script, apply_edits(script.text, proposal.edits))
        [changed] = (s for s in agent.all_scripts if s.location == script.location)
        result.texts.append(TextChange(script.location, script.source, changed.source))


def _renumber_tags(agent: Agent, move: Move, result: Renumbering) -> None:
    """Scripts that the game overlooks, under a misspelt tag or past the count, move as well."""
    for name, value in agent.plain_tags.items():
        if isinstance(value, str) and _SCRIPT_TAG.fullmatch(name):
            agent.tags[name] = result.apply(move.in_script(value), value, agent.locate(name))
        elif move.is_spelt_in(str(value)):
            message = f"this tag mentions {move.old}"
            result.warnings.append(Diagnostic(message, agent.locate(name), _BY_HAND))


def _renumber_asset(asset: Asset, move: Move, result: Renumbering) -> None:
    # Byte for byte, so that whatever the encoding, only the digits change.
    text = codepage.decode(asset.read())
    is_catalogue = suffix_of(asset.name) == CATALOGUE
    proposal = move.in_catalogue(text) if is_catalogue else move.in_script(text)
    after = result.apply(proposal, text, asset.location)
    if after != text:
        asset.replace(codepage.encode(after))
        result.catalogues += [asset.name] if is_catalogue else []


def renumber_sources(compiled: Compiled, move: Move) -> Renumbering:
    """Work out the changes to the text files that `compiled` was built from."""
    result, addon = Renumbering(), compiled.addon
    scripts = [script.text for script in addon.all_scripts]
    scripts += [
        str(value)
        for agent in addon.agents
        for name, value in agent.plain_tags.items()
        if _SCRIPT_TAG.fullmatch(name)
    ]
    packed_as = {asset.origin.file: asset.name for asset in addon.assets if asset.origin}
    for path in dict.fromkeys(compiled.inputs):
        if path.is_file() and _is_text(path, move):
            renumber_text_file(path, packed_as.get(str(path), path.name), move, scripts, result)
    return result


def renumber_text_file(
    path: Path, name: str, move: Move, scripts: list[str], result: Renumbering
) -> None:
    """`name` is what the game will call the file, and `scripts` are those it may quote."""
    text, at = read_text(path, move.limits), Location(str(path))
    is_catalogue = suffix_of(name) == CATALOGUE
    with located(str(path)):
        proposal = move.in_catalogue(text) if is_catalogue else move.in_quotations(text, scripts)
        if not is_catalogue and _is_script(name, text, move, scripts):
            proposal.include(move.in_script(text), 0)
    if result.apply(proposal, text, at) != text:
        result.files.append(edit_text_file(path, proposal.edits, move.limits))
        result.catalogues += [name] if is_catalogue else []


def _is_text(path: Path, move: Move) -> bool:
    """Sprites, sounds, pictures and genomes all have a zero byte near their start."""
    try:
        return "\0" not in codepage.decode_saved(open_bytes(path, move.limits)[:_HEAD_SIZE])
    except FormatError:
        return False


def _is_script(name: str, text: str, move: Move, scripts: list[str]) -> bool:
    if suffix_of(name) == SCRIPT or essence(text) in map(essence, scripts):
        return True
    return not parse(text, move.variant, move.limits).errors
