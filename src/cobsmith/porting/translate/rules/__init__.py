"""The rules for single commands and values, by subject. `table` gathers them."""
