"""Compiling PRAY source, so that published files come out the same.

Nothing is added or corrected, except for a line end without which the game would drop code.
"""

import re
from functools import partial
from pathlib import Path

from cobsmith import codepage
from cobsmith.addon.compiled import Compiled
from cobsmith.addon.script import SCRIPT_TAG
from cobsmith.addon.tags import Value
from cobsmith.diagnostics import Location
from cobsmith.errors import CobsmithError, located
from cobsmith.formats.archive import SIGNATURE
from cobsmith.formats.compression import Compression, compress
from cobsmith.formats.pray import TAG_IDS
from cobsmith.formats.tags import read_tags
from cobsmith.profiles.games import Variant
from cobsmith.progress import Progress
from cobsmith.sources.blocks import BlockSpec, TagSheet, assemble, block_name, block_type
from cobsmith.sources.context import BuildContext, base_name
from cobsmith.sources.pray.syntax import Group, Inline, Tag, parse_pray_source
from cobsmith.sourcetext import SourceMap, SourceText

CODE_TAG = re.compile(f"{SCRIPT_TAG.pattern}|Remove script")


def compile_pray_source(
    context: BuildContext, compression: Compression, progress: Progress
) -> Compiled:
    # The official compiler looks for files in the working folder.
    context.fallback_folders = [Path()]
    specs = [
        _group(block, context) if isinstance(block, Group) else _inline(block, context)
        for block in parse_pray_source(context.text)
    ]
    if not specs:
        context.text.warn(0, "there is no block here, so the file that is built holds nothing")
    file_name = context.output_name(None, ".agents")
    return assemble(list(filter(None, specs)), context, file_name, compression, progress)


def _group(group: Group, context: BuildContext) -> BlockSpec:
    sheet = TagSheet()
    for tag in group.tags:
        name = tag.name.storable()
        value = _value(tag, context)
        if sheet.holds(name, value):
            tag.name.warn(f'"{name}" is given again, and this last value counts', "remove one")
        sheet.set(name, value, tag.name.at)
    return sheet.spec(block_type(group.id), group.name)


def _value(tag: Tag, context: BuildContext) -> Value | SourceMap:
    if tag.from_file or _names_script_file(tag, context):
        if content := context.read(tag.value):
            with context.noting_errors(), located(str(content.path)):
                text = _text_of(content.data[:], tag, context)
                return SourceMap.of(SourceText(text, str(content.path)))
        return ""
    if not tag.value.is_quoted:
        return tag.value.integer()
    return tag.value.source_map()


def _names_script_file(tag: Tag, context: BuildContext) -> bool:
    """Monk needs no `@` before the file of a `Script n`."""
    if not SCRIPT_TAG.fullmatch(tag.name.value) or not tag.value.is_quoted:
        return False
    text = tag.value.value
    if not re.fullmatch(r'[^\n"*]+\.[A-Za-z]\w*', text):
        return False
    return text.lower().endswith(".cos") or context.find(tag.value) is not None


def _text_of(data: bytes, tag: Tag, context: BuildContext) -> str:
    """A file's exact bytes, unless it is a script that the game could not read a word of."""
    file = base_name(tag.value)
    warn = partial(context.warn_of_file, tag.value, remedy="save it as ANSI (Windows-1252)")
    saved, is_code = codepage.read_saved(data), CODE_TAG.fullmatch(tag.name.value)
    if saved.encoding.startswith(("utf_16", "utf_32")):
        form = f"UTF-{saved.encoding[4:6]}"
        if is_code:
            warn(f"{file} is saved as {form}, and was converted for the game")
            return codepage.decode(codepage.encode(saved.text, "the script"))
        warn(f"{file} is saved as {form}, which the game cannot read")
    elif saved.has_mark:
        warn(f"{file} starts with a byte order mark, which is packed with it")
    elif saved.encoding == "utf_8" and _shows_accents(saved.text, is_code=bool(is_code)):
        warn(f"{file} is saved as UTF-8, so the game will garble its accents")
    return codepage.decode(data)


def _shows_accents(text: str, *, is_code: bool) -> bool:
    """Whether a player could see a character that is not ASCII. No player sees a comment."""
    if text.isascii() or not is_code:
        return not text.isascii()
    from cobsmith.caos.syntax.lexer import Tokens

    return not "".join(Tokens(SourceText(text), Variant.DS, stored=False).texts).isascii()


def _inline(inline: Inline, context: BuildContext) -> BlockSpec | None:
    name, file = inline.name, inline.file
    if _is_in_monks_order(inline, context):
        name, file = file, name
        file.warn("the file is given before the block's name, as only Monk takes it", "swap them")
    block_id, stored_name = block_type(inline.id), block_name(name)
    content = context.read(file)
    if content is None:
        return None
    data = content.data
    if inline.archive:
        data = SIGNATURE + compress(data[:])
    if block_id in TAG_IDS and not _holds_tags(data[:], context):
        remedy = "use group for tags, and inline FILE for a file"
        inline.id.complain(f"a {block_id} block holds tags, and this file does not", remedy)
    return BlockSpec(block_id, stored_name, data, Location(str(content.path)))


def _holds_tags(data: bytes, context: BuildContext) -> bool:
    try:
        read_tags(data, context.limits)
    except CobsmithError:
        return False
    return True


def _is_in_monks_order(inline: Inline, context: BuildContext) -> bool:
    """A block's name has no folder, so there is no doubt where only the first string has one."""
    first, second = (bool(re.search(r"[/\\]", s.verbatim)) for s in (inline.name, inline.file))
    if second or not first or context.find(inline.file):
        return False
    return context.find(inline.name) is not None
