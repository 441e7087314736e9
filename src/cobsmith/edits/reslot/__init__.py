"""Moving a breed to another slot, in the model and in source files."""
