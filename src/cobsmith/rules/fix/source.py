"""Making repairs in the text files that an add-on was built from.

A repair is worked out on the compiled add-on, whose parts know where they were typed. It is made
only if the text at that place is what the repair expects, so a wrong place changes nothing.
"""

import re
from collections.abc import Iterable
from pathlib import Path

from cobsmith.diagnostics import Location
from cobsmith.files.reading import read_text
from cobsmith.formats.tokens import quoted
from cobsmith.limits import Limits
from cobsmith.rules.findings import EditScript, RenameTag, Repair, SetTag
from cobsmith.sourcetext import LINE_END, TextEdit, apply_edits

_GROUP_HEADER_END = re.compile(r'"(?:[^"\\\r\n]|\\.)*"(?:[ \t]*(?:[#*][^\r\n]*)?(?=[\r\n]))?')


class _Text:
    def __init__(self, path: Path, limits: Limits) -> None:
        self.path = path
        self.text = read_text(path, limits)
        ends = list(LINE_END.finditer(self.text))
        self.line_end = ends[0][0] if ends else "\n"
        self._starts = [0, *(end.end() for end in ends)]

    def line_start(self, line: int | None) -> int:
        index = (line or 1) - 1
        return self._starts[index] if index < len(self._starts) else len(self.text)

    def offset(self, at: Location) -> int:
        return self.line_start(at.line) + (at.column or 1) - 1

    def search(self, pattern: str, at: Location) -> re.Match[str] | None:
        """In the line of `at` and the next, since a tag's value may follow on a line of its own."""
        start, end = self.line_start(at.line), self.line_start((at.line or 1) + 2)
        return re.compile(pattern).search(self.text, start, end)


class SourceEdits:
    """The edits to make in each file. Only the files in `inputs` are ever touched."""

    def __init__(self, inputs: Iterable[Path], limits: Limits) -> None:
        self._inputs = set(inputs)
        self._limits = limits
        self._texts: dict[Path, _Text] = {}
        self.by_file: dict[Path, list[TextEdit]] = {}

    def add(self, repair: Repair) -> bool:
        """Whether the repair could be traced to its place."""
        if isinstance(repair, EditScript):
            return self._edit_quoted_script(repair) or self._edit_script(repair)
        return self._rename_tag(repair) if isinstance(repair, RenameTag) else self._set_tag(repair)

    def _edit_quoted_script(self, repair: EditScript) -> bool:
        script, at = repair.script, repair.script.locate(0)
        source = self._text(at)
        if not source or not (found := source.search(re.escape(quoted(script.text)), at)):
            return False
        new = quoted(apply_edits(script.text, repair.edits))
        return self._keep(source, TextEdit(*found.span(), new))

    def _edit_script(self, repair: EditScript) -> bool:
        traced = [self._trace(edit, repair) for edit in repair.edits]
        for source, edit in filter(None, traced) if all(traced) else ():
            self._keep(source, edit)
        return all(traced)

    def _trace(self, edit: TextEdit, repair: EditScript) -> tuple[_Text, TextEdit] | None:
        """An edit of the stored text as one of the source, by way of the line that it lies in."""
        script, replacement = repair.script, edit.replacement
        breaks = ",\r\n" if script.facts.program.stored else "\r\n"
        start = max(script.text.rfind(mark, 0, edit.start) for mark in breaks) + 1
        ending = re.compile(f"[{breaks}]|$").search(script.text, edit.end)
        line = script.text[start : ending.start() if ending else None]
        at = script.locate(start)
        source = self._text(at)
        if not source or not source.text.startswith(line, offset := source.offset(at)):
            return None
        if script.facts.program.stored and edit.start == edit.end:
            replacement = replacement.replace(",", "\n")
        replacement = LINE_END.sub(source.line_end, replacement)
        shift = offset - start
        return source, TextEdit(edit.start + shift, edit.end + shift, replacement)

    def _rename_tag(self, repair: RenameTag) -> bool:
        at = repair.agent.locate(repair.name)
        source = self._text(at)
        if not source or not (found := source.search(re.escape(repair.name), at)):
            return False
        is_bare_key = source.path.suffix == ".toml" and source.text[found.start() - 1] not in "\"'"
        name = quoted(repair.new_name) if is_bare_key else repair.new_name
        return self._keep(source, TextEdit(*found.span(), name))

    def _set_tag(self, repair: SetTag) -> bool:
        agent, name, value = repair
        at = agent.locate(name)
        source = self._text(at)
        if not source:
            return False
        if name in agent.tags:
            found = source.search(rf'{re.escape(name)}"?\s*=?\s*("?-?[0-9]+"?)', at)
            return found is not None and self._keep(source, TextEdit(*found.span(1), str(value)))
        # Only PRAY source can lack a tag: the other languages derive them.
        header = _GROUP_HEADER_END.match(source.text, source.offset(at))
        if not header or not source.search(r"(?i)\bgroup\s", at):
            return False
        indent = re.compile(r"\s*?^([ \t]*)\S", re.MULTILINE).match(source.text, header.end())
        line = f"{source.line_end}{indent[1] if indent else ''}{quoted(name)} {value}"
        return self._keep(source, TextEdit(header.end(), header.end(), line))

    def _text(self, at: Location) -> _Text | None:
        path = Path(at.file or "")
        if path not in self._inputs or at.line is None or at.block is not None:
            return None
        if path not in self._texts:
            self._texts[path] = _Text(path, self._limits)
        return self._texts[path]

    def _keep(self, source: _Text, edit: TextEdit) -> bool:
        self.by_file.setdefault(source.path, []).append(edit)
        return True
