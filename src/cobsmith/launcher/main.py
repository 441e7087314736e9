"""The `cobsmith-studio` program. Its arguments are files and folders, as from a drop on its icon.

Whatever stops it must be shown, even a library that does not load. So the rest of cobsmith is
imported only where its failure is caught.
"""

import sys
import traceback
from pathlib import Path

from cobsmith.errors import FAILURES, as_error
from cobsmith.launcher.alerts import alert


def main() -> None:
    try:
        from cobsmith.launcher.launch import launch

        launch([Path(argument) for argument in sys.argv[1:]])
    except KeyboardInterrupt:
        sys.exit(130)
    except Exception as error:
        alert("cobsmith Studio could not start", _explanation(error))
        sys.exit(2)


def _explanation(error: Exception) -> str:
    if isinstance(error, FAILURES):
        from cobsmith.studio.remedies import advice

        diagnostics = as_error(error).diagnostics
        return "\n".join(str(each._replace(remedy=advice(each.remedy))) for each in diagnostics)
    if isinstance(error, ImportError):
        return (
            f"A part of cobsmith could not be loaded: {error}\n\n"
            "Extract the whole download again, or install cobsmith again."
        )
    details = "".join(traceback.format_exception(error, limit=-3))
    return f"This is a fault in cobsmith. Please report it, with these lines:\n\n{details}"
