"""The language server. It converts between the protocol's types and those of `language/`."""
