"""An add-on file, whichever container it is.

Items and assets are live views on the container's records. An edit changes the one record, so
saving gives back everything else as it was read.
"""

import os
from abc import ABC, abstractmethod
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, cast

from cobsmith.addon.agent import Agent
from cobsmith.addon.items import Asset, Guarded, Item
from cobsmith.addon.script import Script
from cobsmith.diagnostics import Diagnostic, Location, count, did_you_mean
from cobsmith.errors import CobsmithError, located
from cobsmith.files.names import name_key
from cobsmith.files.reading import FileBytes
from cobsmith.limits import Limits
from cobsmith.profiles.games import Game, games_of
from cobsmith.spans import ByteSource

if TYPE_CHECKING:
    from cobsmith.addon.creature.creature import Creature


class AddOn(Guarded, ABC):
    _READ_ONLY: ClassVar = dict.fromkeys(("format", "generation"), "make a new add-on")
    format: ClassVar[str]
    """`pray`, `cob1` or `cob2`."""
    rcb: "AddOn | None" = None
    """The remover that goes beside a C1 COB."""

    def __init__(self, path: str | None, limits: Limits) -> None:
        self.path = path
        """Where it came from, as shown to the user. It may lead into a zip."""
        self.limits = limits
        self.warnings: list[Diagnostic] = []
        """Oddities that the game tolerates."""
        self.source: ByteSource = b""
        """The bytes that it was read from."""

    @property
    def file_name(self) -> str:
        return (self.path or "").replace(os.sep, "/").rpartition("/")[2]

    @property
    def size(self) -> int:
        """Of what it was read from, in bytes."""
        return len(self.source)

    @property
    def is_remover(self) -> bool:
        """Whether this is an RCB, whose scripts take another add-on out of the world."""
        return False

    @property
    def takes_rcb(self) -> bool:
        """Whether the format keeps remove scripts in an RCB beside the add-on."""
        return False

    @property
    @abstractmethod
    def items(self) -> tuple[Item, ...]: ...

    @property
    def agents(self) -> tuple[Agent, ...]:
        """The items that a player can inject, eggs included."""
        return tuple(item for item in self.items if isinstance(item, Agent))

    @property
    def creatures(self) -> "tuple[Creature, ...]":
        # By `kind`, since the class is slow to import and few files need it.
        return tuple(cast("Creature", item) for item in self.items if item.kind == "creature")

    @property
    def all_scripts(self) -> tuple[Script, ...]:
        return tuple(script for agent in self.agents for script in agent.all_scripts)

    @property
    def games(self) -> tuple[Game, ...]:
        """The games that list one of its agents."""
        listing = {game for agent in self.agents for game in agent.games}
        return tuple(game for game in Game if game in listing)

    @property
    def usable_games(self) -> tuple[Game, ...]:
        """The games that can use the add-on. Unlike `games`, this covers a file with no agent."""
        if not self.agents and (creatures := self.creatures):
            return tuple(game for game in Game if any(game in each.games for each in creatures))
        return self.games or games_of(self.generation)

    @property
    def is_creature(self) -> bool:
        """Whether this is a player's own creature, and not a starter family or part of an agent."""
        return not self.agents and any(not creature.is_starter for creature in self.creatures)

    @property
    def has_breed(self) -> bool:
        """Whether it has an egg, a genome or body data. This loads none of the code for breeds."""
        files = (asset.name.lower() for asset in self.assets if asset.is_file)
        has_egg = any(item.kind == "egg" for item in self.items)
        return has_egg or any(name.endswith((".gen", ".att")) for name in files)

    @property
    def agent_names(self) -> tuple[str, ...]:
        """The agents' names for display: trimmed, without blanks or repeats."""
        return tuple(dict.fromkeys(filter(None, (agent.name.strip() for agent in self.agents))))

    def needs(self, file_name: str) -> bool:
        """Whether an agent lists a file of this name, or uses the file in a script."""
        return any(agent.needs(file_name) for agent in self.agents)

    @property
    @abstractmethod
    def generation(self) -> int:
        """1, 2, or 3 for Creatures 3 and Docking Station. Known even when it has no agent."""

    @property
    @abstractmethod
    def assets(self) -> tuple[Asset, ...]:
        """In file order. A name can repeat."""

    def agent(self, name: str) -> Agent:
        """The agent that the game finds under this name."""
        found = next((agent for agent in reversed(self.agents) if agent.name == name), None)
        if found is None:
            raise self._missing("agent", name, [agent.name for agent in self.agents])
        return found

    def asset(self, name: str) -> Asset:
        """The asset that the game finds under this name."""
        found = self.find_asset(name)
        if found is None:
            raise self._missing("file", name, [asset.name for asset in self.assets])
        return found

    def find_asset(self, name: str) -> Asset | None:
        wanted = name_key(name)
        return next((a for a in reversed(self.assets) if name_key(a.name) == wanted), None)

    @abstractmethod
    def add_agent(self, name: str, game: Game | str | None = None) -> Agent:
        """A new agent with no scripts. `game` chooses between C3 and DS in a PRAY file."""

    def add_asset(self, name: str, content: bytes) -> Asset:
        """Add a file, or replace the file of this name."""
        asset = self.find_asset(name)
        if asset is None:
            return self._append_asset(name, content)
        asset.replace(content)
        return asset

    @abstractmethod
    def _append_asset(self, name: str, content: bytes) -> Asset: ...

    @abstractmethod
    def remove(self, part: Item | Asset) -> None:
        """Take out one item or asset."""

    @abstractmethod
    def _stream(self) -> Iterator[bytes]: ...

    def stream(self) -> Iterator[bytes]:
        """The file's bytes, in pieces."""
        with located(self.path):
            yield from self._stream()

    def to_bytes(self) -> bytes:
        return b"".join(self.stream())

    def companions(self, file_name: str) -> dict[str, bytes]:
        """The files that belong beside the add-on when it is saved as `file_name`, by safe name."""
        return {}

    def to_files(self, path: Path) -> dict[Path, bytes]:
        """What saving it at `path` would write: the add-on, and then its companions."""
        return {path: self.to_bytes(), **self._companions_at(path)}

    def _companions_at(self, path: Path) -> dict[Path, bytes]:
        return {path.with_name(name): data for name, data in self.companions(path.name).items()}

    def save(self, path: str | os.PathLike[str], *, force: bool = False) -> list[Path]:
        """Write the add-on and its companions, all or none. Returns the files written.

        Replacing a file needs `force`.
        """
        from cobsmith.files.atomic import refuse_existing, write_files  # Readers start sooner.

        target = Path(path)
        beside = self._companions_at(target)
        for file in (target, *beside):
            refuse_existing(file, force=force)
        if isinstance(self.source, FileBytes):
            self.source.detach_from(target)
        write_files({**beside, target: self.stream()})
        return [target, *beside]

    def _warn_of_trailing(self, trailing: bytes, size: int, after: str) -> None:
        if trailing:
            self.warnings.append(
                Diagnostic(
                    f"{count(len(trailing), 'stray byte')} after the last {after}, "
                    "which the game ignores and cobsmith keeps",
                    Location(self.path, offset=size - len(trailing)),
                    "if something is missing, the download was cut short",
                )
            )

    def _missing(self, what: str, name: str, names: list[str]) -> CobsmithError:
        remedy = did_you_mean(name, names)
        return CobsmithError(f'there is no {what} named "{name}"', Location(self.path), remedy)

    def __repr__(self) -> str:
        return f"<{self.format} add-on {self.path or '(new)'}>"
