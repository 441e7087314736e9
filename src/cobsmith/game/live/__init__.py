"""Acting on a world while the game runs."""
