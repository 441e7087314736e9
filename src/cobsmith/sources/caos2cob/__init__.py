"""CAOS2Cob: a .cos file whose comments describe a COB."""
