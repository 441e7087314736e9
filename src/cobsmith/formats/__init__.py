"""Bytes to records and back, one module a format. Nothing here touches a file or prints."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from cobsmith.formats.cob1 import Cob1File as Cob1File
    from cobsmith.formats.cob1 import Cob1Record as Cob1Record
    from cobsmith.formats.cob1 import read_cob1 as read_cob1
    from cobsmith.formats.cob1 import write_cob1 as write_cob1
    from cobsmith.formats.cob2 import AgentChunk as AgentChunk
    from cobsmith.formats.cob2 import AuthorChunk as AuthorChunk
    from cobsmith.formats.cob2 import ChunkDependency as ChunkDependency
    from cobsmith.formats.cob2 import Cob2File as Cob2File
    from cobsmith.formats.cob2 import FileChunk as FileChunk
    from cobsmith.formats.cob2 import UnknownChunk as UnknownChunk
    from cobsmith.formats.cob2 import read_cob2 as read_cob2
    from cobsmith.formats.cob2 import write_cob2 as write_cob2
    from cobsmith.formats.fields import RawDate as RawDate
    from cobsmith.formats.fields import Thumbnail as Thumbnail
    from cobsmith.formats.pray import Block as Block
    from cobsmith.formats.pray import PrayFile as PrayFile
    from cobsmith.formats.pray import read_pray as read_pray
    from cobsmith.formats.pray import write_pray as write_pray
    from cobsmith.formats.sprites.codec import read_sprite as read_sprite
    from cobsmith.formats.sprites.codec import write_sprite as write_sprite
    from cobsmith.formats.sprites.kinds import PixelFormat as PixelFormat
    from cobsmith.formats.sprites.kinds import SpriteKind as SpriteKind
    from cobsmith.formats.sprites.records import Frame as Frame
    from cobsmith.formats.sprites.records import Sprite as Sprite
    from cobsmith.formats.tags import TagLists as TagLists
    from cobsmith.formats.tags import read_tags as read_tags
    from cobsmith.formats.tags import write_tags as write_tags
else:
    from cobsmith.exports import lazy_exports

    __all__, __getattr__, __dir__ = lazy_exports(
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
