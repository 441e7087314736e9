"""Choosing the moves that let the add-ons of a game work together. Start at `planning.py`."""
