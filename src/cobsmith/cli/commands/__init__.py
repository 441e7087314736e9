"""One module a command, named after it, defining `command`, and listed in `main.SECTIONS`."""
