"""The errors cobsmith raises. Bad input always ends in a `CobsmithError`."""

import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from cobsmith.diagnostics import NOWHERE, Diagnostic, Location, Severity

_LONGEST_QUOTE = 100
_BELOW_A_FILE = FileNotFoundError if sys.platform == "win32" else NotADirectoryError
_INTO_A_ZIP = r"(?i)([^/\\]+\.zip)[/\\]"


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


Failure = CobsmithError | OSError | MemoryError | UnicodeEncodeError
"""What the input or the computer can cause at any step. Any other exception is our own fault."""
FAILURES = (CobsmithError, OSError, MemoryError, UnicodeEncodeError)

MORE_MEMORY = "close other programs and try again"


def as_error(error: Failure, path: str | None = None) -> CobsmithError:
    """A failure as a `CobsmithError`. `path` is the place if the failure names no file."""
    if isinstance(error, CobsmithError):
        return error
    if isinstance(error, MemoryError):
        return CobsmithError("there is not enough memory", Location(path), MORE_MEMORY)
    if isinstance(error, UnicodeEncodeError):
        return _unencodable(error, path)
    file = path if error.filename is None else str(error.filename)
    # Reports show a zip's members by such paths, so people copy them.
    if isinstance(error, _BELOW_A_FILE) and (found := re.search(_INTO_A_ZIP, file or "")):
        remedy = f"name {found[1]} itself, or unzip it first"
        message = "there is no such file, and a path cannot lead into a zip"
        return CobsmithError(message, Location(file), remedy)
    return CobsmithError(error.strerror or str(error), Location(file))


def _unencodable(error: UnicodeEncodeError, path: str | None) -> CobsmithError:
    """Python raises this for a file's name that the locale cannot spell, in any system call."""
    text, character = error.object, error.object[error.start]
    name = text[text.rfind("/", 0, error.start) + 1 :].partition("/")[0][:_LONGEST_QUOTE]
    if "\ud800" <= character <= "\udfff":
        message = f'"{name}" has a byte that is not valid {error.encoding}'
        return CobsmithError(message, Location(path), "rename it, or type it again")
    message = (
        f'"{name}" has the character U+{ord(character):04X}, '
        f"which this computer's encoding of file names, {sys.getfilesystemencoding()}, lacks"
    )
    return CobsmithError(message, Location(path), "use a UTF-8 locale, or set PYTHONUTF8=1")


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
