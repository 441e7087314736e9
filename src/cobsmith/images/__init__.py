"""Sprites to and from ordinary pictures: PNG folders, sheets and animated GIF."""
