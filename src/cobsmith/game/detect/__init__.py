"""Finding games on this computer, and telling their editions apart."""
