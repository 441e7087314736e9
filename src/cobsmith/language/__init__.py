"""What an editor asks about a script, answered with no knowledge of any protocol."""
