"""From a path or bytes to an add-on."""
