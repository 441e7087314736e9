"""The project folder: an add-on as editable files, and back. One module a container."""
