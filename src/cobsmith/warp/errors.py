"""What can go wrong between a client and a server."""

from cobsmith.errors import CobsmithError


class WarpError(CobsmithError):
    """The server cannot be reached, broke off, or does not follow the protocol."""


class RefusedError(WarpError):
    """The server refused a login or a message. Trying the same again will not help."""
