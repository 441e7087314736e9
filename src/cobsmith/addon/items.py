"""What an add-on holds: items, which have tags, and assets, which have bytes."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import TYPE_CHECKING, ClassVar, Protocol

from cobsmith.addon.tags import Tags
from cobsmith.diagnostics import Location
from cobsmith.errors import FormatError
from cobsmith.limits import Limits
from cobsmith.sourcetext import SourceMap
from cobsmith.spans import ByteSource


class Container(Protocol):
    """What an item or an asset may know of the add-on that holds it."""

    path: str | None
    limits: Limits

    @property
    def generation(self) -> int: ...

    @property
    def items(self) -> tuple["Item", ...]: ...

    @property
    def assets(self) -> tuple["Asset", ...]: ...


class Guarded:
    """Refuses an assignment that would read back, but that saving would not keep."""

    _READ_ONLY: ClassVar[Mapping[str, str]] = {}
    """Each such attribute, and what to do instead."""

    if not TYPE_CHECKING:  # A type checker would take this to allow every attribute.

        def __setattr__(self, name, value):
            if name in self._READ_ONLY:
                raise AttributeError(f"{name} cannot be assigned: {self._READ_ONLY[name]}")
            super().__setattr__(name, value)


class Item(Guarded, ABC):
    """An agent, egg, creature, message, or any other block of tags."""

    kind: ClassVar[str] = "tags"
    tags: Tags
    _READ_ONLY: ClassVar = {
        "kind": "it follows from the block's type",
        "block_id": "for an agent, assign game",
        "games": "assign game",
        "tags": "change the mapping itself, as with tags.update",
    }

    def __init__(self, addon: Container, tags: Tags) -> None:
        self.addon = addon
        vars(self).update(tags=tags)
        self.origins: dict[str, Location] = {}
        """For an item just built: where each tag was typed. The key "" is the item itself."""
        self.source_maps: dict[str, SourceMap] = {}
        """For an item just built: the way back from the text of each script or tag."""

    @property
    @abstractmethod
    def name(self) -> str:
        """As stored, with any stray spaces."""

    @abstractmethod
    def rename(self, name: str) -> None: ...

    @property
    @abstractmethod
    def block_id(self) -> str:
        """The container's word for it, such as `DSAG` or `agnt`."""

    @property
    def location(self) -> Location:
        return Location(self.addon.path, self.name)

    def locate(self, part: str = "") -> Location:
        """Where a tag was typed, if that is known, and otherwise its place in the add-on."""
        origin = self.origins.get(part) or self.origins.get("")
        return origin or self.location._replace(part=part or None)

    def __repr__(self) -> str:
        return f"<{self.kind} {self.name!r}>"


class Asset(ABC):
    """A sprite, sound, catalogue or other run of bytes."""

    packed: ClassVar[bool] = True
    """False for a file that must travel beside the add-on, as a C1 COB's do."""

    def __init__(self, addon: Container) -> None:
        self.addon = addon
        self.origin: Location | None = None
        """For an asset just built: the file it was made from."""

    @property
    @abstractmethod
    def name(self) -> str:
        """As stored. It comes from a stranger: never use it as a path."""

    @property
    @abstractmethod
    def size(self) -> int:
        """Of the content, known without reading it."""

    @property
    def block_id(self) -> str:
        """Its block's or chunk's type."""
        return "FILE"

    @property
    def is_file(self) -> bool:
        """Whether the game can install it."""
        return self.block_id == "FILE"

    @abstractmethod
    def read(self) -> bytes: ...

    def view(self) -> ByteSource:
        """The content, without a copy of it where the container holds it plain."""
        return self.read()

    @abstractmethod
    def replace(self, content: bytes) -> None: ...

    def rename(self, name: str) -> None:
        """Change its name alone. Scripts and tags that name it stay as they are."""
        raise FormatError(f'"{self.name}" cannot be renamed')

    @property
    def location(self) -> Location:
        return self.origin or Location(self.addon.path, self.name)

    def __repr__(self) -> str:
        return f"<asset {self.name!r}, {self.size} bytes>"


class LooseAsset(Asset):
    packed: ClassVar[bool] = False

    def __init__(self, addon: Container, name: str, content: ByteSource) -> None:
        super().__init__(addon)
        self._name = name
        self._content = content

    @property
    def name(self) -> str:
        return self._name

    @property
    def size(self) -> int:
        return len(self._content)

    def read(self) -> bytes:
        return self._content[:]

    def replace(self, content: bytes) -> None:
        self._content = bytes(content)

    def rename(self, name: str) -> None:
        self._name = name
