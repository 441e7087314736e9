"""Gathering the fixes that rules offer, and making them in a compiled add-on."""

from collections.abc import Callable, Iterable, Sequence

from cobsmith.addon.addon import AddOn
from cobsmith.addon.script import Script
from cobsmith.edits.changes import TextChange, change_scripts
from cobsmith.profiles.games import Game
from cobsmith.rules.findings import EditScript, Fault, Fix, RenameTag, SetTag
from cobsmith.rules.runner import Outcome, addon_outcomes
from cobsmith.sourcetext import TextEdit, apply_edits

Wanted = Callable[[str], bool]
"""Whether to fix what the rule of this name finds."""

# A fix can bring a fault to light: a remove script is read only once its tag is spelt right.
PASSES = 3


def fixes_in(outcomes: Iterable[Outcome], wanted: Wanted) -> list[Fix]:
    """With all the edits of one script in one fix."""
    fixes: list[Fix] = []
    edits: dict[Script, list[TextEdit]] = {}
    for rule, fault in outcomes:
        if isinstance(fault, Fault) and fault.fix and wanted(rule.name):
            if isinstance(fault.fix, EditScript):
                edits.setdefault(fault.fix.script, []).extend(fault.fix.edits)
            else:
                fixes.append(fault.fix)
    return fixes + [EditScript(script, tuple(each)) for script, each in edits.items()]


def fix_addon(addon: AddOn, wanted: Wanted) -> list[TextChange]:
    """Change `addon` in memory, and say what changed."""
    changes: list[TextChange] = []
    for _ in range(PASSES):
        fixes = fixes_in(addon_outcomes(addon), wanted)
        if not fixes:
            break
        changes += make_fixes(addon, fixes)
    return changes


def make_fixes(addon: AddOn, fixes: Sequence[Fix]) -> list[TextChange]:
    """One pass of `fix_addon`."""
    changes: list[TextChange] = []
    edits = {fix.script: fix.edits for fix in fixes if isinstance(fix, EditScript)}
    for fix in fixes:
        if not isinstance(fix, EditScript):
            changes += _rename_tag(fix) if isinstance(fix, RenameTag) else _set_tag(fix)
    for agent in addon.agents:
        # A fix of a tag may have changed which scripts there are. The next pass will see.
        texts = {s: apply_edits(s.text, edits[s]) for s in agent.all_scripts if s in edits}
        changes += change_scripts(agent, texts) if texts else []
    return changes


def _rename_tag(fix: RenameTag) -> list[TextChange]:
    agent, name, new_name = fix
    if new_name in agent.tags:
        return []
    agent.tags[new_name] = agent.tags.pop(name)
    return [TextChange(agent.location, f'"{name}"', f'"{new_name}"')]


def _set_tag(fix: SetTag) -> list[TextChange]:
    agent, name, value = fix
    old = agent.tags.get(name)
    if agent.game is Game.C2:
        # A C2 COB keeps its categories in the list of dependencies, and has no other tag to fix.
        files = [(each.name, each.category) for each in agent.dependencies]
        index = int(name.rpartition(" ")[2]) - 1
        file, old = files[index]
        files[index] = (file, value)
        agent.set_dependencies(files)
    else:
        agent.tags[name] = value
    return [
        TextChange(agent.location, "" if old is None else f'"{name}" {old}', f'"{name}" {value}')
    ]
