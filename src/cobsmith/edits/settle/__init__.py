"""Changing one side of a clash, in memory. Which moves a game needs is for `game/settle/`."""
