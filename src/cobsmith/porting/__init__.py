"""Turning an add-on of one game into an add-on of another, in memory."""
