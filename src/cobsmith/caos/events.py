"""What makes each game run an event script, by the event's number."""

from cobsmith.profiles.games import Variant

HIT, TIMER, CONSTRUCTOR, EAT, EXCEPTION = 3, 9, 10, 12, 255
FIRST_FREE_EVENT = 256
EVENTS_BY_BEHAVIOUR_BIT = {1: 1, 2: 2, 4: 0, 8: HIT, 16: EAT}
"""The event that each bit of `bhvr` lets a creature cause, in the later games."""


def event_name(event: int, variant: Variant) -> str | None:
    """What makes the game run this event, or None if the number is free for an agent's own use."""
    if 32 <= event < 48:
        action = event_name(event - 16, variant)
        return action and f"{action} (second set)"
    return next((names[event] for names in _EVENTS[variant] if event in names), None)


def event_of_message(message: int) -> int:
    """The script that a message runs. Only the first three messages have other numbers."""
    return {0: 1, 1: 2, 2: 0}.get(message, message)


def _numbered(first: int, names: str, prefix: str = "") -> dict[int, str]:
    return {number: prefix + name for number, name in enumerate(names.split(", "), first)}


_HANDLING = "activate 1, activate 2, deactivate, pick up, drop"

_EVERYWHERE = {
    **_numbered(0, "deactivate, activate 1, activate 2, hit, picked up, dropped, collision"),
    9: "timer",
    **_numbered(16, "idle, activate 1, activate 2, deactivate, approach, retreat", "creature: "),
    **_numbered(22, "pick up, drop, say need, rest, go west, go east", "creature: "),
    **{64 + number: f"involuntary action {number}" for number in range(8)},
    72: "die",
}

_CLASSIC = {7: "enter scope", 8: "leave scope", **_numbered(50, _HANDLING, "pointer: ")}

_SINCE_C2 = {12: "eat", 28: "creature: eat", 29: "creature: hit", 200: "mate", 255: "exception"}

_C2 = {
    **_numbered(10, "push left, push right"),
    **_numbered(55, "push left, push right", "pointer: "),
}

_MODERN = {
    7: "bump",
    **_numbered(13, "start holding hands, stop holding hands"),
    **_numbered(73, "key down, key up, mouse move, mouse down, mouse up, wheel, character typed"),
    92: "mouse down on a part",
    **_numbered(101, _HANDLING, "pointer: "),
    **_numbered(110, "select, connect, disconnect, cancel, error", "pointer on a port: "),
    **_numbered(115, "pointer holds hands, background clicked, pointer action, connection broken"),
    **_numbered(120, "selected creature changed, picked up by vehicle, dropped by vehicle"),
    **_numbered(123, "window resized, gained carried agent, lost carried agent"),
    **_numbered(126, "make speech bubble, life event, world loaded"),
}

_DS = {
    8: "impact",
    10: "constructor",
    **_numbered(135, "network online, network offline, user online, user offline"),
    **dict.fromkeys(range(150, 155), "creature navigation"),
    160: "creature ages",
}

_EVENTS = {
    Variant.C1: (_EVERYWHERE, _CLASSIC),
    Variant.C2: (_EVERYWHERE, _CLASSIC, _SINCE_C2, _C2),
    Variant.CV: (_EVERYWHERE, _SINCE_C2, _MODERN),
    Variant.C3: (_EVERYWHERE, _SINCE_C2, _MODERN),
    Variant.DS: (_EVERYWHERE, _SINCE_C2, _MODERN, _DS),
}
