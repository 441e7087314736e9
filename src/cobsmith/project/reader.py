"""One build's view of a project folder: finding the files that the manifest names."""

from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

from cobsmith import codepage
from cobsmith.diagnostics import Diagnostic
from cobsmith.errors import FormatError, located
from cobsmith.files.names import find_ignoring_case, safe_name
from cobsmith.files.reading import read_text
from cobsmith.files.search import OwnFolders, SearchPath, hint_from_above, hint_from_names
from cobsmith.files.spool import Spool
from cobsmith.formats.compression import Compression
from cobsmith.formats.typed_text import with_stand_ins_in
from cobsmith.limits import Limits
from cobsmith.profiles.games import Variant
from cobsmith.progress import Progress
from cobsmith.project.cache import Cache
from cobsmith.project.layout import SCRIPTS
from cobsmith.project.manifest import Key, Manifest, Table
from cobsmith.remedies import Means, by, joined
from cobsmith.sourcetext import SourceMap, SourceText

_T = TypeVar("_T")

WHERE_PATHS_START = joined(
    "; ", "paths start at the manifest's folder", by(Means.SEARCH, "name a folder of shared files")
)


class ProjectReader:
    def __init__(
        self,
        manifest: Path,
        compression: Compression | None,
        search: SearchPath,
        limits: Limits,
        progress: Progress,
    ) -> None:
        self.folder = manifest.parent
        self.manifest = Manifest(manifest, limits)
        self.root = self.manifest.root
        self.compression = compression
        self.search = search
        self.limits = limits
        self.progress = progress
        self.cache = Cache(self.folder)
        self.spool = Spool()
        self.inputs = [manifest]
        self.shared: Sequence[str] = ()
        """The names of shared files to pack along with the files in the usual folders."""
        self._own_folders = OwnFolders(self.folder, search)

    def output(self, suffix: str) -> str:
        """The path that stands for the add-on in messages. Its last part is the file's name."""
        name = self.root.get("output", str, self.folder.resolve().name + suffix)
        return str(self.folder / safe_name(name))

    def find(self, table: Table, key: str) -> Path | None:
        """The file or folder that `key` names, in any letter case and with either slash."""
        if key not in table:
            if not table.shorthand:
                table.require(key, '"folder/name"')
            return None
        written = table.get(key, str, "")
        path = find_named(written, (self.folder, *self.search.folders))
        if not written or path is None or not (path.is_file() or path.is_dir()):
            remedy = (
                hint_from_above(self.folder, written)
                or hint_from_names(written, self._listing())
                or WHERE_PATHS_START
            )
            if not written.isprintable():
                remedy = "a backslash starts an escape here: write paths with /"
            table.error(key, f'there is no file "{written}"', remedy)
            return None
        self.use(path, table, key)
        return path

    def use(self, path: Path, table: Table, key: str) -> None:
        self.inputs.append(path)
        if path not in self._own_folders and self.inputs.count(path) == 1:
            message = f"{path.resolve()} lies outside the project, and is being packed"
            table.warn(key, message, "make sure that you mean to share it")

    def text(self, table: Table, key: Key, default: str = "") -> str:
        """A text value: a string, or a table with `text` or `file` and perhaps `encoding`."""
        return self.read(table.table(key, "text")).text if key in table else default

    def read(self, value: Table, code_for: Variant | None = None) -> SourceMap:
        """The text that a table gives or names, as the add-on will store it.

        If it is code, its comments may have characters that the games' code page lacks.
        """
        encoding, typed = value.get("encoding", str, ""), value.string("text")
        with value.blame():
            path = None if "text" in value else self.find(value, "file")
            if path:
                typed = SourceMap.of(SourceText(read_text(path, self.limits), str(path)))
            if encoding:
                return typed.recoded(_in_encoding(typed.text, encoding))
            text = _with_storable_comments(typed.text, code_for) if code_for else typed.text
            with located(str(path) if path else None):
                stored = codepage.encode_lines(text) if path else _encoded(text)
            return typed.recoded(codepage.decode(stored))
        return typed.part(0, 0)

    def warn(self, warnings: list[Diagnostic]) -> None:
        self.manifest.diagnostics += warnings

    def warn_of_unused_scripts(self) -> None:
        used = set(self.inputs)
        for path in sorted(self.folder.glob(f"{SCRIPTS}/*.cos")):
            if path not in used:
                message = f"{SCRIPTS}/{path.name} is not used"
                self.root.warn("agent", message, "add it to an agent's scripts, or move it away")

    def _listing(self) -> list[str]:
        found = (*self.folder.glob("*"), *self.folder.glob("[!.]*/*"))
        return [path.relative_to(self.folder).as_posix() for path in found]


def find_named(written: str, folders: Sequence[Path]) -> Path | None:
    """What a path in a manifest leads to, from the first of `folders` that has it."""
    if Path(written).is_absolute():
        return Path(written)
    return next(filter(None, (find_ignoring_case(folder, written) for folder in folders)), None)


def warn_of_folder(table: Table, key: str, name: str) -> None:
    """For a value that is a name in the game, where a path in the project is a natural slip."""
    if "/" in name or "\\" in name:
        bare = name.replace("\\", "/").rpartition("/")[2]
        table.warn(key, f'the game takes "{name}" as a name, folder and all', f'write "{bare}"')


def asks_to_derive(table: Table, key: str) -> bool:
    value = table.raw(key)
    return isinstance(value, str) and value.lower() == "derive"


def _encoded(text: str) -> bytes:
    return codepage.encode(text, f'"{text[:200]}"')


def _in_encoding(text: str, encoding: str) -> str:
    try:
        return codepage.decode(text.encode(encoding))
    except UnicodeError as error:
        raise FormatError(f"the text cannot be written in {encoding}: {error}") from None
    except (LookupError, ValueError):
        remedy = 'leave it out, or give an encoding such as "utf-8" or "cp932"'
        raise FormatError(f'"{encoding}" is not a text encoding', remedy=remedy) from None


def _with_storable_comments(code: str, variant: Variant) -> str:
    if code.isascii():
        return code
    from cobsmith.caos.syntax.lexer import Tokens

    return with_stand_ins_in(code, Tokens(SourceText(code), variant, stored=False).comments)


def arrange(tabled: Sequence[tuple[Table, _T]], files: Sequence[_T]) -> list[_T]:
    """The blocks in order: agents first, then files, unless a table states its `position`.

    A position belongs to its table, so it survives a renaming and the deletion of any file.
    """
    placed = [(table.integer("position", 0, 0, 2**31), block) for table, block in tabled]
    blocks = [*(block for position, block in placed if not position), *files]
    for position, block in sorted(placed, key=lambda pair: pair[0]):
        if position:
            blocks.insert(position - 1, block)
    return blocks
