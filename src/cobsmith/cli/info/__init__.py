"""How `info` presents an add-on: as text, as JSON, and with a picture on a terminal.

`info` is run on one file after another, so what only some files need is imported where it is used.
"""
