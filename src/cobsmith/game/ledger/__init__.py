"""The record of what cobsmith put in a game, and the transactions that change it."""
