"""An add-on that is to be ported, and what a port makes of it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from cobsmith.addon.addon import AddOn
from cobsmith.addon.agent import Agent
from cobsmith.caos.classifier import Classifier
from cobsmith.diagnostics import Diagnostic
from cobsmith.files.names import split_suffix
from cobsmith.porting.notes import PortNote

_LONGEST_TITLE = 100
"""A block's name has room for 127 characters, and a port may add a few."""
_LONGEST_AUTHOR = 200


class FoundFile(NamedTuple):
    path: str
    """As shown to the user."""
    content: bytes


class Original(NamedTuple):
    addon: AddOn
    find: Callable[[str], FoundFile | None]
    """A sprite or sound that it names, in any letter case, wherever the user has supplied it."""


@dataclass
class Port:
    addon: AddOn
    """A PRAY file, in memory."""
    agents: list[Agent] = field(default_factory=list)
    """The agents that the port has added."""
    originals: list[Agent] = field(default_factory=list)
    """The agents that they were made from."""
    notes: list[PortNote] = field(default_factory=list)
    """Their places are in `addon`."""
    classifiers: list[tuple[Classifier, Classifier]] = field(default_factory=list)
    """Each old classifier with its new classifier."""
    renamed: list[tuple[str, str]] = field(default_factory=list)
    """The old and the new name of each file."""
    warnings: list[Diagnostic] = field(default_factory=list)


def title_of(agent: Agent) -> str:
    """On one line. Many COBs have no name of their own, and go by their file's name."""
    name = agent.name
    if name.strip().lower() in ("", "unknown"):
        name = split_suffix(agent.addon.file_name)[0].encode("cp1252", "replace").decode("cp1252")
    return one_line(name, _LONGEST_TITLE) or "Unnamed"


def author_of(agent: Agent) -> str:
    return one_line(agent.author, _LONGEST_AUTHOR)


def one_line(text: str, most: int) -> str:
    words = "".join(" " if each < " " else each for each in text).split()
    return " ".join(words)[:most].strip()
