"""Fuzzing of every parser. See docs/contributing.md."""
