"""How an installation is named, in text and in JSON."""

from typing import Any

from cobsmith.cli import output
from cobsmith.game.installation import Installation


def say_heading(installation: Installation) -> None:
    notes = [installation.edition, "docked with Creatures 3" if installation.docked else ""]
    edition = ", ".join(filter(None, notes))
    output.say(
        output.style(installation.game.profile.title, bold=True),
        f" ({edition})" if edition else "",
        f" in {installation.root}",
    )


def installation_json(installation: Installation) -> dict[str, Any]:
    return {
        "game": installation.game,
        "title": installation.game.profile.title,
        "edition": installation.edition,
        "path": str(installation.root),
        "home": str(installation.home),
        "docked": installation.docked,
    }
