"""Add-ons of our own making, for the demo and for tests."""
