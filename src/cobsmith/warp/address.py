"""Where a server is."""

import os
import re
from typing import NamedTuple

from cobsmith.errors import CobsmithError
from cobsmith.formats.netbabel.framing import DEFAULT_PORT

_BRACKETED = r"\[(?P<host>[^\s\]]+)\](?::(?P<port>[0-9]{1,5}))?"
_PLAIN = r"(?P<host>[^\s:/\[\]]+)(?::(?P<port>[0-9]{1,5}))?"


class Address(NamedTuple):
    host: str
    port: int

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    @classmethod
    def parse(cls, text: str) -> "Address":
        """`HOST:PORT`, or a host alone for the usual port. An IPv6 host goes in brackets."""
        found = re.fullmatch(_BRACKETED, text.strip()) or re.fullmatch(_PLAIN, text.strip())
        if found and 0 < (port := int(found["port"] or DEFAULT_PORT)) < 1 << 16:
            return cls(found["host"], port)
        raise CobsmithError(
            f'"{text}" is not the address of a server',
            remedy=f"write HOST:PORT, as in localhost:{DEFAULT_PORT}",
        )


def cause_of(error: OSError | UnicodeError) -> str:
    """Why a socket failed, without the repeat of the address that Python adds."""
    if isinstance(error, UnicodeError):
        return "that is not a valid host name"
    if isinstance(error, TimeoutError):
        return "there is no answer"
    if os.name == "posix" and error.errno and error.errno > 0:
        return os.strerror(error.errno)
    return error.strerror or str(error)
