"""The file system: atomic writes, safe names, lazy reads, and walking folders and zips."""
