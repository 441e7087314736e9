"""Turning the blocks that a source describes into a PRAY add-on, as the official compiler would.

Files stay on disk until their turn comes to be compressed, so memory holds little but the result.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from cobsmith.addon.compiled import Compiled, TagOrigins
from cobsmith.addon.containers.pray import PrayAddOn
from cobsmith.addon.items import Item
from cobsmith.addon.tags import Value
from cobsmith.concurrency.threads import map_on_threads
from cobsmith.diagnostics import Location
from cobsmith.formats.compression import Compression
from cobsmith.formats.pray import Block, PrayFile, as_known_id
from cobsmith.formats.tags import TagLists, engine_order, write_tags
from cobsmith.progress import Progress
from cobsmith.sources.context import BuildContext
from cobsmith.sources.token import Typed
from cobsmith.sourcetext import SourceMap
from cobsmith.spans import ByteSource

LONGEST_NAME = 127


class BlockSpec(NamedTuple):
    """A block that is not yet compressed."""

    id: str
    name: str
    content: ByteSource
    origin: Location
    sheet: "TagSheet | None" = None


@dataclass
class TagSheet(TagOrigins):
    """The tags of one block so far. Numbers and strings have names of their own."""

    numbers: dict[str, int] = field(default_factory=dict)
    strings: dict[str, str] = field(default_factory=dict)

    def set(self, name: str, value: Value | SourceMap, at: Location | None = None) -> None:
        if isinstance(stored := self.note(name, value, at), int):
            self.numbers[name] = stored
        else:
            self.strings[name] = stored

    def holds(self, name: str, like: Value | SourceMap) -> bool:
        return name in (self.numbers if isinstance(like, int) else self.strings)

    def spec(self, block_id: str, name: Typed) -> BlockSpec:
        lists = TagLists(
            sorted(self.numbers.items(), key=engine_order),
            sorted(self.strings.items(), key=engine_order),
        )
        return BlockSpec(block_id, block_name(name), write_tags(lists), name.at, self)


def block_type(typed: Typed) -> str:
    known = as_known_id(typed.value)
    if known != typed.value:
        typed.warn(f'the game does not take "{typed.value}" for "{known}"', f"write {known}")
    return typed.storable()


def block_name(name: Typed) -> str:
    if len(name.value) > LONGEST_NAME:
        name.complain(
            f'the block name "{name.value[:300]}" is {len(name.value)} characters long',
            f"shorten it to {LONGEST_NAME} or fewer",
        )
    if "\0" in name.value:
        name.complain("a block name cannot hold a NUL")
    return name.storable()


def assemble(
    specs: Sequence[BlockSpec],
    context: BuildContext,
    file_name: str,
    compression: Compression,
    progress: Progress,
) -> Compiled:
    if context.has_failed:  # The add-on is only checked for syntax errors, and never written.
        compression = Compression.NONE
    limits, at = context.limits, Location(str(context.main))
    limits.check("blocks", len(specs), "the number of blocks", at)
    limits.check("inflated_bytes", sum(len(s.content) for s in specs), "the blocks' size", at)

    def pack(spec: BlockSpec) -> Block:
        if compression is Compression.NONE:
            return Block(spec.id, spec.name, spec.content, len(spec.content))
        return Block.create(spec.id, spec.name, spec.content[:], compression)

    blocks = []
    for block in map_on_threads(pack, specs, lambda spec: len(spec.content)):
        blocks.append(block)
        progress(len(blocks), len(specs))
    addon = PrayAddOn(PrayFile(blocks), context.output_path(file_name), limits)
    for part, spec in zip(addon.parts, specs, strict=True):
        if isinstance(part, Item):
            (spec.sheet or TagSheet()).give_to(part, spec.origin)
        else:
            part.origin, part.original = spec.origin, spec.content
    return context.finish(addon, file_name)
