"""The ways of reaching a running game."""
