"""Adding to, searching and exporting the library."""
