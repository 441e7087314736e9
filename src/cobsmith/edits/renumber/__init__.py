"""Moving an add-on to another classifier."""
