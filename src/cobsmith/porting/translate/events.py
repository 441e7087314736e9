"""The numbers of the classic events."""

DEACTIVATE, PUSH, PULL, HIT, COLLISION, ENTER_SCOPE, TIMER, EAT = 0, 1, 2, 3, 6, 7, 9, 12
CREATURE_PUSHES, CREATURE_PULLS = 17, 18
INTERRUPTIONS = range(HIT, COLLISION + 1)
"""The events that the game may start while an activation is running."""
ACTIONS = range(16, 73)
"""The events that creatures and the hand run, although they are filed under an object."""
