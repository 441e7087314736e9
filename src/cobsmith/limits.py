"""How much cobsmith will take from a stranger's file before it refuses, and how it reads it."""

from dataclasses import dataclass
from typing import Literal

from cobsmith.codepage import check_encoding
from cobsmith.diagnostics import NOWHERE, Location
from cobsmith.errors import LimitError
from cobsmith.remedies import Means, by

MIB = 1 << 20
GIB = 1 << 30
_ROOM = 16

LimitName = Literal[
    "file_bytes",
    "block_bytes",
    "inflated_bytes",
    "blocks",
    "tag_bytes",
    "tags",
    "text_bytes",
    "sprite_pixels",
    "zip_depth",
    "zip_bytes",
    "zip_members",
    "caos_depth",
]


@dataclass(frozen=True, kw_only=True)
class Limits:
    file_bytes: int = GIB
    """One file."""
    block_bytes: int = 256 * MIB
    """One block, inflated."""
    inflated_bytes: int = 2 * GIB
    """All the blocks of one file, inflated."""
    blocks: int = 65_536
    """Blocks, chunks or records in one file."""
    tag_bytes: int = 32 * MIB
    """What stays in memory: all the tag blocks of one file, or all the agents of a COB."""
    tags: int = 500_000
    """Tags, or scripts and dependencies of a COB, in one file."""
    text_bytes: int = 4 * MIB
    """One script to be parsed, or all the scripts and catalogues of a file to be checked."""
    sprite_pixels: int = 256 * MIB
    """Pixels in all the frames of one sprite file."""
    zip_depth: int = 3
    """Zips within zips, the outermost included."""
    zip_bytes: int = 4 * GIB
    """All the members of a zip and of the zips in it, inflated."""
    zip_members: int = 100_000
    caos_depth: int = 200
    """Nesting of CAOS blocks or expressions."""
    zip_encoding: str | None = None
    """Of the names in a zip that are not UTF-8, such as `cp932`."""

    def __post_init__(self) -> None:
        if self.zip_encoding is not None:
            check_encoding(self.zip_encoding)

    def check(
        self,
        name: LimitName,
        amount: int,
        what: str,
        at: Location = NOWHERE,
        *,
        enough: int | None = None,
    ) -> None:
        """Refuse `amount` if it is over the limit `name`. `what` reads like "the file's size".

        Reading stops here, so more of the input may need more. Unless the caller knows what is
        `enough`, the advice is therefore the default, or else ample room above `amount`.
        """
        limit: int = getattr(self, name)
        if amount > limit:
            option = name.replace("_", "-")
            advised = enough or max(getattr(DEFAULT_LIMITS, name), _ROOM * amount)
            raise LimitError(
                f"{what} is {amount:,}, over the {option} limit of {limit:,}",
                at,
                by(Means.LIMIT, "if you trust the file, raise it", limit=option, amount=advised),
            )


DEFAULT_LIMITS = Limits()
