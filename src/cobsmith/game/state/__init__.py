"""What a game's folders hold now."""
