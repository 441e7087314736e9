"""The CAOS language: its syntax in every game, and the facts in a script."""
