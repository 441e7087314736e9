"""Editing an add-on in the studio: the session, its forms, and saving."""
