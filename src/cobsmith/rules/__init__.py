"""The rules of `check`, what runs them, and their fixes."""
