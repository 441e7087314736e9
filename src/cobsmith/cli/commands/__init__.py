"""One module a command, named after it and defining `command`."""
