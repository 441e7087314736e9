"""Help for the fields whose names do not explain them."""

from cobsmith.profiles.games import Game

_EXPIRY = "The last day on which it can be injected. Leave it empty for no end."
_PRAY = {
    "Agent Type": "The game needs this tag and ignores its value. Leave it at 0.",
    "Agent Animation File": "The sprite that the injector shows, with its extension.",
    "Agent Animation Gallery": "The same sprite, without its extension.",
    "Agent Animation String": "Its frames to show, as in 0 1 2. End with 255 to loop.",
    "Agent Sprite First Image": "The frame from which those frames are counted.",
    "Agent Bioenergy Value": "What it costs in the Creatures 3 Creator.",
}
HINTS = {
    Game.C1: {
        "Quantity": "How often it can be injected. 255 or more means without limit.",
        "Expiry Date": _EXPIRY,
        "Installs Used": "How many install scripts have had their turn. Leave it at 0.",
        "Sprinkle": "0: each injection runs one install script, the last first. 1: all run.",
    },
    Game.C2: {
        "Quantity": "How often it can be injected. 65535 means without limit; 255 is just 255.",
        "Expiry Date": _EXPIRY,
        "Reuse Interval": "The seconds to wait between injections.",
        "Last Used": "The game notes the time of the last injection here. Leave it at 0.",
    },
    Game.C3: _PRAY,
    Game.DS: _PRAY,
}
