"""Building once, or on every change."""
