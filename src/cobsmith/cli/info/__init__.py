"""How `info` presents an add-on: as text, as JSON, and with a picture on a terminal."""
