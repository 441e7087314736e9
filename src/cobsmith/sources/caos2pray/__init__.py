"""CAOS2Pray: a .cos file whose comments describe a PRAY file."""
