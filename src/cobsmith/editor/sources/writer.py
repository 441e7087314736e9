"""What each kind of source is asked to change, apart from code that is already there.

A writer reads its text afresh for each change, so changes need no order and cannot overlap. It
raises a `CobsmithError` for a change that its language cannot say.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path

from cobsmith.addon.agent import Agent, Dependency
from cobsmith.addon.compiled import Compiled
from cobsmith.addon.items import Asset
from cobsmith.addon.script import SPLITTING_LIMITS
from cobsmith.addon.tags import Value
from cobsmith.caos.classifier import ScriptRole
from cobsmith.caos.syntax.parser import parse
from cobsmith.editor.sources.files import SourceFiles, origin_of
from cobsmith.editor.sources.opening import in_typed_order
from cobsmith.files.names import safe_name, split_suffix
from cobsmith.sourcetext import SourceText, TextEdit


class SourceWriter(ABC):
    """An `agent` is one of the compiled add-on's, or an agent that `add_agent` was given."""

    derives = False
    """Whether the source can ask for its remover and dependencies to be derived."""

    def __init__(self, compiled: Compiled, files: SourceFiles) -> None:
        self.compiled = compiled
        self.main = compiled.inputs[0]
        self.files = files
        self.agents = in_typed_order(compiled)

    @abstractmethod
    def add_agent(self, agent: Agent) -> bool:
        """Returns whether the agent is empty, and so has yet to be given its tags and code."""

    @abstractmethod
    def remove_agent(self, agent: Agent) -> None: ...

    @abstractmethod
    def set_name(self, agent: Agent, name: str) -> None: ...

    @abstractmethod
    def set_tag(self, agent: Agent, tag: str, value: Value | None) -> None: ...

    @abstractmethod
    def set_picture(self, agent: Agent, png: bytes) -> None:
        """Of a COB. The picture of a later agent is a file and some tags."""

    @abstractmethod
    def add_script(self, agent: Agent, code: str) -> None: ...

    @abstractmethod
    def remove_script(self, agent: Agent, number: int) -> None:
        """C1 and C2 code has already been taken out of its file, which may hold other scripts."""

    @abstractmethod
    def set_remover(self, agent: Agent, code: str | None) -> None:
        """Give a remover to an agent that has no remover in a file, or take the remover away.

        The code is "" for no remover, and None to have it derived.
        """

    @abstractmethod
    def set_dependencies(self, agent: Agent, listed: Sequence[Dependency] | None) -> None:
        """None has them derived."""

    @abstractmethod
    def add_file(self, asset: Asset) -> None: ...

    @abstractmethod
    def remove_file(self, asset: Asset) -> None: ...

    @abstractmethod
    def rename_file(self, asset: Asset, name: str) -> None: ...

    def cut_remove_sections(self, path: Path, agent: Agent) -> bool:
        """Take the `rscr` sections out of a file of code. Returns whether it had any."""
        source = SourceText(self.files.text(path))
        scripts = parse(source.text, agent.variant, SPLITTING_LIMITS).scripts
        sections = [script for script in scripts if script.role is ScriptRole.REMOVE]
        self.files.edit(path, *(removal(source, each.start, each.end) for each in sections))
        return bool(sections)

    def relative(self, path: Path) -> str:
        return path.relative_to(self.main.parent).as_posix()

    def renamed_path(self, asset: Asset, name: str) -> Path:
        """Where the file or the pictures belong under a new name: `top.png` follows `top.c16`."""
        path, stem = origin_of(asset), split_suffix(asset.name)[0]
        ending = path.name[len(stem) :] if path.name.lower().startswith(stem.lower()) else None
        new = name if ending is None else split_suffix(name)[0] + ending
        return path.with_name(safe_name(new))

    def copy_as(self, asset: Asset, name: str) -> None:
        """A source's files may serve other sources too, so a renamed file is a copy."""
        old, new = origin_of(asset), self.files.vacant(self.renamed_path(asset, name))
        for path in self.compiled.inputs:
            if path.is_file() and old in (path, path.parent):
                self.files.contents[new / path.relative_to(old)] = path.read_bytes()

    def put_beside(self, asset: Asset) -> str:
        """Put a new file beside the source, unless that very file is there."""
        path = self.main.with_name(safe_name(asset.name))
        if not path.is_file() or path.read_bytes() != asset.read():
            self.files.contents[self.files.vacant(path)] = asset.read()
        return path.name


def removal(source: SourceText, start: int, end: int) -> TextEdit:
    """Take a stretch out, and its line too if nothing else is on that."""
    first, last = source.offset(source.position(start).line), source.line_end(end)
    if (source.text[first:start] + source.text[end:last]).strip():
        return TextEdit(start, end, "")
    return TextEdit(first, source.offset(source.position(end).line + 1), "")
