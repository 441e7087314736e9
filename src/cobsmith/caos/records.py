"""The facts that can be read from a script without running it."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from cobsmith.caos.classifier import Classifier, ScriptKey
from cobsmith.caos.syntax import Position, Program, SectionKind


class EventScript(NamedTuple):
    key: ScriptKey
    digest: str
    """Equal for two scripts whose code differs only in layout, letter case and comments."""
    size: int
    """Its length in characters, with one separator between words and no comments."""
    position: Position


class Creation(NamedTuple):
    classifier: Classifier
    sprite: str | None
    frames: int | None
    behaviour: int | None
    """The `bhvr` that it is given, from the third game on."""
    section: SectionKind
    position: Position

    @property
    def in_event(self) -> bool:
        """Whether another object makes it, as a vendor does its products."""
        return self.section is SectionKind.EVENT


class Mention(NamedTuple):
    """A classifier that is searched for or asked about. Zero stands for anything."""

    classifier: Classifier
    command: str
    section: SectionKind
    position: Position


class Kill(NamedTuple):
    classifier: Classifier
    command: str
    """What chose the victims: `enum` takes them all, `rtar` only one."""
    conditional: bool
    """Whether a `doif` picks among them."""
    section: SectionKind
    position: Position


class ScriptRemoval(NamedTuple):
    key: ScriptKey
    section: SectionKind
    position: Position


class FileKind(StrEnum):
    SPRITE = "sprite"
    SOUND = "sound"
    BACKGROUND = "background"
    GENOME = "genome"
    SCRIPT = "script"


class FileUse(NamedTuple):
    name: str
    """As the script has it, usually without an extension. A genome's may hold `*` or `?`."""
    kind: FileKind
    candidates: tuple[str, ...]
    """The file names that would serve, in the order that the game tries them."""
    frames: int | None
    """How many the sprite must have, where the command shows that."""
    section: SectionKind
    position: Position


class CatalogueUse(NamedTuple):
    tag: str
    entry: int | None
    """Which of its strings, from 0."""
    required: bool
    """False where the script only asks whether the tag exists."""
    section: SectionKind
    position: Position


class Metaroom(NamedTuple):
    x: int
    y: int
    width: int
    height: int
    background: str | None
    section: SectionKind
    position: Position


class Subject(StrEnum):
    CREATED = "created"
    MENTIONED = "mentioned"
    KILLED = "killed"
    REMOVED_SCRIPT = "removed-script"
    FILE = "file"
    CATALOGUE_TAG = "catalogue-tag"
    METAROOM = "metaroom"


class Unknown(NamedTuple):
    """A place that would give a fact, but for a value that is computed at run time."""

    subject: Subject
    command: str
    section: SectionKind
    position: Position


@dataclass(frozen=True)
class Facts:
    """Each list is in the order of the text."""

    program: Program
    scripts: list[EventScript] = field(default_factory=list)
    stray_scripts: list[EventScript] = field(default_factory=list)
    """Written out, but where the game does not install them."""
    created: list[Creation] = field(default_factory=list)
    mentions: list[Mention] = field(default_factory=list)
    kills: list[Kill] = field(default_factory=list)
    removed_scripts: list[ScriptRemoval] = field(default_factory=list)
    files: list[FileUse] = field(default_factory=list)
    catalogue_tags: list[CatalogueUse] = field(default_factory=list)
    metarooms: list[Metaroom] = field(default_factory=list)
    unknowns: list[Unknown] = field(default_factory=list)

    @property
    def used(self) -> list[Classifier]:
        """The classifiers that are mentioned, but neither created nor given a script here."""
        own = {creation.classifier for creation in self.created}
        own.update(script.key.classifier for script in self.scripts)
        mentioned = dict.fromkeys(mention.classifier for mention in self.mentions)
        return [classifier for classifier in mentioned if classifier not in own]
