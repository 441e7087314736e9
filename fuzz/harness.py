"""What the properties share: small limits, scratch folders, and the right to refuse."""

import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from cobsmith.errors import CobsmithError, LimitError
from cobsmith.limits import MIB, Limits

LIMITS = Limits(
    block_bytes=MIB, inflated_bytes=4 * MIB, tag_bytes=MIB, sprite_pixels=MIB, zip_bytes=4 * MIB
)
"""So low that whatever they permit is quick and small. Anything slow or large is then a fault."""


@contextmanager
def refusal_allowed() -> Iterator[None]:
    try:
        yield
    except CobsmithError as error:
        assert str(error), "a refusal must say why"


@contextmanager
def no_refusal() -> Iterator[None]:
    """For a step whose input cobsmith itself has made. Only a limit may stop it."""
    try:
        yield
    except LimitError:
        raise
    except CobsmithError as error:
        raise AssertionError(f"cobsmith refused its own work: {error}") from error


@contextmanager
def folder_of(files: Mapping[str, bytes]) -> Iterator[Path]:
    with TemporaryDirectory(prefix="cobsmith-fuzz-") as scratch:
        for name, content in files.items():
            path = Path(scratch, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        yield Path(scratch)


@contextmanager
def showing(*made: object) -> Iterator[None]:
    """Choices mean nothing to a reader, so a traceback ends with what they made."""
    try:
        yield
    except Exception as error:
        error.add_note("\n".join(map(str, made)))
        raise


def is_sampled(data: bytes) -> bool:
    """True for one input in 16. For a step that costs many times as much as the reading."""
    return zlib.crc32(data) % 16 == 0
