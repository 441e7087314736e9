"""Open, build, check, index and install add-ons for the Creatures games.

The names below are the public API. Each is imported on first use, so that the command
starts quickly.
"""

from typing import TYPE_CHECKING

from cobsmith.version import __version__ as __version__

if TYPE_CHECKING:
    from cobsmith.addon.addon import AddOn as AddOn
    from cobsmith.addon.agent import Agent as Agent
    from cobsmith.addon.agent import Dependency as Dependency
    from cobsmith.addon.agent import Supply as Supply
    from cobsmith.addon.items import Asset as Asset
    from cobsmith.addon.items import Item as Item
    from cobsmith.addon.load.open import new_addon, open_addon
    from cobsmith.addon.script import Script as Script
    from cobsmith.diagnostics import Diagnostic as Diagnostic
    from cobsmith.diagnostics import Location as Location
    from cobsmith.diagnostics import Severity as Severity
    from cobsmith.errors import CobsmithError as CobsmithError
    from cobsmith.errors import FormatError as FormatError
    from cobsmith.errors import LimitError as LimitError
    from cobsmith.errors import OverwriteError as OverwriteError
    from cobsmith.errors import SourceError as SourceError
    from cobsmith.limits import Limits as Limits
    from cobsmith.operations.build.build import build as build
    from cobsmith.operations.check.check import CheckReport as CheckReport
    from cobsmith.operations.check.check import check as check
    from cobsmith.operations.diff import diff as diff
    from cobsmith.operations.find import find_addons as find_addons
    from cobsmith.operations.format.script import format_text
    from cobsmith.operations.frames import sprite_frames as sprite_frames
    from cobsmith.operations.parse import CaosCall as CaosCall
    from cobsmith.operations.parse import CaosScript as CaosScript
    from cobsmith.operations.parse import parse_caos as parse_caos
    from cobsmith.operations.port.port import port as port
    from cobsmith.operations.renumber import renumber as renumber
    from cobsmith.operations.unpack import unpack as unpack
    from cobsmith.porting.notes import CannotPortError as CannotPortError
    from cobsmith.profiles.games import Game as Game
    from cobsmith.rules.findings import Finding as Finding

    format_caos = format_text
    new = new_addon
    open = open_addon
else:
    from cobsmith.exports import lazy_exports

    __all__, __getattr__, __dir__ = lazy_exports(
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
            "operations.diff": "diff",
            "operations.find": "find_addons",
            "operations.format.script": "format_caos=format_text",
            "operations.frames": "sprite_frames",
            "operations.parse": "CaosCall CaosScript parse_caos",
            "operations.port.port": "port",
            "operations.renumber": "renumber",
            "operations.unpack": "unpack",
            "porting.notes": "CannotPortError",
            "rules.findings": "Finding",
            "version": "__version__",
        },
    )
