"""Open the browser on the running studio, or become that studio."""

import json
import threading
import time
import webbrowser
from collections.abc import Callable
from contextlib import closing
from http.client import HTTPConnection, HTTPException
from pathlib import Path

from cobsmith.errors import CobsmithError
from cobsmith.launcher.alerts import alert
from cobsmith.studio.running import LOOPBACK, Door, first_studio, recorded_door
from cobsmith.studio.settings import existing_places

# A first start is slow on an old disk, while a virus scanner reads every library.
PATIENCE_SECONDS = 60.0
_PAUSE_SECONDS = 0.1


def launch(paths: list[Path]) -> None:
    """Returns when this process's studio stops, or at once if another studio was running."""
    places = existing_places(paths)
    deadline = time.monotonic() + PATIENCE_SECONDS
    # The other studio may be starting or stopping, so either way in may open at any turn.
    while True:
        with first_studio() as announce:
            if announce:
                return _serve(places, announce)
        if (door := recorded_door()) and _hand_over(door, places):
            return _show(door)
        if time.monotonic() >= deadline:
            raise CobsmithError(
                "a studio is running already, but does not answer",
                remedy="wait a moment and try again; failing that, restart the computer",
            )
        time.sleep(_PAUSE_SECONDS)


def _serve(places: list[Path], announce: Callable[[Door], None]) -> None:
    from cobsmith.studio.server import open_studio, until_interrupted  # A second launch is spared.

    with open_studio(places) as server, until_interrupted():
        announce(server.door)
        threading.Thread(target=_show, args=[server.door], daemon=True).start()
        server.run()


def _hand_over(door: Door, places: list[Path]) -> bool:
    """Whether a studio took the places. Unlike urllib, this never asks the system's proxy."""
    body = json.dumps({"paths": list(map(str, places))})
    headers = {"Content-Type": "application/json"}
    try:
        with closing(HTTPConnection(LOOPBACK, door.port, timeout=PATIENCE_SECONDS)) as connection:
            connection.request("POST", f"/launch?token={door.token}", body, headers)
            return bool(json.load(connection.getresponse()) == {"running": True})
    except (OSError, HTTPException, ValueError):
        return False


def _show(door: Door) -> None:
    if not webbrowser.open(door.address):
        advice = f"No web browser could be started. Open this address in yours:\n\n{door.address}"
        alert("cobsmith Studio is running", advice)
