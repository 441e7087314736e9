"""Refusing what would harm the game that receives it."""
