"""Where cobsmith keeps a user's own data."""

import os
from pathlib import Path


def data_folder() -> Path:
    """`COBSMITH_HOME`, or the system's usual place. The folder may not exist yet."""
    if chosen := os.environ.get("COBSMITH_HOME"):
        return Path(chosen).expanduser()
    import platformdirs

    return platformdirs.user_data_path("cobsmith", appauthor=False)
