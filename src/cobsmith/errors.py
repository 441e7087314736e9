"""The errors cobsmith raises. Bad input always ends in a `CobsmithError`."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from cobsmith.diagnostics import NOWHERE, Diagnostic, Location, Severity


class CobsmithError(Exception):
    """The job could not be done. `diagnostics` says where, why and what to do."""

    def __init__(self, message: str, at: Location = NOWHERE, remedy: str | None = None) -> None:
        super().__init__(message)
        self.diagnostics = [Diagnostic(message, at, remedy, Severity.ERROR)]

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics))


class FormatError(CobsmithError):
    """Bytes are not what their format requires, or a value does not fit the format."""


class PassedOverError(FormatError):
    """A file is of a kind that cobsmith does not read, such as a RAR archive. It may be sound."""


class UnextractedError(PassedOverError):
    """One member of a zip has a password or a rare compression method, so the rest lack it."""


class LimitError(CobsmithError):
    """Input is over one of the `Limits`."""


class SourceError(CobsmithError):
    """Text that a person wrote has mistakes. `diagnostics` has every mistake found."""

    def __init__(self, diagnostics: Sequence[Diagnostic]) -> None:
        Exception.__init__(self, diagnostics)
        self.diagnostics = list(diagnostics)


class OverwriteError(CobsmithError):
    """Going on would replace something that the user has not agreed to lose."""


def as_error(error: OSError | CobsmithError, path: str | None = None) -> CobsmithError:
    """Turn an `OSError` into a `CobsmithError`. `path` is the place if the error names no file."""
    if isinstance(error, CobsmithError):
        return error
    file = path if error.filename is None else str(error.filename)
    return CobsmithError(error.strerror or str(error), Location(file))


@contextmanager
def located(file: str | None = None, block: str | None = None) -> Iterator[None]:
    """Add the file and block to errors from lower layers, which see only bytes."""
    try:
        yield
    except CobsmithError as error:
        error.diagnostics = [_place(d, file, block) for d in error.diagnostics]
        raise


def _place(diagnostic: Diagnostic, file: str | None, block: str | None) -> Diagnostic:
    at = diagnostic.at
    if at.file is not None:
        return diagnostic
    return diagnostic._replace(
        at=at._replace(file=file, block=block if at.block is None else at.block)
    )
