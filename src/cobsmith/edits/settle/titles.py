"""Renaming what scripts ask for by a quoted title: a catalogue tag, or an agent.

Where a script may arrive at the title in some other way, nothing is guessed: the change is refused.
"""

from collections.abc import Callable, Iterator

from cobsmith import codepage
from cobsmith.addon.addon import AddOn
from cobsmith.addon.items import Asset
from cobsmith.addon.script import Script
from cobsmith.caos.classifier import ScriptRole
from cobsmith.caos.syntax.tree import Argument, Call, string_of
from cobsmith.edits.changes import change_scripts
from cobsmith.edits.renumber.addon import CATALOGUE, SCRIPT, variant_of
from cobsmith.errors import CobsmithError
from cobsmith.files.names import suffix_of
from cobsmith.formats.catalogue import parse_catalogue
from cobsmith.formats.tokens import quoted
from cobsmith.sourcetext import TextEdit, apply_edits

# The commands that take a block's name, and which argument it is.
_BLOCK_ARGUMENTS = {
    **{f"pray {name}": 0 for name in ("agti", "agts", "deps", "injt", "kill", "size", "test")},
    **{f"pray {name}": 1 for name in ("back", "fore", "next", "prev")},
}


def script_files(addon: AddOn) -> Iterator[tuple[Asset, Script]]:
    """The .cos files among the assets, read byte for byte."""
    for asset in addon.assets:
        if suffix_of(asset.name) == SCRIPT:
            text, variant = codepage.decode(asset.read()), variant_of(addon)
            yield asset, Script(text, ScriptRole.FILE, variant, asset.location, addon.limits)


def blocks_asked_for(script: Script) -> Iterator[Argument]:
    for call in _calls(script):
        if (index := _BLOCK_ARGUMENTS.get(call.name)) is not None:
            yield from call.arguments[index : index + 1]


def rename_tag(addon: AddOn, old: str, new: str) -> None:
    """In every catalogue, so that translations follow, and in the scripts that read it."""
    _edit_scripts(addon, lambda script: _tag_edits(script, old, new))
    for asset in addon.assets:
        if suffix_of(asset.name) == CATALOGUE:
            text = codepage.decode(asset.read())
            entries = (entry for entry in parse_catalogue(text).entries if entry.name == old)
            if edits := [TextEdit(e.name_start, e.name_end, quoted(new)[1:-1]) for e in entries]:
                asset.replace(codepage.encode(apply_edits(text, edits)))


def rename_agent(addon: AddOn, old: str, new: str) -> None:
    """The blocks of that name, and the scripts that ask for them."""
    _edit_scripts(addon, lambda script: _agent_edits(script, old, new))
    for agent in addon.agents:
        if agent.name == old:
            agent.rename(new)


def _edit_scripts(addon: AddOn, edits_of: Callable[[Script], Iterator[TextEdit]]) -> None:
    for agent in addon.agents:
        edits = {script: list(edits_of(script)) for script in agent.all_scripts}
        change_scripts(agent, {s: apply_edits(s.text, own) for s, own in edits.items() if own})
    for asset, script in script_files(addon):
        if own := list(edits_of(script)):
            asset.replace(codepage.encode(apply_edits(script.text, own)))


def _tag_edits(script: Script, old: str, new: str) -> Iterator[TextEdit]:
    facts = script.facts
    for call in _calls(script):
        if ("tag", (0,)) not in call.signature.references or not call.arguments:
            continue
        node = call.arguments[0]
        if string_of(node) == old:
            yield TextEdit(node.start, node.end, quoted(new))
        elif string_of(node) is None:
            values = [use.tag for use in facts.catalogue_tags if use.offset == node.start]
            is_unknown = any(unknown.offset == node.start for unknown in facts.unknowns)
            if is_unknown or not values or old in values:
                raise _computed("a catalogue tag", old, script, node)


def _agent_edits(script: Script, old: str, new: str) -> Iterator[TextEdit]:
    """A script that only goes through all the blocks of a type is not about any one name."""
    nodes = list(blocks_asked_for(script))
    leaves = script.facts.program.leaves()
    is_spelt_elsewhere = any(string_of(leaf) == old and leaf not in nodes for leaf in leaves)
    for node in nodes:
        if string_of(node) == old:
            yield TextEdit(node.start, node.end, quoted(new))
        elif string_of(node) is None and is_spelt_elsewhere:
            raise _computed("an agent's name", old, script, node)


def _calls(script: Script) -> Iterator[Call]:
    return (call for command in script.facts.program.commands for call in command.calls())


def _computed(what: str, old: str, script: Script, node: Argument) -> CobsmithError:
    message = f'{what} is worked out here as the script runs, and may be "{old}"'
    return CobsmithError(message, script.locate(node.start))
