"""Editing a project folder or a source file: opening it, and putting the edits back into it."""
