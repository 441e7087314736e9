"""What a file lays claim to in a game, in a form that is small enough to keep for thousands.

A game has a few shared tables: scripts, block names, file names, catalogue tags. A claim is one
entry that a file puts in one of them. Two files can clash only where their claims have the same
key, so comparing many files is a matter of grouping, and opens no file. A classifier is claimed as
the game stores it: 2 21 70000 is a claim to 2 21 4464.
"""

from collections.abc import Collection, Iterable
from enum import StrEnum
from typing import NamedTuple, Protocol, runtime_checkable

from cobsmith.diagnostics import NOWHERE, Location
from cobsmith.files.names import name_key
from cobsmith.profiles.games import Game

SUMMARY_VERSION = 7
"""Raise this whenever the same file would get another summary, to mark stored summaries stale."""

OVERRIDE = "override"
"""The `detail` of a catalogue tag that replaces an earlier tag on purpose."""
BROKEN = "broken"
"""The `detail` of a sprite of a known kind that cannot be read. An unknown kind has no detail."""
RENEWAL = "renewal"
"""The `detail` of a removal that clears the way for the add-on's own objects or scripts."""


class ClaimKind(StrEnum):
    AGENT = "agent"
    """An agent's or an egg's name. `detail` is its block type."""
    BLOCK = "block"
    """The name of any other item, such as a creature. `detail` is its block type."""
    SCRIPT = "script"
    """An event script, named like `2 21 1000 9`. `size` is in bytes."""
    OBJECT = "object"
    """A classifier that objects are created with. `detail` is their sprite."""
    MENTION = "mention"
    """A classifier that is looked for, but neither created nor given a script."""
    REMOVAL = "removal"
    """A script's key that install code deletes, or a classifier that it kills."""
    FILE = "file"
    """A file's name in lower case. A sprite has `length` frames, in the pixel format `detail`."""
    FILE_STEM = "stem"
    """The group of names that a file hides or is hidden in. `detail` is its own name."""
    CATALOGUE_TAG = "tag"
    """It has `length` strings, and `file` is the catalogue that holds it."""
    BREED_SLOT = "breed"
    """A slot, such as `Norn D`, that there are body files for."""
    GENOME = "genome"
    """A genome's name without `.gen`. `detail` has the slots that it wears. Ask with wildcards."""
    METAROOM = "metaroom"
    """All have the empty name, since any two may overlap. `detail` is `x y width height`."""
    COMPUTED_METAROOM = "computed-metaroom"
    """A metaroom whose place is not known. `detail` only tells it from the next."""
    MAP_SIZE = "map-size"
    """What `mapd` makes the map. The name is empty, and `detail` is `width height`."""


class Standing(StrEnum):
    ADDON = "addon"
    LOOSE = "loose"
    """A script, catalogue, sprite or sound on its own."""
    STOCK = "stock"
    """A part of the game."""


def key(kind: ClaimKind, name: object) -> str:
    """Equal for claims to the same thing. To change keys, also migrate the library's."""
    return f"{kind}:{name_key(str(name)) if kind is ClaimKind.FILE else name}"


def names_in(keys: Iterable[str], kind: ClaimKind) -> set[str]:
    """The names in the `keys` of one kind."""
    prefix = key(kind, "")
    return {text.removeprefix(prefix) for text in keys if text.startswith(prefix)}


class Claim(NamedTuple):
    kind: ClaimKind
    name: str
    at: Location = NOWHERE
    """Its `file` is None if the place is in the summary's own file."""
    game: Game | None = None
    """None where it holds for every game of the generation."""
    digest: str = ""
    """Equal for two claims of the same content."""
    size: int = 0
    length: int = 0
    detail: str = ""
    file: str = ""
    tiny_frame: int | None = None
    """Of a sprite, the first frame that is narrower or lower than `SMALLEST_C3_FRAME`."""

    @property
    def key(self) -> str:
        return key(self.kind, self.name)


class Summary(NamedTuple):
    path: str
    """As shown to the user. It may lead into a zip."""
    file_name: str
    """The name that the file has in a game, which for a source is that of what it builds."""
    standing: Standing
    generation: int
    """1, 2 or 3. It is 0 for a file that does not tell, such as a loose sound."""
    digest: str
    """Equal for two files that the game cannot tell apart."""
    claims: tuple[Claim, ...]

    @property
    def keys(self) -> set[str]:
        return {claim.key for claim in self.claims}

    def of(self, kind: ClaimKind) -> list[Claim]:
        return [claim for claim in self.claims if claim.kind is kind]


class World(Protocol):
    """Other files that an add-on is checked against: a game, a folder or the library."""

    @property
    def games(self) -> frozenset[Game]:
        """The games whose whole content it knows, so that what it lacks is really missing."""

    @property
    def has_stock(self) -> bool:
        """Whether the files that come with `games` are there. A practice folder lacks them."""

    def holding(self, keys: Collection[str]) -> Iterable[Summary]:
        """Each summary that has a claim with one of these keys. Giving more does no harm."""


class InPlace(NamedTuple):
    """The file that a game uses under some name."""

    folder: str
    """As it is shown to the player."""
    digests: frozenset[str]
    """The SHA-256 of the file, and of each packed file that the game converts into it."""

    def is_content_of(self, file: Claim) -> bool:
        """A claim keeps only the start of its SHA-256."""
        return any(digest.startswith(file.digest) for digest in self.digests)


@runtime_checkable
class GameFolder(Protocol):
    """A world that can show what the game has really done with rival files."""

    def in_place(self, name: str) -> InPlace | None:
        """None if the game has no file of this name yet."""

    def folder_of(self, addon: Summary) -> str:
        """The folder that the game reads the add-on from, or would once it is installed."""
