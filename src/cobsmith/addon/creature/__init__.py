"""An exported creature: its blocks, genome and life history."""
