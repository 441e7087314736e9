"""Carrying a move from an add-on that was just compiled back to the files it was built from.

A manifest and the source languages all write a file's name out whole, and a tag as its name and
then its value. So the text is edited by those spellings, and a name that is not found is refused.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from cobsmith.addon.compiled import Compiled
from cobsmith.diagnostics import Location
from cobsmith.edits.changes import BY_HAND, FileChange, SourceEdits
from cobsmith.edits.reslot.addon import MovedBreed
from cobsmith.errors import CobsmithError
from cobsmith.sourcetext import SourceText, TextEdit

_QUOTES = "\"'\u201c\u201d"
_DIRECTIVE = re.compile(r"(?m)^[ \t]*\*#.*")


class SourceChanges(NamedTuple):
    contents: list[FileChange]
    """By the paths that the files have now."""
    renames: dict[Path, Path]
    """Of files, and of folders of frames."""


def source_changes(compiled: Compiled, moved: MovedBreed) -> SourceChanges:
    """`compiled.addon` has been moved. What was moved in any other add-on is passed over."""
    main, moved = compiled.inputs[0], moved.within(compiled.addon)
    edits = SourceEdits([main], compiled.addon.limits)
    source = edits.read(main) or SourceText("")
    names = {old.lower(): asset.name for asset, old in moved.renamed}
    names |= {r.old_value.lower(): r.new_value for r in moved.retagged if "Dependency" in r.tag}
    file_edits = list(_file_names(source.text, names))
    edits.keep(source, *file_edits, *_tags(source, moved, names))

    spelt = {source.text[edit.start : edit.end].lower() for edit in file_edits}
    renames = {}
    for asset, old in moved.renamed:
        path = Path(asset.location.file or "")
        if path.name.lower() in (old.lower(), f"{old.lower()}.png"):
            renames[path] = path.with_name(asset.name + path.name[len(old) :])
        elif old.lower() not in spelt:
            message = f"{old} gets its name in a way that cannot be followed"
            raise CobsmithError(message, asset.location, BY_HAND)
    genomes = [FileChange(Path(a.location.file or ""), a.read(), []) for a in moved.patched]
    for genome in genomes:
        if genome.path == main or not genome.path.is_file():
            message = "the genome is not a file of its own"
            raise CobsmithError(message, Location(str(genome.path)), BY_HAND)
    return SourceChanges([*edits.changes(), *genomes], renames)


def _file_names(text: str, names: dict[str, str]) -> Iterator[TextEdit]:
    """Each name that is a whole string or ends a path. Only a directive may leave out quotes."""
    if not names:
        return
    name = "|".join(map(re.escape, names))
    quoted = re.finditer(rf"(?i)(?<=[{_QUOTES}/\\])(?:{name})(?=(?:\.png)?[{_QUOTES}])", text)
    found = {each.span() for each in quoted}
    bare = re.compile(rf"(?i)(?<=[\s/\\=])(?:{name})(?!\S)")
    for directive in _DIRECTIVE.finditer(text):
        found.update(each.span() for each in bare.finditer(text, *directive.span()))
    yield from (TextEdit(start, end, names[text[start:end].lower()]) for start, end in found)


def _tags(source: SourceText, moved: MovedBreed, names: dict[str, str]) -> set[TextEdit]:
    """The tags whose values are not file names: galleries, and the patterns of genomes."""
    edits: set[TextEdit] = set()
    for item, tag, old, new in moved.retagged:
        if old.lower() not in names:
            spelling = rf"{re.escape(tag)}[{_QUOTES}\s=]+({re.escape(old)})(?![^{_QUOTES}\s])"
            found = list(re.finditer(spelling, source.text))
            # A compiler derives a gallery from its file, and will do so again.
            if not found and tag != "Agent Animation Gallery":
                message = f'"{tag}" is spelt in a way that cannot be followed'
                raise CobsmithError(message, item.locate(tag), BY_HAND)
            edits.update(TextEdit(*each.span(1), new) for each in found)
    return edits
