"""Using the Warp, and serving a relay."""
