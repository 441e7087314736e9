"""Creatures 1 and 2 scripts as Creatures 3 and Docking Station scripts. Start at `translation`."""
