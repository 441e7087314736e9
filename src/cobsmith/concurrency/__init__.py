"""Running work on every core."""
