"""Moving a breed to another slot: choosing the slots, and changing the files."""
