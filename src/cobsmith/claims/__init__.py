"""What an add-on takes in a game, small enough to compare thousands."""
