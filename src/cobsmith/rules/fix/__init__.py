"""Making the fixes that rules offer."""
