"""The Warp: a client for Docking Station's online play, and a relay that serves it."""
