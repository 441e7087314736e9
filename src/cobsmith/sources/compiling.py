"""A source file, in any of the languages, to an add-on in memory.

Each compiler is imported when its language is met, so PRAY source does not wait for CAOS.
"""

from pathlib import Path

from cobsmith import codepage
from cobsmith.addon.compiled import Compiled
from cobsmith.diagnostics import Location
from cobsmith.errors import CobsmithError, FormatError
from cobsmith.files.reading import open_bytes
from cobsmith.formats.compression import Compression
from cobsmith.limits import DEFAULT_LIMITS, Limits
from cobsmith.progress import Progress, no_progress
from cobsmith.sources.context import BuildContext
from cobsmith.sources.recognise import Language, is_c2_listing, language_of

_HEAD = 512


def is_source_file(path: Path, limits: Limits = DEFAULT_LIMITS) -> bool:
    if not path.is_file():
        return False
    try:
        data = open_bytes(path, limits)
        if len(data) > limits.tag_bytes or not _is_text(data[:_HEAD]):
            return False
        return language_of(codepage.decode_saved(data[:])) is not None
    except (CobsmithError, OSError):
        return False


def compile_file(
    path: Path,
    compression: Compression = Compression.DEFAULT,
    limits: Limits = DEFAULT_LIMITS,
    progress: Progress = no_progress,
) -> Compiled:
    """Raises a `SourceError` with every mistake that was found."""
    at = Location(str(path))
    data = open_bytes(path, limits)
    if not _is_text(data[:_HEAD]):
        remedy = "if it is an add-on, cobsmith unpack makes a project of it"
        raise FormatError("this is not a text file, so it is no source", at, remedy)
    limits.check("tag_bytes", len(data), "the source's size", at)
    workspace = BuildContext(path, limits)
    if is_c2_listing(workspace.text.text):
        remedy = "make a source from the COB itself, with cobsmith unpack --as source"
        raise FormatError("this is cobdumper's listing of a COB, which has lost detail", at, remedy)
    match language_of(workspace.text.text):
        case Language.PRAY_SOURCE:
            from cobsmith.sources.pray.compiler import compile_pray_source

            return compile_pray_source(workspace, compression, progress)
        case Language.CAOS2PRAY:
            from cobsmith.sources.caos2pray.compiler import compile_caos2pray

            return compile_caos2pray(workspace, compression, progress)
        case Language.CAOS2COB:
            from cobsmith.sources.caos2cob.compiler import compile_caos2cob

            return compile_caos2cob(workspace)
    raise _no_source(workspace.text.text, at)


def _is_text(head: bytes) -> bool:
    try:
        text = codepage.decode_saved(head)
    except FormatError:
        return True  # It has a byte order mark, and a character was cut in two.
    return "\0" not in text


def _no_source(text: str, at: Location) -> FormatError:
    if not text.strip():
        return FormatError("the file is empty", at)
    if text.startswith("{\\rtf"):
        return FormatError("this is rich text, not plain text", at, "save it as plain text")
    return FormatError(
        "this is not PRAY source, CAOS2Pray or CAOS2Cob",
        at,
        'PRAY source starts with "en-GB"; a .cos file needs a line such as *# DS-Name "name", '
        "or C3-Name, C2-Name or C1-Name",
    )
