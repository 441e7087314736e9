"""Open, build, check, index and install add-ons for the Creatures games."""
