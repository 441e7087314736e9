"""Gathering the repairs that rules offer, and making them in a compiled add-on."""

from collections.abc import Callable, Iterable, Mapping

from cobsmith.addon.addon import AddOn
from cobsmith.addon.agent import Agent
from cobsmith.addon.script import Script
from cobsmith.edits.changes import TextChange
from cobsmith.profiles.games import Game
from cobsmith.rules.findings import EditScript, Fault, RenameTag, Repair, SetTag
from cobsmith.rules.runner import Outcome, addon_outcomes
from cobsmith.sourcetext import TextEdit, apply_edits

Wanted = Callable[[str], bool]
"""Whether to repair what the rule of this name finds."""

# A repair can bring a fault to light: a remove script is read only once its tag is spelt right.
PASSES = 3


def repairs_in(outcomes: Iterable[Outcome], wanted: Wanted) -> list[Repair]:
    """With all the edits of one script in one repair."""
    repairs: list[Repair] = []
    edits: dict[Script, list[TextEdit]] = {}
    for rule, fault in outcomes:
        if isinstance(fault, Fault) and fault.repair and wanted(rule.name):
            if isinstance(fault.repair, EditScript):
                edits.setdefault(fault.repair.script, []).extend(fault.repair.edits)
            else:
                repairs.append(fault.repair)
    return repairs + [EditScript(script, tuple(each)) for script, each in edits.items()]


def repair_addon(addon: AddOn, wanted: Wanted) -> list[TextChange]:
    """Change `addon` in memory, and say what changed."""
    changes: list[TextChange] = []
    for _ in range(PASSES):
        repairs = repairs_in(addon_outcomes(addon), wanted)
        if not repairs:
            break
        owners = {s: agent for agent in addon.agents for s in agent.all_scripts}
        changes += [change for repair in repairs for change in _make(repair, owners)]
    return changes


def _make(repair: Repair, owners: Mapping[Script, Agent]) -> list[TextChange]:
    if isinstance(repair, EditScript):
        return _edit_script(repair, owners[repair.script])
    return _rename_tag(repair) if isinstance(repair, RenameTag) else _set_tag(repair)


def _edit_script(repair: EditScript, agent: Agent) -> list[TextChange]:
    script = repair.script
    if script not in agent.all_scripts:
        return []  # Another repair has just changed which scripts there are.
    text = apply_edits(script.text, repair.edits)
    agent.replace_script(script, text)
    after = next((s for s in agent.all_scripts if s.text == text), None)
    return [TextChange(script.location, script.source, after.source if after else text)]


def _rename_tag(repair: RenameTag) -> list[TextChange]:
    agent, name, new_name = repair
    if new_name in agent.tags:
        return []
    agent.tags[new_name] = agent.tags.pop(name)
    return [TextChange(agent.location, f'"{name}"', f'"{new_name}"')]


def _set_tag(repair: SetTag) -> list[TextChange]:
    agent, name, value = repair
    old = agent.tags.get(name)
    if agent.game is Game.C2:
        # A C2 COB keeps its categories in the list of dependencies, and has no other tag to mend.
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
