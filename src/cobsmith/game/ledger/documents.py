"""Reading and writing versioned JSON. A value of the wrong shape is a damaged file."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from cobsmith.errors import FormatError

Json = dict[str, Any]
T = TypeVar("T")


class DamagedRecordError(FormatError):
    """A record of cobsmith's own cannot be read."""


def write_document(version: int, content: Json) -> bytes:
    return json.dumps({"format": version, **content}, indent=1).encode() + b"\n"


@contextmanager
def reading(data: bytes, newest: int, subject: str, remedy: str) -> Iterator[Json]:
    """Whatever the block cannot find in the document, or finds ill-formed, is damage."""
    try:
        document = json.loads(data)
        if typed(document["format"], int) > newest:
            raise FormatError(
                f"this record is in format {document['format']}, from a newer cobsmith; "
                f"this one reads up to format {newest}",
                remedy="upgrade cobsmith",
            )
        yield document
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        raise DamagedRecordError(f"{subject} is damaged", remedy=remedy) from None


def typed(value: object, kind: type[T]) -> T:
    if not isinstance(value, kind):
        raise TypeError(value)
    return value


def texts(value: object) -> tuple[str, ...]:
    return tuple(typed(each, str) for each in typed(value, list))


def hexadecimal(value: object) -> str:
    """Ids and digests become parts of file names."""
    text = typed(value, str)
    if not re.fullmatch("[0-9a-f]{1,64}", text):
        raise ValueError(text)
    return text


def optional_digest(value: object) -> str | None:
    return None if value is None else hexadecimal(value)
