"""One view of all three containers."""
