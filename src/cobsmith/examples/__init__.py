"""Working add-ons whose art and sound are made by code, for `demo`, `new` and the tests."""
