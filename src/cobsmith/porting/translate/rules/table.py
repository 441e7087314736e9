"""Every rule, by the classic names that it translates."""

from cobsmith.porting.translate.rules import (
    agents,
    animation,
    controls,
    creation,
    creatures,
    messages,
    physics,
    places,
    sounds,
    stimuli,
    timing,
    unmatched,
    variables,
    world,
)
from cobsmith.porting.translate.writer import Rules

SUBJECTS = (
    *(agents, animation, controls, creation, creatures, messages, physics),
    *(places, sounds, stimuli, timing, unmatched, variables, world),
)
RULES = Rules()
for subject in SUBJECTS:
    RULES.include(subject.rules)
