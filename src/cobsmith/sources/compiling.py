"""A source file, in any of the languages, to an add-on in memory.

Each compiler is imported when its language is met, so PRAY source does not wait for CAOS.
"""

import re
from pathlib import Path

from cobsmith import codepage
from cobsmith.addon.compiled import Compiled
from cobsmith.diagnostics import Location
from cobsmith.errors import CobsmithError, FormatError, SourceError
from cobsmith.files.names import name_key, suffix_of
from cobsmith.files.reading import open_bytes, read_text
from cobsmith.files.search import NO_SEARCH, SearchPath
from cobsmith.files.walk import HEAD_SIZE
from cobsmith.formats.compression import Compression
from cobsmith.limits import DEFAULT_LIMITS, Limits
from cobsmith.progress import Progress, no_progress
from cobsmith.remedies import Means, by
from cobsmith.sources.context import BuildContext
from cobsmith.sources.recognise import (
    SOURCE_SUFFIXES,
    Language,
    is_c2_listing,
    is_source_file,
    language_of,
)

# The IntelliJ plugin's marks for a file that is only a part of another source.
_PART_MARK = re.compile(
    r"(?im)^[ \t]*\*++[ \t]*(is[ \t]*|@|caos2(pray|cob)[ \t]+)(link|join)(ed)?[^\S\n]*$"
)
_INCLUDE = re.compile(r"(?im)^[ \t]*\*#[ \t]*(?:link|join|iscr|inst|rscr|remov)([^*\n]*)")
_OUTPUT_NAME = re.compile(r"(?im)^[ \t]*\*#[ \t]*(pray|cob)[ _-]?file\b")
_ARGUMENT = re.compile(r"""(["'])(.*?)\1|([^\s"']+)""")


def main_sources(folder: Path, limits: Limits) -> list[Path]:
    """The source files in a folder, without the files that are only parts of the others."""
    files = (file for file in sorted(folder.iterdir()) if suffix_of(file.name) in SOURCE_SUFFIXES)
    sources = [file for file in files if file.is_file() and is_source_file(file, limits)]
    # A script that was unpacked from a CAOS2Pray build still has its directives.
    if len(others := [file for file in sources if suffix_of(file.name) != ".cos"]) == 1:
        return others
    texts = {file: read_text(file, limits).replace("\r", "\n") for file in sources}
    sources = [file for file in sources if not _PART_MARK.search(texts[file])] or sources
    included = {name for file in sources for name in _included_names(file, texts[file])}
    return [file for file in sources if name_key(file.name) not in included] or sources


def is_marked_as_part(text: str) -> bool:
    return bool(_PART_MARK.search(text.replace("\r", "\n")))


def names_its_output(text: str) -> bool:
    """Whether a .cos file has a directive for the name of the file to build."""
    return bool(_OUTPUT_NAME.search(text.replace("\r", "\n")))


def _included_names(file: Path, text: str) -> set[str]:
    arguments = _ARGUMENT.findall("\n".join(_INCLUDE.findall(text)))
    names = {name_key(quoted or bare).removeprefix("./") for _, quoted, bare in arguments}
    return names - {name_key(file.name)}


def compile_file(
    path: Path,
    compression: Compression = Compression.DEFAULT,
    limits: Limits = DEFAULT_LIMITS,
    progress: Progress = no_progress,
    search: SearchPath = NO_SEARCH,
) -> Compiled:
    """Raises a `SourceError` with every mistake that was found."""
    at = Location(str(path))
    data = open_bytes(path, limits)
    if not codepage.is_text(data[:HEAD_SIZE]):
        remedy = by(Means.UNPACK, "if it is an add-on, make a project of it")
        raise FormatError("this is not a text file, so it is no source", at, remedy)
    limits.check("tag_bytes", len(data), "the source's size", at)
    context = BuildContext(path, limits, search)
    if is_c2_listing(context.text.text):
        remedy = by(Means.UNPACK_SOURCE, "make a source from the COB itself")
        raise FormatError("this is cobdumper's listing of a COB, which has lost detail", at, remedy)
    try:
        return _compile(context, compression, progress)
    except CobsmithError as error:
        if not isinstance(error, SourceError):
            context.stop_if_failed()  # An earlier mistake is the likely cause.
        raise


def _compile(context: BuildContext, compression: Compression, progress: Progress) -> Compiled:
    match language_of(context.text.text):
        case Language.PRAY_SOURCE:
            from cobsmith.sources.pray.compiler import compile_pray_source

            return compile_pray_source(context, compression, progress)
        case Language.CAOS2PRAY:
            from cobsmith.sources.caos2pray.compiler import compile_caos2pray

            return compile_caos2pray(context, compression, progress)
        case Language.CAOS2COB:
            from cobsmith.sources.caos2cob.compiler import compile_caos2cob

            return compile_caos2cob(context)
    raise _no_source(context.text.text, Location(str(context.main)))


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
