"""Deriving from, changing and comparing add-ons."""
