"""The numbers of the classic events that only porting needs. `caos.events` has the rest."""

from cobsmith.caos.events import HIT

DEACTIVATE, PUSH, PULL, COLLISION, ENTER_SCOPE = 0, 1, 2, 6, 7
CREATURE_PUSHES, CREATURE_PULLS = 17, 18
INTERRUPTIONS = range(HIT, COLLISION + 1)
"""The events that the game may start while an activation is running."""
ACTIONS = range(16, 73)
"""The events that creatures and the hand run, although they are filed under an object."""
