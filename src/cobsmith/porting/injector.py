"""Where a ported object starts."""

from cobsmith.profiles.games import Game

INJECTOR_VARIABLES = ("CreatorX", "CreatorY")
"""The `game` variables that an injector sets. Creatures 3 on its own leaves both at 0."""

USUAL_PLACE = {Game.C3: (5440, 3580), Game.DS: (6110, 9200)}
"""By the Creator, and in the Comms room."""


def at_injector(game: Game, x: str, y: str) -> list[str]:
    """Lines of CAOS that put the injector's place into the variables `x` and `y`."""
    names, usual = INJECTOR_VARIABLES, USUAL_PLACE[game]
    return [
        f'setv {x} game "{names[0]}"',
        f'setv {y} game "{names[1]}"',
        f"doif {x} eq 0 and {y} eq 0",
        f"    setv {x} {usual[0]}",
        f"    setv {y} {usual[1]}",
        "endi",
    ]
