"""What differs between the games, as data."""
