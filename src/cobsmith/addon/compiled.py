"""What a project folder or a source file compiles to, before anything is written."""

from dataclasses import dataclass, field
from pathlib import Path

from cobsmith.addon.addon import AddOn
from cobsmith.addon.items import Item
from cobsmith.addon.script import SCRIPT_TAG, with_last_line
from cobsmith.addon.tags import Value
from cobsmith.diagnostics import Diagnostic, Location
from cobsmith.errors import SourceError
from cobsmith.sourcetext import SourceMap


@dataclass
class Compiled:
    addon: AddOn
    file_name: str
    """The name that the source asks for, made safe."""
    inputs: list[Path] = field(default_factory=list)
    """Every file and frame folder that was read. A build watches them and never replaces them."""
    warnings: list[Diagnostic] = field(default_factory=list)
    ignored_rules: frozenset[str] = frozenset()
    """Rules of `check` that the author has turned off for this add-on."""


class PartlyCompiledError(SourceError):
    """A source has mistakes, but enough of it compiled for its scripts to be checked."""

    def __init__(self, diagnostics: list[Diagnostic], compiled: Compiled) -> None:
        super().__init__(diagnostics)
        self.compiled = compiled

    def __reduce__(self) -> tuple[object, ...]:
        return SourceError, (self.diagnostics,)  # An add-on cannot be sent to another process.


@dataclass
class TagOrigins:
    """Where the tags of one PRAY block were typed, gathered while the block is being built."""

    ends_last_line: bool = True
    origins: dict[str, Location] = field(default_factory=dict)
    source_maps: dict[str, SourceMap] = field(default_factory=dict)

    def note(self, name: str, value: Value | SourceMap, at: Location | None) -> Value:
        """Returns the value to store, in which a script's last line is ended if need be."""
        if at:
            self.origins[name] = at
        if not isinstance(value, SourceMap):
            return value
        is_ended = self.ends_last_line and SCRIPT_TAG.fullmatch(name)
        self.source_maps[name] = typed = with_last_line(value) if is_ended else value
        if (start := typed.locate(0)).file:
            self.origins.setdefault(name, start)
        return typed.text

    def give_to(self, item: Item, at: Location) -> None:
        item.origins, item.source_maps = self.origins | {"": at}, self.source_maps
