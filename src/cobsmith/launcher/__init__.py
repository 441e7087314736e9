"""cobsmith Studio: starting the studio with a double click, where there is no terminal."""
