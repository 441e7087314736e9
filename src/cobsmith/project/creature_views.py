"""The life histories of an unpacked file's creatures, as JSON. A build does not read them."""

import json
from pathlib import Path

from cobsmith.addon.addon import AddOn
from cobsmith.addon.creature.to_json import describe_creature
from cobsmith.diagnostics import Diagnostic
from cobsmith.files.names import UniqueNames

HISTORY = "history"


def write_views(addon: AddOn, folder: Path) -> list[Diagnostic]:
    """Returns the creatures' faults as warnings, since a damaged block is unpacked as it is."""
    names, warnings = UniqueNames(), list[Diagnostic]()
    for creature in addon.creatures:
        text = json.dumps(describe_creature(creature), indent=2, ensure_ascii=False) + "\n"
        (folder / HISTORY).mkdir(exist_ok=True)
        (folder / HISTORY / names.claim(f"{creature.moniker}.json")).write_bytes(text.encode())
        warnings += [fault.as_warning() for fault in creature.faults]
    return warnings
