"""The library of indexed add-ons: one SQLite file that answers without opening any add-on."""
