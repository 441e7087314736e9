"""Compiling PRAY source. Nothing is added or corrected, so published files come out the same."""

import codecs
import re
from collections.abc import Sequence
from pathlib import Path

from cobsmith import codepage
from cobsmith.addon.compiled import Compiled
from cobsmith.addon.script import Anchor
from cobsmith.addon.tags import Value
from cobsmith.diagnostics import Location
from cobsmith.errors import CobsmithError, located
from cobsmith.formats.compression import Compression, compress
from cobsmith.formats.pray import TAG_IDS
from cobsmith.formats.tags import read_tags
from cobsmith.progress import Progress
from cobsmith.sources.blocks import BlockSpec, TagSheet, assemble, block_name, block_type
from cobsmith.sources.context import BuildContext, base_name
from cobsmith.sources.pray.syntax import Group, Inline, Tag, parse_pray_source
from cobsmith.sources.token import Typed

SCRIPT_TAG = re.compile("Script [0-9]+|Remove script")

_COMMENT_LINE = re.compile(r"(?m)^[ \t]*\*.*")


def compile_pray_source(
    workspace: BuildContext, compression: Compression, progress: Progress
) -> Compiled:
    # The official compiler looks for files in the working folder.
    workspace.fallback_folders = [Path()]
    drafts = [
        _group(block, workspace) if isinstance(block, Group) else _inline(block, workspace)
        for block in parse_pray_source(workspace.text)
    ]
    if not drafts:
        workspace.text.warn(0, "there is no block here, so the file that is built holds nothing")
    file_name = workspace.output_name(None, ".agents")
    return assemble(list(filter(None, drafts)), workspace, file_name, compression, progress)


def _group(group: Group, workspace: BuildContext) -> BlockSpec:
    sheet = TagSheet()
    for tag in group.tags:
        name = tag.name.storable()
        value, anchors = _value(tag, workspace)
        if sheet.holds(name, value):
            tag.name.warn(f'"{name}" is given again, and this last value counts', "remove one")
        sheet.set(name, value, anchors if SCRIPT_TAG.fullmatch(name) else [Anchor(0, tag.name.at)])
    return sheet.draft(block_type(group.id), group.name)


def _value(tag: Tag, workspace: BuildContext) -> tuple[Value, Sequence[Anchor]]:
    if tag.from_file or _names_script_file(tag, workspace):
        content = workspace.read(tag.value)
        if content is None:
            return "", ()
        at = Location(str(content.path), line=1, column=1)
        with workspace.noting_errors(), located(at.file):
            return _text_of(content.data[:], tag), [Anchor(0, at)]
        return "", ()
    if not tag.value.is_quoted:
        return tag.value.integer(), [Anchor(0, tag.name.at)]
    return tag.value.storable(), _anchors_in(tag.value)


def _names_script_file(tag: Tag, workspace: BuildContext) -> bool:
    """Monk needs no `@` before the file of a `Script n`."""
    if not re.fullmatch("Script [0-9]+", tag.name.value) or not tag.value.is_quoted:
        return False
    text = tag.value.value
    if not re.fullmatch(r'[^\n"*]+\.[A-Za-z]\w*', text):
        return False
    return text.lower().endswith(".cos") or workspace.find(tag.value) is not None


def _text_of(data: bytes, tag: Tag) -> str:
    """A file's exact bytes, unless it is a script that the game could not read a word of."""
    file, remedy = base_name(tag.value), "save it as ANSI (Windows-1252)"
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        if SCRIPT_TAG.fullmatch(tag.name.value):
            tag.value.warn(f"{file} is saved as UTF-16, and was converted for the game", remedy)
            return codepage.decode(codepage.encode(codepage.decode_saved(data), "the script"))
        tag.value.warn(f"{file} is saved as UTF-16, which the game cannot read", remedy)
    elif data.startswith(codecs.BOM_UTF8):
        tag.value.warn(f"{file} starts with a byte order mark, which is packed with it", remedy)
    elif _has_utf8(data, is_script=bool(SCRIPT_TAG.fullmatch(tag.name.value))):
        tag.value.warn(f"{file} is saved as UTF-8, so the game will garble its accents", remedy)
    return codepage.decode(data)


def _has_utf8(data: bytes, *, is_script: bool) -> bool:
    """Whether it is UTF-8 in a place where a player would see the difference."""
    try:
        text = data.decode("utf-8")
    except UnicodeDecodeError:
        return False
    return not (_COMMENT_LINE.sub("", text) if is_script else text).isascii()


def _anchors_in(string: Typed) -> list[Anchor]:
    """An escape is two characters in the source and one in the value."""
    start = string.start + 1
    anchors = [Anchor(0, string.source.locate(start))]
    for passed, found in enumerate(re.finditer(r"\\.", string.verbatim), 1):
        anchors.append(Anchor(found.end() - passed, string.source.locate(start + found.end())))
    return anchors


def _inline(inline: Inline, workspace: BuildContext) -> BlockSpec | None:
    name, file = inline.name, inline.file
    if _is_in_monks_order(inline, workspace):
        name, file = file, name
        file.warn("the file is given before the block's name, as only Monk takes it", "swap them")
    block_id, stored_name = block_type(inline.id), block_name(name)
    content = workspace.read(file)
    if content is None:
        return None
    data = content.data
    if inline.archive:
        from cobsmith.formats.archive import SIGNATURE

        data = SIGNATURE + compress(data[:])
    if block_id in TAG_IDS and not _holds_tags(data[:], workspace):
        remedy = "use group for tags, and inline FILE for a file"
        inline.id.complain(f"a {block_id} block holds tags, and this file does not", remedy)
    return BlockSpec(block_id, stored_name, data, Location(str(content.path)))


def _holds_tags(data: bytes, workspace: BuildContext) -> bool:
    try:
        read_tags(data, workspace.limits)
    except CobsmithError:
        return False
    return True


def _is_in_monks_order(inline: Inline, workspace: BuildContext) -> bool:
    """A block's name has no folder, so there is no doubt where only the first string has one."""
    first, second = (bool(re.search(r"[/\\]", s.verbatim)) for s in (inline.name, inline.file))
    if second or not first or workspace.find(inline.file):
        return False
    return workspace.find(inline.name) is not None
