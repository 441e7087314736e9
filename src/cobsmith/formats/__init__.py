"""Bytes to records and back, one module a format. Nothing here touches a file or prints."""
