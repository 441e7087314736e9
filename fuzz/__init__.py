"""Fuzzing of every parser. See docs/fuzzing.md."""
