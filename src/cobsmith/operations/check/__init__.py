"""Checking files, and fixing what can be fixed."""
