"""Open, build, check, index and install add-ons for the Creatures games.

The names in `__all__` are the public API. Each is imported on first use, so that the command
starts quickly.
"""

from typing import TYPE_CHECKING

from cobsmith.version import __version__

if TYPE_CHECKING:
    from cobsmith.addon.addon import AddOn
    from cobsmith.addon.agent import Agent, Dependency, Supply
    from cobsmith.addon.items import Asset, Item
    from cobsmith.addon.load.open import new_addon as new
    from cobsmith.addon.load.open import open_addon as open
    from cobsmith.addon.script import Script
    from cobsmith.diagnostics import Diagnostic, Location, Severity
    from cobsmith.errors import CobsmithError, FormatError, LimitError, OverwriteError, SourceError
    from cobsmith.limits import Limits
    from cobsmith.operations.build.build import build
    from cobsmith.operations.check.check import CheckReport, check
    from cobsmith.operations.unpack import unpack
    from cobsmith.profiles.games import Game
    from cobsmith.rules.findings import Finding
else:
    from cobsmith.exports import lazy_exports

    __getattr__, __dir__ = lazy_exports(
        __name__,
        {
            "addon.agent": "Agent Dependency Supply",
            "addon.addon": "AddOn",
            "profiles.games": "Game",
            "addon.items": "Asset Item",
            "addon.load.open": "new=new_addon open=open_addon",
            "addon.script": "Script",
            "diagnostics": "Diagnostic Location Severity",
            "errors": "CobsmithError FormatError LimitError OverwriteError SourceError",
            "limits": "Limits",
            "operations.build.build": "build",
            "operations.check.check": "CheckReport check",
            "operations.unpack": "unpack",
            "rules.findings": "Finding",
        },
    )

__all__ = [
    "AddOn",
    "Agent",
    "Asset",
    "CheckReport",
    "CobsmithError",
    "Dependency",
    "Diagnostic",
    "Finding",
    "FormatError",
    "Game",
    "Item",
    "LimitError",
    "Limits",
    "Location",
    "OverwriteError",
    "Script",
    "Severity",
    "SourceError",
    "Supply",
    "__version__",
    "build",
    "check",
    "new",
    "open",
    "unpack",
]
