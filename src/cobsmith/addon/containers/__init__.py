"""The model over each kind of file: C1 and C2 COBs, PRAY files and lone sprites."""
