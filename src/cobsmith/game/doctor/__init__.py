"""Finding and fixing what is wrong in a game's folders."""
