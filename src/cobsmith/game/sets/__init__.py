"""Disabling and enabling add-ons, and named sets of them."""
