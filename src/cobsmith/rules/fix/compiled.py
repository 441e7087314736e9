"""Gathering the fixes that rules offer, and making them in a compiled add-on."""

from collections.abc import Callable, Iterable, Mapping

from cobsmith.addon.addon import AddOn
from cobsmith.addon.agent import Agent
from cobsmith.addon.script import Script
from cobsmith.edits.changes import TextChange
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
        owners = {s: agent for agent in addon.agents for s in agent.all_scripts}
        changes += [change for fix in fixes for change in _make(fix, owners)]
    return changes


def _make(fix: Fix, owners: Mapping[Script, Agent]) -> list[TextChange]:
    if isinstance(fix, EditScript):
        return _edit_script(fix, owners[fix.script])
    return _rename_tag(fix) if isinstance(fix, RenameTag) else _set_tag(fix)


def _edit_script(fix: EditScript, agent: Agent) -> list[TextChange]:
    script = fix.script
    if script not in agent.all_scripts:
        return []  # Another fix has just changed which scripts there are.
    text = apply_edits(script.text, fix.edits)
    agent.replace_script(script, text)
    after = next((s for s in agent.all_scripts if s.text == text), None)
    return [TextChange(script.location, script.source, after.source if after else text)]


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
