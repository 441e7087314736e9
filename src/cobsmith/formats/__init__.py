"""Bytes to records and back, one module a format. Nothing here touches a file or prints."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from cobsmith.formats.cob1 import Cob1File, Cob1Record, read_cob1, write_cob1
    from cobsmith.formats.cob2 import (
        AgentChunk,
        AuthorChunk,
        ChunkDependency,
        Cob2File,
        FileChunk,
        UnknownChunk,
        read_cob2,
        write_cob2,
    )
    from cobsmith.formats.fields import RawDate, Thumbnail
    from cobsmith.formats.pray import Block, PrayFile, read_pray, write_pray
    from cobsmith.formats.sprites.codec import read_sprite, write_sprite
    from cobsmith.formats.sprites.kinds import PixelFormat, SpriteKind
    from cobsmith.formats.sprites.records import Frame, Sprite
    from cobsmith.formats.tags import TagLists, read_tags, write_tags
else:
    from cobsmith.exports import lazy_exports

    __getattr__, __dir__ = lazy_exports(
        __name__,
        {
            "cob1": "Cob1File Cob1Record read_cob1 write_cob1",
            "cob2": "AgentChunk AuthorChunk ChunkDependency Cob2File FileChunk UnknownChunk "
            "read_cob2 write_cob2",
            "fields": "RawDate Thumbnail",
            "pray": "Block PrayFile read_pray write_pray",
            "sprites.codec": "read_sprite write_sprite",
            "sprites.kinds": "PixelFormat SpriteKind",
            "sprites.records": "Frame Sprite",
            "tags": "TagLists read_tags write_tags",
        },
    )

__all__ = [
    "AgentChunk",
    "AuthorChunk",
    "Block",
    "ChunkDependency",
    "Cob1File",
    "Cob1Record",
    "Cob2File",
    "FileChunk",
    "Frame",
    "PixelFormat",
    "PrayFile",
    "RawDate",
    "Sprite",
    "SpriteKind",
    "TagLists",
    "Thumbnail",
    "UnknownChunk",
    "read_cob1",
    "read_cob2",
    "read_pray",
    "read_sprite",
    "read_tags",
    "write_cob1",
    "write_cob2",
    "write_pray",
    "write_sprite",
    "write_tags",
]
