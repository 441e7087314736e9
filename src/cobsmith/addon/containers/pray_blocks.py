"""The blocks of a PRAY file as items and assets."""

from contextlib import suppress
from dataclasses import replace

from cobsmith.addon.items import Asset, Container, Item
from cobsmith.addon.tags import BlockTags
from cobsmith.errors import CobsmithError, located
from cobsmith.formats.pray import Block, write_header
from cobsmith.formats.tags import TagLists, write_tags
from cobsmith.spans import ByteSource


class BlockItem(Item):
    """A block of tags. Subclasses give the tags of one kind of block their meaning."""

    tags: BlockTags

    def __init__(self, addon: Container, block: Block, lists: TagLists) -> None:
        super().__init__(addon, BlockTags(lists))
        self._block = block

    @property
    def block(self) -> Block:
        """The block as it would be saved now."""
        if self.tags.changed:
            with located(self.addon.path, self.name):
                self._block = self._block.with_content(write_tags(self.tags.lists))
            self.tags.changed = False
        return self._block

    @property
    def name(self) -> str:
        return self._block.name

    def rename(self, name: str) -> None:
        if name != self.name:
            self._block = checked(replace(self._block, name=name, after_name=b"\0"))

    @property
    def block_id(self) -> str:
        return self._block.id


class BlockAsset(Asset):
    def __init__(self, addon: Container, block: Block) -> None:
        super().__init__(addon)
        self.block = block
        self.original: ByteSource | None = None
        """For an asset just built: its source file. Reading that is quicker than inflating."""

    @property
    def name(self) -> str:
        return self.block.name

    @property
    def size(self) -> int:
        return self.block.content_size

    @property
    def block_id(self) -> str:
        return self.block.id

    def read(self) -> bytes:
        if self.original is not None:
            with suppress(CobsmithError, OSError):  # The file has changed since.
                return self.original[:]
        with located(self.addon.path):
            return self.block.read()

    def replace(self, content: bytes) -> None:
        self.block, self.original = self.block.with_content(bytes(content)), None

    def rename(self, name: str) -> None:
        self.block = checked(replace(self.block, name=name, after_name=b"\0"))


def checked(block: Block) -> Block:
    """Refuse an unwritable name or type at once, rather than when the file is saved."""
    write_header(block)
    return block
