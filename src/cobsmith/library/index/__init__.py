"""Bringing the library's database up to date with the files."""
