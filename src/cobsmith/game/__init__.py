"""Game folders and running games."""
