"""Giving an agent of Creatures 3 a block for Docking Station, and the other way round."""
