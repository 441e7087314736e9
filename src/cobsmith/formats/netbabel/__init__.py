"""NetBabel, Docking Station's online protocol: packets to bytes and back, with no I/O."""
