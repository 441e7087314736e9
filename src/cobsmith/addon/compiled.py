"""What a project folder or a source file compiles to, before anything is written."""

from dataclasses import dataclass, field
from pathlib import Path

from cobsmith.addon.addon import AddOn
from cobsmith.diagnostics import Diagnostic
from cobsmith.errors import SourceError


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
