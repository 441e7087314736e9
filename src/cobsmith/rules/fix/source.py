"""Making fixes in the text files that an add-on was built from.

A fix is worked out on the compiled add-on, whose parts know where they were typed. It is made only
if the text at that place is what the fix expects, so a wrong place changes nothing.
"""

import re

from cobsmith.diagnostics import Location
from cobsmith.edits.changes import SourceEdits
from cobsmith.formats.tokens import quoted
from cobsmith.rules.findings import EditScript, Fix, RenameTag, SetTag
from cobsmith.sourcetext import SourceText, TextEdit

_GROUP_NAME = re.compile(r'"(?:[^"\\\r\n]|\\.)*"(?:[ \t]*(?:[#*][^\r\n]*)?(?=[\r\n]))?')
_NEXT_INDENT = re.compile(r"\s*?^([ \t]*)\S", re.MULTILINE)


def fix_source(fix: Fix, edits: SourceEdits) -> bool:
    """Add `fix` to `edits`. Returns whether its place was found."""
    if isinstance(fix, EditScript):
        return edits.trace(fix.script.source_map, fix.edits)
    at = fix.agent.locate(fix.name)
    source = edits.read(at.file) if at.line and at.block is None else None
    if source is None:
        return False
    edit = _renaming(fix, source, at) if isinstance(fix, RenameTag) else _setting(fix, source, at)
    if edit:
        edits.keep(source, edit)
    return edit is not None


def _renaming(fix: RenameTag, source: SourceText, at: Location) -> TextEdit | None:
    if not (found := _search(re.escape(fix.name), source, at)):
        return None
    is_bare_key = str(at.file).endswith(".toml") and source.text[found.start() - 1] not in "\"'"
    return TextEdit(*found.span(), quoted(fix.new_name) if is_bare_key else fix.new_name)


def _setting(fix: SetTag, source: SourceText, at: Location) -> TextEdit | None:
    agent, name, value = fix
    if name in agent.tags:
        found = _search(rf'{re.escape(name)}"?\s*=?\s*("?-?[0-9]+"?)', source, at)
        return found and TextEdit(*found.span(1), str(value))
    # Only PRAY source can lack a tag: the other languages derive them.
    header = _GROUP_NAME.match(source.text, source.offset(at.line or 1, at.column or 1))
    if not header or not _search(r"(?i)\bgroup\s", source, at):
        return None
    indent = _NEXT_INDENT.match(source.text, header.end())
    line = f"{source.newline}{indent[1] if indent else ''}{quoted(name)} {value}"
    return TextEdit(header.end(), header.end(), line)


def _search(pattern: str, source: SourceText, at: Location) -> re.Match[str] | None:
    """In the line of `at` and the next, since a tag's value may follow on a line of its own."""
    line = at.line or 1
    return re.compile(pattern).search(source.text, source.offset(line), source.offset(line + 2))
