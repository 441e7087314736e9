"""The index of a collection: one SQLite file that answers without opening any add-on."""
