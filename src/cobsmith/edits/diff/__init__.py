"""What differs between two add-ons."""
