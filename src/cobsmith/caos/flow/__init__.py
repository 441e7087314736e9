"""Following a script as it would run, to learn what its variables and agents can be."""
