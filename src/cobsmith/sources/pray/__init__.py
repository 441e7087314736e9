"""PRAY source, the official compiler's language."""
