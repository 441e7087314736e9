"""From text to a lossless tree. Nothing here knows what a script does."""
